//! All that an earlier release stored still opens, verifies, replays and gives the same sums.

mod moving;
pub mod stored;

use std::{collections::BTreeMap, fs};

use serde_json::Value;

use self::stored::Stored;
use crate::{
    money::{IMPORT, Row},
    papers::{TAX_ID, act, act_saying, invoice, order},
    runbooks::repository,
    site::{assert_says, json, printed},
    upgrade::approve,
};

/// The contractor of the stored works.
const COMPANY: &str = "30-99999901-4";
const FOLDERS: [&str; 3] = ["office", "long-link", "currency"];
const VERIFIED: &[&str] =
    &["verified", "governance", "projects", "faults", "unattested", "withheld", "erased", "orders"];
const REPLAYED: &[&str] = &["steps", "replayed", "transitions", "unverified", "erased", "skipped"];

/// Each of the named parts of a report, as its number or its length.
fn counts<'a>(report: &Value, names: &[&'a str]) -> BTreeMap<&'a str, u64> {
    let count = |name: &str| match &report[name] {
        Value::Array(list) => list.len() as u64,
        Value::Object(map) => map.len() as u64,
        other => other.as_u64().unwrap_or_else(|| panic!("no count of {name} in {report}")),
    };
    names.iter().map(|&name| (name, count(name))).collect()
}

/// Verifies and replays the folder, or what the options name, and compares with the answers.
#[track_caller]
fn assert_same_proof(site: &Stored, options: &[&str], answers: &Value) {
    for (command, names) in [("verify", VERIFIED), ("replay", REPLAYED)] {
        let output = site.run(&[&[command, "--json"], options].concat());
        let (exit, then) = (&answers[command]["exit"], &answers[command]["json"]);
        let what = format!("{command} {options:?}");
        // Release 1 found a difference in a project that it could not post, which may be mended.
        let is_mended = *exit == 1 && output.status.success();
        let is_same = *exit == output.status.code().unwrap();
        assert!(is_same || is_mended, "{what}: {}", printed(&output));
        // A public pack cannot be replayed, and gives no report.
        if then.is_null() {
            continue;
        }
        let now: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(counts(&now, names), counts(then, names), "{what}: {now}");
        for session in then["sessions"].as_array().into_iter().flatten() {
            let sessions = now["sessions"].as_array().unwrap();
            let id = session.as_str().unwrap();
            // A restore closes the sessions that were open, with no end to replay them to.
            let is_cut_short = || {
                let closed = "SELECT FROM sessions WHERE state = 'archived' AND head IS NULL";
                site.sql(format!("{closed} AND id = '{id}'")) == 1
            };
            assert!(sessions.contains(session) || is_cut_short(), "{what} leaves out {id}");
        }
    }
}

/// A later release may add columns, and must keep every figure.
#[track_caller]
fn assert_same_balances(site: &Stored) {
    let then: Vec<Row> = serde_json::from_value(site.answers["balances"].clone()).unwrap();
    let mut now = site.balances();
    for row in &mut now {
        row.retain(|column, _| then[0].contains_key(column));
    }
    assert_eq!(now, then);
}

#[test]
fn every_pack_of_release_1_verifies_and_replays_as_it_did() {
    for name in FOLDERS {
        let site = Stored::stopped(1, name);
        let packs = site.answers["packs"].as_object().unwrap();
        assert_eq!(fs::read_dir(site.path("../packs")).unwrap().count(), packs.len());
        for (pack, answers) in packs {
            assert_same_proof(&site, &["--pack", pack.as_str()], answers);
        }
    }
}

#[test]
fn the_data_folder_of_release_1_opens_on_its_day_with_the_same_proof_and_balances() {
    let site = Stored::running(1, "office");
    // The daemon's clock dates the blocks, and the database's clock ends the waits.
    let made = site.answers["made"].as_str().unwrap();
    let is_that_day = format!("SELECT WHERE now() - '{made}' BETWEEN '0 h' AND '1 h'");
    assert_eq!(site.sql(is_that_day), 1, "the database has another clock");
    assert_same_proof(&site, &[], &site.answers);
    assert_same_balances(&site);

    // Its one erasure is not on chain, and the first anchor lists it.
    assert_says(&printed(&site.run(&["verify"])), "NOT yet anchored");
    json(&site.propose_erasure(&["--earlier"]));
    let anchored = json(&site.submit_order(&["committee1", "committee2"]));
    let report = json(&site.run(&["verify", "--json"]));
    assert_eq!(report["orders"][anchored["order"].as_str().unwrap()]["anchor"], anchored["tx"]);
    assert_says(&printed(&site.propose_erasure(&["--earlier"])), "no order of release 0.1.0");
}

#[test]
fn the_journals_of_release_1_are_retired_with_the_same_proof() {
    let mut site = Stored::stopped(1, "office");
    site.start_retiring();
    assert!(site.sql("SELECT FROM sessions WHERE deliveries IS NOT NULL") > 10);
    assert_same_proof(&site, &[], &site.answers);
    json(&site.run(&["reconcile", "--json"]));
}

#[test]
fn a_project_under_the_rules_of_release_1_gets_the_right_figures() {
    let site = Stored::running(1, "office");
    approve(&site, &[]);
    let id = site.project("paid");
    let reduction = "Apruébase una economía de obra por la suma de $ 2.000.000,00.";
    let amend = format!("record the amendment of {id}");
    let said = site.say_with("works", &amend, &[act_saying("05/06/2026", reduction)]);
    assert_says(&said.text, "Amount ARS -2,000,000.00");
    site.say("works", &format!("refuse {} because it is a test", said.drafted()));

    let billed = invoice("00002-00000077", "H-1", 1, "01/06/2026", 100_000);
    let note = billed.replace("FACTURA B", "NOTA DE CRÉDITO\nFactura B");
    let papers = [note, order(77, "H-1", "02/06/2026", 100_000)];
    site.say_with("finance", &format!("pay {id}"), &papers).without_draft("is about a credit note");
}

#[test]
fn the_drafts_of_release_1_are_adopted_once_the_committee_approves_this_agent() {
    let site = Stored::running(1, "office");
    let before = site.verified();
    let [half_signed, repeated, unsigned] =
        ["half_signed", "repeated_act", "unsigned"].map(|purpose| site.project(purpose));
    let suspend = format!("suspend {} because of rain", site.project("paid"));
    site.say("executive", &suspend).without_draft("I draft nothing until it does");
    site.hears("operator", "`govexe config publish` puts it to them");
    // One is for the conversation that waited, and one for the request behind a draft.
    for _ in 0..2 {
        site.hears("works", "the request that you had open here has ended");
    }

    approve(&site, &[]);
    let warning = "Act RESOL-2026-164-E-GER-FICT is already recorded";
    site.hears("works", warning);
    assert_says(
        &printed(&site.run(&["sign", &repeated, "--as", "works", "--lang", "en"])),
        warning,
    );
    site.say_in("repeated-act", &format!("refuse {repeated} because it is a repeat"));
    site.hears("comptroller", "it is a repeat");

    // The adopted payment holds its invoice.
    let billed = [
        invoice("00002-00000051", "H-1", 1, "01/04/2026", 600_000_045).replace(TAX_ID, COMPANY),
        order(7, "H-1", "10/04/2026", 100),
    ];
    site.say_with("finance", &format!("pay {}", site.project("paid")), &billed)
        .without_draft("of which ARS 6,000,000.45 is already paid");

    site.hears("comptroller", "checked it again, and found nothing new");
    site.enter(&half_signed, &["comptroller"]);
    site.enter(&unsigned, &["executive"]);
    site.step(&suspend, &[], &["executive"]);
    assert_eq!(site.verified(), before + 3);
    let replay = json(&site.run(&["replay", "--json"]));
    assert_eq!(
        replay["replayed"],
        site.answers["replay"]["json"]["replayed"].as_u64().unwrap() + 3
    );
    assert_eq!(replay["skipped"], serde_json::json!([]));
}

#[test]
fn what_release_1_kept_private_stays_out_of_a_public_pack() {
    let site = Stored::running(1, "office");
    approve(&site, &[]);
    let person = site.project("person");
    let change =
        format!("correct {person} step 1 contractor \"Anacleto F. Pérez\" because of a typo");
    site.step(&change, &[], &["works", "comptroller"]);
    let public = site.packed(&person, &["--public"]);
    assert!(!public.contains("Anacleto") && !public.contains("99999901"));
    assert!(site.packed(&person, &[]).contains("Anacleto F. Pérez"));
}

#[test]
fn a_project_under_the_rules_of_release_1_is_offered_a_handover_to_be_struck_off() {
    let site = Stored::running(1, "office");
    for name in ["states.toml", "policy.toml", "documents.toml", "accounts.toml", "tables.toml"] {
        let rules = repository().join("config/entre-rios").join(name);
        fs::copy(rules, site.path("config").join(name)).unwrap();
    }
    approve(&site, &[]);
    let (old, annulled) = (site.project("paid"), site.project("annulled"));
    let strike_off = |project: &str| format!("strike off {project} because it was entered twice");
    site.say("executive", &strike_off(&old)).without_draft("A handover moves the work to them");

    let signers = ["executive", "comptroller"];
    site.step(&format!("hand over {old}"), &[act("02/01/2027")], &signers);
    let next =
        site.say_with("executive", &format!("continue {old}"), &[act("02/01/2027")]).drafted();
    site.enter(&next, IMPORT);
    let owed = |rows: Vec<Row>| rows.iter().filter(|row| row["Owed"] == "7000000.00").count();
    let before = owed(site.balances());
    site.say("executive", &strike_off(&annulled))
        .without_draft("has ended and takes no more steps");
    site.enter(&site.say("executive", &next).drafted(), &signers);
    assert_eq!(owed(site.balances()), before - 1);
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn a_link_that_stopped_every_project_stops_none_and_can_be_corrected() {
    let mut site = Stored::running(1, "long-link");
    approve(&site, &[]);
    let (healthy, broken) = (site.project("healthy"), site.project("broken"));
    assert_says(&site.say("auditor", &format!("accounts {healthy}")).text, "Owed ARS 6,000,000.00");
    site.step(&format!("suspend {healthy} because of rain"), &[], &["executive"]);
    let change = format!("correct {broken} step 1 file EX-2026-77 because it was a link");
    site.step(&change, &[], &["works", "comptroller"]);
    assert_says(&site.say("auditor", "search EX-2026-77").text, &broken);

    let (steps, balances) = (site.verified(), site.balances());
    site.stop();
    fs::remove_dir_all(site.path("postgres")).unwrap();
    assert_eq!(json(&site.run(&["restore", "--json"]))["steps"], steps);
    site.start();
    assert_eq!(site.balances(), balances);
}

#[test]
fn a_currency_that_broke_every_total_breaks_none() {
    let site = Stored::running(1, "currency");
    approve(&site, &[]);
    let broken = site.project("broken");
    let accounts = site.say("auditor", &format!("accounts {broken}")).text;
    assert_says(&accounts, "Contract K-1: running Contracted USD 2,500,000.00");
    assert_says(&site.say("auditor", "how much is owed?").text, "All contracts in USD");
    assert_eq!(site.balances().len(), 3);
    json(&site.run(&["report", "--out", "report.html", "--json"]));
    site.step(&format!("suspend {broken} because of rain"), &[], &["executive"]);
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn the_backup_of_release_1_restores_with_the_same_proof_and_balances() {
    let mut site = Stored::stopped(1, "office");
    for lost in ["postgres", "store"] {
        fs::remove_dir_all(site.path(lost)).unwrap();
    }
    let restored = json(&site.run(&["restore", "backup", "--json"]));
    assert_eq!(restored["steps"], site.answers["verify"]["json"]["verified"]);
    assert_eq!(restored["holds"], serde_json::json!([]));
    site.start();
    assert_same_proof(&site, &[], &site.answers);
    assert_same_balances(&site);
}
