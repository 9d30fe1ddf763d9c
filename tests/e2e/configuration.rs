//! `govexe config`, and the rules of a running deployment as its operator edits them.

use std::fs;

use crate::site::{OPEN, Site, assert_says, govexe, json, printed};

#[test]
fn check_names_the_file_and_the_line_and_graph_draws_every_kind() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| govexe(arguments).current_dir(&folder).output().unwrap();
    assert!(run(&["config", "new", "mine"]).status.success());
    assert!(folder.path().join("schema/policy.json").exists());
    let report = json(&run(&["config", "check", "mine", "--json"]));
    assert_eq!(
        report["configuration"],
        json(&run(&["config", "check", "--json"]))["configuration"]
    );
    assert_eq!(report["problems"][0]["level"], "gap");

    let graph = printed(&run(&["config", "graph", "mine"]));
    assert_says(&graph, "procurement ==>|\"award (executive + procurement)\"| payment");
    assert_says(&graph, "<br>certificate of work done (works)");

    let path = folder.path().join("mine/service.toml");
    let text = fs::read_to_string(&path).unwrap();
    let line = 1 + text.lines().position(|line| line.starts_with("time_zone")).unwrap();
    // As Notepad saves it.
    fs::write(
        &path,
        format!("\u{feff}{}", text.replace("Cordoba", "Parana").replace('\n', "\r\n")),
    )
    .unwrap();
    let output = run(&["config", "check", "mine"]);
    assert_eq!(output.status.code(), Some(1));
    assert_says(
        &printed(&output),
        &format!("error: service.toml, line {line}: \"America/Argentina/Parana\" is no time zone"),
    );
}

#[test]
fn a_rulebook_that_is_too_large_is_reported_once() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| govexe(arguments).current_dir(&folder).output().unwrap();
    assert!(run(&["config", "new", "mine"]).status.success());
    let path = folder.path().join("mine/states.toml");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replacen("{ works = 1 }", "{ works = 17 }", 1)).unwrap();
    let said = printed(&run(&["config", "check", "mine"]));
    assert_eq!(said.matches("signatures on one edge").count(), 1, "{said}");
}

#[test]
fn the_deployments_rules_apply_at_once_and_a_broken_edit_stops_drafts() {
    let (site, award) = (Site::running(), format!("award {}", *OPEN));
    site.edit("config/policy.toml", |text| format!("{text}\nthe next version, half written"));
    site.edit("config/sharing.toml", |text| {
        text.replacen("to = \"system\"", "to = \"system\"\nonly = \"accounting-demo\"", 1)
    });
    site.say("procurement", &award)
        .without_draft("The data-sharing rules do not allow that lookup");

    site.edit("config/sharing.toml", |text| text.replace("only = \"accounting-demo\"", ""));
    site.say("procurement", "status").without_draft("Latest projects");
    site.edit("config/mandates.toml", |text| format!("{text}until = yesterday\n"));
    site.say("procurement", &award).without_draft("try again");
    site.hears("operator", "`govexe config check` lists them");
    site.edit("config/mandates.toml", |text| text.replace("until = yesterday", ""));
    site.say("procurement", &award).drafted();
}
