//! The Watcher's flags reach the auditor once, and hold nothing up.

use std::fs;

use crate::{
    documents::{SIGNED, project_file},
    papers::{TAX_ID, act, act_saying, certificate, contract, invoice, order, pesos},
    site::{OPEN, Site, assert_says, json},
};

const AWARD: &[&str] = &["procurement", "executive"];
const PAY: &[&str] = &["finance", "comptroller"];

/// Sets some figures of the tables from the start of 2020.
fn set_figures(site: &Site, figures: &[(&str, i32)]) {
    let row =
        |(name, value): &(&str, i32)| format!("[[{name}]]\nfrom = 2020-01-01\nvalue = {value}\n");
    site.edit("config/tables.toml", |text| {
        text.to_owned() + &figures.iter().map(row).collect::<String>()
    });
}

/// The flags on drafts that the auditor has not yet read. The others depend on the hour.
fn flags(site: &Site) -> Vec<String> {
    let inbox = json(&site.run(&["chat", "--json", "--lang", "en", "--inbox", "--as", "auditor"]));
    let cards: Vec<String> = serde_json::from_value(inbox["replies"].clone()).unwrap();
    cards.into_iter().filter(|card| card.contains("still a draft")).collect()
}

#[track_caller]
fn assert_flags(site: &Site, expected: &[&str]) {
    let raised = flags(site);
    assert_eq!(raised.len(), expected.len(), "{raised:#?}");
    raised.iter().zip(expected).for_each(|(flag, expected)| assert_says(flag, expected));
}

fn called(site: &Site, title: &str, budget: i64) -> String {
    let mandate = format!("create \"{title}\", budget {budget}");
    let id = site.step(&mandate, &[act("03/10/2022")], &["executive"]);
    site.step(&format!("propose the plan of {id}"), &[act("17/10/2022")], &["works"]);
    let call = format!("propose the call for {id}, tender LP-7/22");
    site.step(&call, &[act("01/11/2022")], &["procurement"]);
    id
}

/// Drafts a step that the Verifier warns about.
fn insist(site: &Site, role: &str, text: &str, documents: &[impl AsRef<[u8]>]) {
    assert!(site.say_with(role, text, documents).draft.is_null());
    site.say(role, "because the work is urgent").drafted();
}

#[test]
fn an_award_is_compared_with_those_of_other_projects() {
    let site = Site::without_systems();
    let first = called(&site, "Vereda norte", 6_000_000);
    site.step(&format!("award {first}"), &[contract("V-1", "15/12/2022", 600_000_000)], AWARD);
    let second = called(&site, "Vereda sur", 6_000_000);
    let withdraw = || site.say("procurement", &format!("refuse {second} because of a mistake"));
    let propose = |date, cents| {
        site.say_with("procurement", &format!("award {second}"), &[contract("V-2", date, cents)])
            .drafted();
    };

    // Just outside the days, and then just within the threshold.
    for (date, cents) in [("16/03/2023", 600_000_000), ("15/03/2023", 400_000_000)] {
        propose(date, cents);
        withdraw();
    }
    assert_flags(&site, &[]);
    propose("15/03/2023", 400_000_001);
    let split = format!(
        "{first}, 2022-12-15, ARS 6,000,000.00; {second}, 2023-03-15, ARS 4,000,000.01. None is over \
         the ARS 10,000,000.00 that call for a tender, and together they come to ARS 10,000,000.01."
    );
    assert_flags(&site, &[&split]);
    withdraw();
    propose("15/03/2023", 400_000_001);
    assert_flags(&site, &[]);
    withdraw();

    set_figures(&site, &[("precedent_awards", 2)]);
    insist(
        &site,
        "procurement",
        &format!("award {second}"),
        &[contract("V-2", "15/03/2023", 1_800_000_000)],
    );
    assert_flags(&site, &["The award is 300% of the official budget. In the last 2 awards"]);
    site.enter(&second, AWARD);
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn steps_under_a_contract_are_compared_with_its_award() {
    let site = Site::without_systems();
    let id = called(&site, "Escuela ficticia", 100_000_000);
    site.step(&format!("award {id}"), &[contract("E-1", "15/12/2022", 10_000_000_000)], AWARD);
    let amend = |cents| {
        let article = format!("Apruébase lo actuado por la suma de {}.", pesos(cents));
        let (text, act) =
            (format!("record the amendment of {id}"), act_saying("10/02/2023", &article));
        site.say_with("works", &text, &[act]).drafted();
        site.say("works", &format!("refuse {id} because of a mistake"));
    };
    amend(1_799_999_999);
    assert_flags(&site, &[]);
    amend(1_990_000_000);
    assert_flags(
        &site,
        &["come to ARS 19,900,000.00 on ARS 100,000,000.00, just within the cap of 20%"],
    );

    let certified = certificate("E-1", 1, "01/03/2023", [100_000_000, 5_000_000, 0]);
    site.step(&format!("record the certificate of {id}"), &[certified], &["works"]);
    let bill = invoice("0001-00000001", "E-1", 1, "02/03/2023", 95_000_000);
    let papers = [bill.replace(TAX_ID, "30-50000000-3"), order(1, "E-1", "14/12/2022", 95_000_000)];
    insist(&site, "finance", &format!("record the payment of {id}"), &papers);
    assert_flags(
        &site,
        &[
            "A payment of ARS 950,000.00 is dated 2022-12-14, and contract E-1 is dated 2022-12-15.",
            &format!("{TAX_ID} (as awarded)"),
        ],
    );
    site.enter(&id, PAY);
}

#[test]
fn a_tender_is_flagged_by_what_its_system_says_and_a_document_by_its_signature() {
    let mut site = Site::stopped();
    let openings = "procedimiento_numero,cantidad_ofertas_confirmadas\n999-0002-LPU26,1\n";
    fs::write(site.path("sources/fictional-contratar/actas-apertura.csv"), openings).unwrap();
    set_figures(&site, &[("bidding_days", 99)]);
    site.start();
    site.say("procurement", &format!("award {}", *OPEN)).drafted();
    assert_flags(
        &site,
        &["999-0002-LPU26 drew one bid", "on 2026-03-02 and awarded 98 days later"],
    );

    let untrusted = fs::read(project_file(SIGNED).join("signed.pdf")).unwrap();
    insist(&site, "executive", "create \"Puente ficticio\"", &[untrusted]);
    assert_flags(&site, &["unknown root authority"]);
}

#[test]
fn a_signer_is_flagged_for_a_day_off_once_the_step_is_on_chain() {
    let site = Site::running();
    // The demo's own signers may have been flagged today.
    site.sql("DELETE FROM posts");
    set_figures(&site, &[("office_days", 0)]);
    let open = &*OPEN;
    site.step(&format!("suspend {open} because of rain"), &[], &["executive"]);
    let flag = site.hears("auditor", "Red flag: signed outside office hours");
    for expected in [open.as_str(), "Ministra de Obras", "not a working day"] {
        assert_says(&flag, expected);
    }
}

#[test]
fn a_step_goes_through_although_the_watcher_fails() {
    let site = Site::running();
    site.sql("ALTER TABLE budget_shares RENAME percent TO broken");
    site.step(&format!("award {}", *OPEN), &[], AWARD);
    assert_says(&site.log(), "watch.precedents");
}
