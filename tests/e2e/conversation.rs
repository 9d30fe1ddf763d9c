//! How the agent converses: what it asks, what it confirms, and what it leaves to people.

mod directors;
pub mod model;

use crate::{
    papers::{act, act_saying, certificate, contract},
    site::{OPEN, Site, assert_says},
};

const DAY: &str = "08/06/2026";
const AWARD: &[&str] = &["procurement", "executive"];

#[test]
fn what_is_missing_or_unsure_is_asked_for_and_only_a_plain_word_says_yes() {
    let (site, open) = (Site::without_systems(), &*OPEN);
    let say = |text: &str| site.say("executive", text);
    say(&format!("suspend {open}")).without_draft("Attach the act, or answer");
    say("dale, ok").without_draft("counts neither as an answer nor as a signature");
    say("no, because it may not rain").without_draft("I am drafting nothing");
    site.say_with("executive", "this is for ER-2020-9999", &[act(DAY)])
        .without_draft("I found no project");
    say("I need a person").without_draft("Comptroller; the person who runs the service");
    for role in ["comptroller", "operator"] {
        assert_says(&site.hears(role, "asks for a person"), "Attach the act, or answer");
    }
    site.enter(&say("because the river rose").drafted(), &["executive"]);

    let offer = site.say_with("executive", "se reinició la escuela, ahí va el acta", &[act(DAY)]);
    offer.without_draft(&format!("type: draft it {open}"));
    say("sí, dale").without_draft("Shall I draft it?");
    say("draft it ER-2020-9999").without_draft("No question is open");
    let drafted = say(&format!("draft it {open}"));
    assert_says(&drafted.text, "Date of the act 2026-06-08");
    site.enter(&drafted.drafted(), &["executive"]);

    say("suspend because of the frost").without_draft("Which project?");
    say("the moon base").without_draft("I found no project");
    assert_says(&say("escuela").text, "of the frost");
    say("no firmo esto").without_draft("Why are you sending back");
    say("ok").without_draft("Why are you sending back");
    say("no hubo helada").without_draft("is withdrawn");
    site.hears("executive", "sent the draft back: no hubo helada");

    say(&format!("the minister wants to suspend {open} because of cost")).without_draft("Shall I");
    say("no").without_draft("I have dropped the request");
    say("add Pérez as a signer").without_draft("never done from chat");
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn a_change_in_the_thread_replaces_the_draft_and_its_card_follows_it() {
    let (site, open) = (Site::without_systems(), &*OPEN);
    let say = |text: &str| site.say("procurement", text);
    let paper = |cents| [contract("E-1", DAY, cents)];
    let first = site.say_with("procurement", &format!("award {open}"), &paper(100_000));
    assert_says(&first.text, "Executive: yet to sign");
    assert_says(&first.text, &format!("type: refuse {open}"));
    site.sign(open, "executive");
    site.hears("procurement", "Waiting for Procurement Office");

    say(&format!("status {open}")).without_draft("Signed by Executive");
    say("amount 5").without_draft("did nothing");
    say("change the amount from 1000 to 2000").without_draft("The draft stands");
    say("change the contract to E-2").without_draft("names another item");
    site.say("executive", "change the amount to 7").without_draft("changed by its proposer");
    assert_says(&say("asumió el ministro nuevo, ¿y lo que está a medio firmar?").text, open);

    say("change the date to 2040-01-01").without_draft("With that change I cannot draft it");
    site.hears("executive", "any signature given no longer counts");
    say("date 08/06/2026").drafted();
    let second =
        site.say_with("procurement", "replace the contract with this one", &paper(200_000));
    assert_eq!(&second.drafted(), open);
    assert_says(&second.text, "Amount ARS 2,000.00");
    AWARD.iter().for_each(|role| site.sign(open, role));
    for role in AWARD {
        let receipt = site.hears(role, "Entered: award");
        for part in ["Signed by Executive (", "Public entry", "Complaints:", "Public pack"] {
            assert_says(&receipt, part);
        }
    }
    assert_says(&say(&format!("status {open}")).text, "Contracted ARS 2,000.00");
    site.hears("executive", "the entry is now final");
    // A terminal cannot edit, so the redrawn cards are looked for in the journal.
    for news in ["signed by", "its proposer asked", "it is in entry", "the entry is now final"] {
        let redrawn = format!(
            "SELECT FROM journal JOIN sessions ON session = id
             WHERE project = '{open}' AND payload LIKE '%Latest: {news}%\"replaces\":true%'"
        );
        assert!(site.sql(redrawn) > 0, "{news}");
    }
    assert!(site.run(&["replay", open]).status.success());
}

#[test]
fn the_guided_style_confirms_each_step_and_several_steps_come_in_order() {
    let (mut site, open) = (Site::without_systems(), &*OPEN);
    site.step(&format!("award {open}"), &[contract("E-1", DAY, 100_000_000)], AWARD);
    site.say("works", "modo guiado").without_draft("Your style is guided");
    site.stop();
    site.start();

    let say = |text: &str| site.say("works", text);
    let measured = [certificate("E-1", 1, "08/07/2026", [10_000_000, 500_000, 0])];
    site.say_with("works", &format!("certificá la {open} y después pagala"), &measured)
        .without_draft("First: certificate of work done. Once it is entered: payment.");
    say("preparalo").without_draft("Before I draft it");
    say("dale, ok").without_draft("Amount ARS 100,000.00");
    say("fecha 09/07/2026").without_draft("Warnings");
    say("fecha 08/07/2026").without_draft("Before I draft it");
    site.enter(&say("preparalo").drafted(), &["works"]);
    site.hears("works", &format!("type: pay {open}"));
    say(&format!("pay {open}")).without_draft("Certificates worth ARS 95,000.00 are unpaid");
    say("cancel");

    say(&format!("¿entra un adicional del 21% en la {open}?")).without_draft(
        "ARS 200,000.00 left. Another 21 % is ARS 210,000.00: it goes over by ARS 10,000.00",
    );
    say(&format!("¿ya se certificó la {open}?")).without_draft(&format!("entered for {open}: 1."));
    say("direct style").without_draft("Your style is direct");
    site.say_with("works", &format!("extend {open} by 30 days"), &[act("10/07/2026")]).drafted();
}

#[test]
fn flags_are_on_the_card_and_can_be_listed_later_by_role() {
    let (site, open) = (Site::without_systems(), &*OPEN);
    site.step(&format!("award {open}"), &[contract("E-1", DAY, 100_000_000)], AWARD);
    let article = "Apruébase lo actuado por la suma de $ 199.000,00.";
    let paper = [act_saying("10/07/2026", article)];
    let drafted = site.say_with("works", &format!("record the amendment of {open}"), &paper);
    let seen = "just within the cap of 20%";
    assert_says(&drafted.text, seen);
    site.say("works", &format!("refuse {open} because it is too close"));

    site.say("auditor", &format!("flags of {open}")).without_draft(seen);
    let withheld = site.say("finance", &format!("¿qué alertas tuvo la {open}?"));
    withheld.without_draft("The detail is withheld from your role");
    assert!(!withheld.text.contains(seen));
}

#[test]
fn a_halted_session_goes_to_the_contact_with_the_request() {
    let mut site = Site::stopped();
    site.edit("govexe.toml", |text| format!("{text}\n[limits]\ncalls = 4\n"));
    site.start();
    let request = format!("award {}", *OPEN);
    site.say("procurement", &request);
    assert_says(&site.hears("comptroller", &format!("The request {request}")), "went past a limit");
}
