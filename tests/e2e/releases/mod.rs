//! All that an earlier release stored still opens, verifies, replays and gives the same sums.

pub mod stored;

use std::{collections::BTreeMap, fs};

use serde_json::Value;

use self::stored::{Row, Stored};
use crate::site::{json, printed};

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
            assert!(sessions.contains(session), "{what} leaves out {session}");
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
}

#[test]
fn what_release_1_left_waiting_is_still_there() {
    let site = Stored::running(1, "office");
    let before = site.verified();
    site.enter(&site.project("half_signed"), &["comptroller"]);
    assert_eq!(site.verified(), before + 1);
    site.say_in("waiting", "cancel").without_draft("I have dropped the request");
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
