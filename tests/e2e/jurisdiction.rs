//! Another jurisdiction, set up and run from its guide alone.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use regex::Regex;
use serde_json::{Value, json};

use crate::{
    runbooks::{play, repository},
    site::{assert_says, govexe, json, printed},
};

#[test]
fn a_county_follows_the_guide_from_init_to_closure_and_meets_nothing_argentine() {
    let folder = tempfile::tempdir().unwrap();
    let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sdk");
    let environment =
        [("REPO", repository().as_os_str()), ("CARGO_TARGET_DIR", builds.as_os_str())];
    play(&repository().join("docs/new-jurisdiction.md"), folder.path(), &environment);
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let run = |arguments: &[&str]| govexe(arguments).current_dir(&folder).output().unwrap();

    assert_eq!(json(&run(&["verify", "--pack", "pack.zip", "--json"]))["verified"], 11);
    assert_eq!(json(&run(&["replay", "--pack", "pack.zip", "--json"]))["replayed"], 11);
    let package: Value = serde_json::from_str(&read("ocds.json")).unwrap();
    let contract = &package["releases"].as_array().unwrap().last().unwrap()["contracts"][0];
    assert_eq!(contract["value"]["currency"], "CAD");
    assert_eq!(contract["value"]["amount"].as_f64(), Some(412_500.0));
    // It was signed on the 13th in UTC.
    assert!(contract["dateSigned"].as_str().unwrap().starts_with("2025-05-12"), "{contract}");

    let mut contracts = csv::Reader::from_path(folder.path().join("contracts.csv")).unwrap();
    let row: BTreeMap<String, String> = contracts.deserialize().next().unwrap().unwrap();
    assert_eq!([&row["Paid"], &row["Set aside for liens"]], ["412500.00", "0.00"]);

    let foreign =
        Regex::new(r"[áéíóúñ¿«]|\b(ARS|CUIT|ER-\d|[Pp]esos?|[Ee]xpediente|obra)").unwrap();
    for name in ["said.txt", "report.html", "contracts.csv", "ocds.json", "oc4ids.json"] {
        let text = read(name);
        assert!(text.contains("CAD"), "{name}");
        assert_eq!(text.lines().find(|line| foreign.is_match(line)), None, "{name}");
    }

    let component =
        govexe_core::Digest::of(&fs::read(folder.path().join("govexe-data/ledger.wasm")).unwrap());
    let holds = |place: &str, text: &str| {
        Command::new("grep")
            .args(["-rqF", text, place])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    };
    assert!(holds("public", &format!(r#" 200"],"hash":{}"#, json!(component))), "no receipt");
    assert!(
        holds("whole", "/contracts/PW-2507.json") && !holds("public", "/contracts/PW-2507.json")
    );

    let check = ["adapter", "check", "ledger", "--settings", "govexe-data/govexe.toml"];
    assert_eq!(run(&check).status.code(), Some(2), "the ledger is down, which proves nothing");
    let wrong = run(&[&check[..], &["--component", "pack.zip"]].concat());
    assert_eq!(wrong.status.code(), Some(1));
    assert_says(&printed(&wrong), "WRONG it is a component of the contract");
}
