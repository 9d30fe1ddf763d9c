//! Substitutes, separation of duties and holds, at each moment at which the gate is asked.

use super::rig::{AWARD, assert_exit};
use crate::{
    papers::contract,
    site::{OPEN, Site, assert_says, govexe, json},
};

const TREASURER: &str = "Tesorero · demo";
const DEPUTY: &str = "Subtesorera · demo";

fn withdraw(site: &Site, project: &str) {
    site.say("finance", &format!("refuse {project} because of a mistake"));
}

#[test]
fn a_substitute_signs_within_the_period_and_the_limits_of_whom_they_replace() {
    let site = Site::without_systems();
    site.forget_the_demos_amounts();
    let (id, papers) = site.certified("V-1");
    let pay = |official| site.say_with(official, &format!("pay {id}"), &papers);
    let entry = format!("name = \"{DEPUTY}\"\nroles = [");
    site.edit("config/mandates.toml", |text| {
        let substitute = "[[substitutes]]\nofficial = 'deputy'\nreplaces = 'finance'\n\
                          from = 2020-01-01\nuntil = 2020-01-31\n";
        text.replace(&format!("{entry}\"finance\""), &entry) + substitute
    });
    pay("deputy").without_draft("may ask questions, but not propose");
    pay("finance").drafted();
    site.cannot_sign(&id, "deputy", &format!("{DEPUTY} has no mandate in force"));

    site.edit("config/mandates.toml", |text| text.replace("2020-01-31", "2999-01-31"));
    let limit = "limit = { amount = '949999.99', currency = 'ARS' }";
    site.give("finance", limit);
    let why =
        format!("{DEPUTY} stands in for {TREASURER}. {TREASURER} may sign up to ARS 949,999.99");
    site.cannot_sign(&id, "deputy", &why);
    let in_spanish = site.run(&["sign", &id, "--as", "deputy", "--yes", "--lang", "es"]);
    assert_exit(&in_spanish, 1, "puede firmar hasta ARS 949.999,99 por paso");
    site.hears("comptroller", &why);
    let journaled = "SELECT FROM journal WHERE delivery LIKE 'barred % over_limit'";
    assert_eq!(site.sql(journaled), 1);

    // What the substitute signs is taken from the period limit of whom they replace.
    site.take_back(limit);
    site.enter(&id, &["deputy", "comptroller"]);
    site.give("finance", "period_limits = [{ amount = '1899999.99', currency = 'ARS', days = 2 }]");
    let (other, papers) = site.certified("V-2");
    let papers = papers.map(|paper| paper.replace("777", "778"));
    site.say_with("finance", &format!("pay {other}"), &papers)
        .without_draft("They already have ARS 950,000.00 signed");
    json(&site.run(&["replay", "--json"]));
}

#[test]
fn whoever_certified_does_not_pay_and_whoever_proposed_does_not_control() {
    let site = Site::without_systems();
    let (id, papers) = site.certified("V-1");
    let pay = |official| site.say_with(official, &format!("pay {id}"), &papers);
    pay("comptroller").without_draft("proposed this step, and so may not sign it for Comptroller");

    // The Treasurer turns out to be who certified, with a key that has since been replaced.
    pay("finance").drafted();
    site.sign(&id, "finance");
    site.give("finance", "person = 'works'");
    let key = json(
        &govexe(&["key", "show", "--json"]).arg(site.path("keys/works.skey")).output().unwrap(),
    );
    site.edit("config/mandates.toml", |text| {
        text.replace(key["key"].as_str().unwrap(), &"ab".repeat(28))
    });
    site.sign(&id, "comptroller");
    let why = "signed the certificate of work done, so another person must sign the payment";
    assert_says(&site.hears("finance", "it was not sent"), why);
    assert_says(&site.hears("deputy", "Draft: payment"), DEPUTY);
    site.cannot_sign(&id, "finance", why);
    withdraw(&site, &id);

    site.give("deputy", "person = 'works'");
    pay("finance").without_draft(why);
    assert_eq!(site.denials("separation_of_duties"), 3);
}

#[test]
fn one_person_never_fills_two_places_whatever_keys_they_hold() {
    let (site, open) = (Site::running(), &*OPEN);
    let (award, same) = (format!("award {open}"), "person = 'executive'");
    site.say("procurement", &award).drafted();
    site.sign(open, "executive");
    site.give("procurement", same);
    site.cannot_sign(open, "procurement", "count as one person");
    site.say("procurement", &format!("refuse {open} because I cannot sign"));
    site.say("procurement", &award).without_draft("must be another person's");
    site.take_back(same);
    site.step(&award, &[], AWARD);
}

#[test]
fn a_held_project_can_be_suspended_ahead_of_a_draft_that_has_its_signatures() {
    let (site, open) = (Site::running(), &*OPEN);
    site.say("procurement", &format!("award {open}")).drafted();
    site.sign(open, "procurement");
    site.sql(format!(
        "UPDATE journal SET payload = payload || ' '
         WHERE session IN (SELECT id FROM sessions WHERE project = '{open}' AND principal = 'works')"
    ));
    assert_exit(&site.run(&["reconcile"]), 1, "is on hold");
    site.sign(open, "executive");
    site.hears("executive", "the signatures are kept");

    site.step(&format!("suspend {open} because its records are in doubt"), &[], &["executive"]);
    site.hears("procurement", "a suspension or an annulment goes first");
    site.say("executive", &format!("resume {open} because all is well"))
        .without_draft("it can only be suspended");
    assert!(site.denials("project_held") > 0);
}

#[test]
fn a_database_that_is_lost_lifts_no_period_limit() {
    let mut site = Site::without_systems();
    site.awarded("V-1");
    let id = site.called("Vereda sur", 6_000_000);
    site.stop();
    std::fs::remove_dir_all(site.path("postgres")).unwrap();
    site.give("procurement", "period_limits = [{ amount = '1', currency = 'ARS', days = 2 }]");
    site.start();
    let paper = contract("V-2", "15/12/2022", 600_000_000);
    // With the demo's own award.
    site.say_with("procurement", &format!("award {id}"), &[paper])
        .without_draft("They already have ARS 942,450,000.00");
}

#[test]
fn a_slip_that_would_switch_a_rule_off_is_named_with_its_line() {
    let site = Site::stopped();
    site.give("works", "person = 'Ana Pérez'");
    site.give("finance", "person = 'ana perez'");
    site.give(
        "deputy",
        "period_limits = [{ amount = '1', currency = 'ARS', days = 1, kinds = ['pay'] }]",
    );
    site.edit("config/mandates.toml", |text| {
        text.replace("signed = \"certificate\"", "signed = \"certified\"")
            + "[[substitutes]]\nofficial = 'deputy'\nreplaces = 'Finance'\n\
               from = 2026-02-01\nuntil = 2026-01-01\n"
    });
    let checked = govexe(&["config", "check"]).arg(site.path("config")).output().unwrap();
    for expected in [
        "mandates.toml, line",
        "Ana Pérez and ana perez look like one person",
        "states.toml has no kind pay",
        "states.toml has no kind certified",
        "no official has the id Finance",
        "the substitution ends before it begins",
    ] {
        assert_exit(&checked, 1, expected);
    }
}
