//! `verify`, `replay` and `export pack` on the demo's history, honest and tampered with.

pub mod tampering;

use std::{fs, path::PathBuf};

use govexe_audit::{Hashed, Objects, Pack, Report, Step};
use govexe_core::{Digest, attestation::Attestation, canonical_json, stored::Key};
use govexe_devnet::judge;
use govexe_replay::Replayer;
use serde_json::Value;

use crate::{
    gate::rig::assert_exit,
    site::{CLOSED, OPEN, Site, assert_says, eventually, govexe, json},
};

fn stored(site: &Site, hash: &Value) -> PathBuf {
    let hash = hash.as_str().unwrap();
    site.path("store").join(&hash[..2]).join(hash)
}

fn read(site: &Site, hash: &Value) -> Value {
    serde_json::from_slice(&fs::read(stored(site, hash)).unwrap()).unwrap()
}

/// The closed project's steps.
fn steps(site: &Site) -> Vec<Value> {
    let report = json(&site.run(&["verify", &CLOSED, "--json"]));
    report["projects"][0]["steps"].as_array().unwrap().clone()
}

#[test]
fn packs_are_checked_with_no_data_folder_and_by_the_script_in_the_docs() {
    let site = Site::stopped();
    let steps = steps(&site);
    let manifest = read(&site, &steps[0]["state"]["evidence"]);
    let is_document = |entry: &&Value| entry["metadata"]["nature"] == "document";
    let document = manifest["entries"].as_array().unwrap().iter().find(is_document).unwrap();

    let auditor = tempfile::tempdir().unwrap();
    let path = |name: &str| auditor.path().join(name);
    fs::copy(stored(&site, &document["hash"]), path("document")).unwrap();
    fs::copy(site.path("deployment.json"), path("deployment.json")).unwrap();
    for (name, options) in [("full.zip", &[][..]), ("public.zip", &["--public"])] {
        let mut export = site.command(&["export", "pack", &CLOSED, "--json"]);
        json(&export.args(options).arg("--out").arg(path(name)).output().unwrap());
    }
    drop(site);

    let run = |line: &str| {
        govexe(&Vec::from_iter(line.split(' '))).current_dir(&auditor).output().unwrap()
    };
    let report = json(&run("verify --pack full.zip --deployment deployment.json --json"));
    assert_eq!(
        (&report["verified"], &report["withheld"]),
        (&steps.len().into(), &Value::Array(vec![]))
    );
    assert_eq!(json(&run("replay --pack full.zip --json"))["replayed"], steps.len());
    assert_exit(
        &run("verify --pack public.zip --file document"),
        0,
        &format!("{} step 1, as", *CLOSED),
    );
    assert_exit(&run("verify --pack public.zip --file full.zip"), 1, "The file is NOT");
    assert_exit(&run("replay --pack public.zip"), 2, "A public pack can only be verified");
    assert_exit(&run("verify --pack document"), 2, "cannot read document as a pack");
    assert_exit(&run("verify"), 2, "say where to look");

    let script =
        judge::command("from-the-docs.js").unwrap().arg(path("public.zip")).output().unwrap();
    assert_exit(&script, 0, &format!("{} steps hold", steps.len()));
}

#[test]
fn an_outsider_needs_only_the_deployment_file_and_a_url() {
    let site = Site::running();
    let contact: Value =
        serde_json::from_slice(&fs::read(site.path("daemon.json")).unwrap()).unwrap();
    let steps = steps(&site);
    let mut verify = govexe(&["verify", "--json", "--tx", steps[1]["tx"].as_str().unwrap()]);
    verify.args(["--blockfrost", contact["blockfrost"].as_str().unwrap(), "--deployment"]);
    let report = json(&verify.arg(site.path("deployment.json")).output().unwrap());
    assert_eq!(report["verified"], steps.len());
    assert_eq!(report["unproven"][1]["needs"], "evidence");

    site.edit("deployment.json", |text| text.replace("\"ER\"", "\"BA\""));
    assert_exit(&verify.output().unwrap(), 1, "the file was altered");
}

#[test]
fn an_auditor_keeps_a_checkpoint() {
    let site = Site::running();
    let verify = ["verify", "--checkpoint", "kept"];
    let all = json(&site.run(&[&verify[..], &["--json"]].concat()));
    assert_eq!(all, json(&site.run(&["verify", "--json"])));

    site.step(&format!("suspend {} because the river rose", *OPEN), &[], &["executive"]);
    let (output, earlier) = (site.run(&verify), all["verified"].as_u64().unwrap());
    assert_exit(&output, 0, &format!("1 of 1 steps proven. The checkpoint holds {earlier} more"));
    assert_exit(&output, 0, "it was not read again");
    let none = json(&site.run(&[&verify[..], &["--json"]].concat()));
    assert_eq!((&none["verified"], &none["earlier"]["steps"]), (&0.into(), &(earlier + 1).into()));

    site.edit("../kept", |text| text.replacen(r#""is_sound":true"#, r#""is_sound":false"#, 1));
    assert_exit(&site.run(&verify), 2, "kept: the checkpoint is damaged");
}

#[test]
fn the_next_attestation_pins_a_mandate_that_came_and_went() {
    let site = Site::running();
    let her = "\n[[officials]]\nid = \"understudy\"\nname = \"Deputy\"\nroles = [\"works\"]\n";
    let versions = || site.sql("SELECT FROM deployment_files");
    let before = versions();
    site.edit("config/mandates.toml", |text| text.to_owned() + her);
    eventually("the mandate", || (versions() == before + 1).then_some(()));
    site.edit("config/mandates.toml", |text| text.replace(her, ""));
    site.step(&format!("suspend {} because the river rose", *OPEN), &[], &["executive"]);

    let report = json(&site.run(&["verify", &OPEN, "--json"]));
    let step = report["projects"][0]["steps"].as_array().unwrap().last().unwrap();
    let attestation = read(&site, &step["state"]["attestation"]);
    let history = read(&site, &attestation["history"]);
    let [.., brief, last] = &history["versions"].as_array().unwrap()[..] else { panic!() };
    assert_eq!(last["deployment"], attestation["deployment"]);
    assert_says(read(&site, &brief["files"])["mandates"].as_str().unwrap(), "understudy");

    let path = stored(&site, &attestation["history"]);
    fs::remove_file(&path).and_then(|()| fs::write(&path, "{}")).unwrap();
    assert_exit(
        &site.run(&["verify", &OPEN]),
        1,
        "a part of the deployment's rules has been altered",
    );
}

#[test]
fn one_changed_byte_in_the_store_or_the_journal_is_named() {
    let site = Site::stopped();
    let step = &steps(&site)[3]["state"];
    let (manifest, attestation) =
        (read(&site, &step["evidence"]), read(&site, &step["attestation"]));
    let entry = &attestation["journal"][2];
    let session = entry["session"].as_str().unwrap();
    assert_eq!(json(&site.run(&["replay", "--session", session, "--json"]))["replayed"], 1);

    let document = &manifest["entries"][2]["hash"];
    let journal: Vec<_> = serde_json::from_value(attestation["journal"].clone()).unwrap();
    let payloads = site.path("store").join(Key::of_payloads(&journal).unwrap().to_string());
    for (command, path, hash) in
        [("verify", stored(&site, document), document), ("replay", payloads, &entry["session"])]
    {
        let (mut bytes, aside) = (fs::read(&path).unwrap(), site.path("aside"));
        bytes[17] ^= 1;
        fs::rename(&path, &aside).and_then(|()| fs::write(&path, bytes)).unwrap();
        let output = site.run(&[command]);
        assert_exit(&output, 1, &format!("{} step 4", *CLOSED));
        assert_exit(&output, 1, hash.as_str().unwrap());
        fs::rename(aside, path).unwrap();
    }

    let row = format!("WHERE session = '{session}' AND position = 2");
    let replay = || site.run(&["replay", &CLOSED]);
    assert_eq!(site.sql(format!("UPDATE journal SET payload = payload || ' ' {row}")), 1);
    assert_exit(
        &replay(),
        1,
        &format!("session {session}, step 2: its payload is not the one hashed"),
    );
    site.sql(format!("UPDATE journal SET entry = entry || ' ' {row}"));
    assert_exit(
        &replay(),
        1,
        &format!("session {session}, step 2: its entry is not the one hashed"),
    );

    let sealed = attestation["journal"].as_array().unwrap().last().unwrap();
    let head = Digest::of_json(sealed).unwrap();
    site.sql(format!("DELETE FROM journal WHERE session = '{session}' AND position >= 2"));
    assert_exit(&replay(), 1, &format!("its rows were rewritten: the anchored entry {head}"));
}

#[test]
fn a_daemon_that_shows_the_agent_false_books_passes_verify_and_fails_replay() {
    let site = Site::running();
    let open = OPEN.as_str();
    site.say("executive", &format!("status {open}"));
    let lie = "record = replace(record, 'ficticia', 'verdadera')";
    assert!(site.sql(format!("UPDATE records SET {lie} WHERE project = '{open}'")) > 0);
    site.step(&format!("suspend {open} because the river rose"), &[], &["executive"]);
    assert_exit(&site.run(&["verify", open]), 0, "Verified");
    assert_exit(
        &site.run(&["replay", open]),
        1,
        "shown other accounts than the earlier records give",
    );
}

/// A pack, and one object more.
struct With<'a>(&'a Pack, Hashed);

impl Objects for With<'_> {
    fn read(&self, key: &Key) -> std::io::Result<Option<Hashed>> {
        Ok(self.0.read(key)?.or((*key == Key::Object(self.1.digest())).then(|| self.1.clone())))
    }

    fn payloads(&self, key: &Key, count: usize) -> std::io::Result<Option<Vec<Hashed>>> {
        self.0.payloads(key, count)
    }

    fn list(&self, folder: &str) -> std::io::Result<Vec<Key>> {
        self.0.list(folder)
    }
}

/// An operator who anchors something other than what the agent made leaves every hash in order.
/// The verified history is edited here to what such an operator would have left.
#[test]
fn a_journal_that_repeats_must_also_be_the_one_behind_the_step() {
    let site = Site::stopped();
    json(&site.run(&["export", "pack", &CLOSED, "--out", "pack.zip", "--json"]));
    let pack = Pack::read(std::fs::File::open(site.path("../pack.zip")).unwrap()).unwrap();
    let honest = pack.verify(None).unwrap();
    let attested = |step: usize| honest.projects[0].steps[step].attestation.clone().unwrap();

    let mut rules = read(&site, &attested(3).configuration.to_string().into());
    rules["service"]["deadlines"]["payment_days"] = 999.into();
    let lax = canonical_json(&rules).unwrap();
    let objects = With(&pack, Hashed::new(lax.clone()));
    let only = Some(attested(3).journal[0].session.clone());
    let replayer = Replayer::new(&objects, govexe_tools::spec, Default::default(), only);
    let replayer = replayer.unwrap();
    let replay = |report: &Report| replayer.verified(report).unwrap();
    let finds = |expected: &str, edit: &dyn Fn(&mut Step)| {
        let mut report = honest.clone();
        edit(&mut report.projects[0].steps[3]);
        let replay = replay(&report);
        assert!(!replay.is_sound() && replay.replayed == 0);
        assert_says(&replay.to_string(), expected);
    };
    fn attestation(step: &mut Step) -> &mut Attestation {
        step.attestation.as_mut().unwrap()
    }

    assert_eq!(replay(&honest).replayed, 1);
    finds("record is not the agent's", &|step| step.record.as_mut().unwrap().checks.clear());
    finds("documents are not those", &|step| step.manifest.as_mut().unwrap().entries.truncate(2));
    finds("documents are not those", &|step| {
        let other = honest.projects[0].steps[0].manifest.as_ref().unwrap();
        step.manifest.as_mut().unwrap().entries[1] = other.entries[1].clone();
    });
    finds("seal something else", &|step| attestation(step).state = attested(2).state);
    finds("not given the rules", &|step| attestation(step).configuration = Digest::of(&lax));
    finds("attested tables", &|step| attestation(step).deployment.tables = Digest::of(&lax));
    finds("another step's preconditions", &|step| step.state.version = 2);
    finds("never calls attestation.seal", &|step| drop(attestation(step).journal.pop()));

    let mut report = honest.clone();
    report.components.clear();
    let unapproved = replay(&report);
    assert_says(&unapproved.to_string(), "never approved");
}
