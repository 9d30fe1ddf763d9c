//! Crashes lose nothing, and tampering is named.

use std::fs;

use govexe_core::{Digest, stored::Key};
use govexe_store::EvidenceStore;

use crate::{
    gate::rig::assert_exit,
    minio::wait,
    site::{OPEN, Site, assert_says, eventually, printed},
};

#[test]
fn a_daemon_killed_at_each_wait_carries_on() {
    let (mut site, open) = (Site::running(), &*OPEN);
    let before = site.verified();
    let restart = |site: &mut Site| {
        site.kill();
        assert_says(
            &printed(&site.run(&["chat", "--as", "works", "--say", "status"])),
            "no daemon is running",
        );
        site.start();
    };
    site.say("procurement", &format!("award {open}, amount 460000000"))
        .without_draft("answer \"because");
    restart(&mut site);
    site.say("procurement", "because the contract was renegotiated").drafted();
    restart(&mut site);
    site.sign(open, "executive");
    restart(&mut site);
    site.sign(open, "procurement");
    restart(&mut site);
    site.hears("executive", &format!("Entered: award · {open}"));
    site.hears("executive", &format!("{open}, award: the entry is now final"));
    assert_eq!(site.verified(), before + 1);
    assert!(site.run(&["replay"]).status.success());
}

/// The journal is cut back to each of its steps in turn, which is what a crash there leaves:
/// the step's calls have perhaps been run, and nothing says so.
#[test]
fn a_session_cut_short_after_any_step_ends_with_one_draft_and_one_transaction() {
    let (mut site, open) = (Site::running(), &*OPEN);
    let before = site.verified();
    site.say("procurement", &format!("award {open}")).drafted();
    macro_rules! with_latest {
        ($statement:literal) => {
            concat!("WITH latest AS (SELECT id FROM sessions WHERE principal = 'procurement' ORDER BY started DESC LIMIT 1) ", $statement)
        };
    }
    let steps = site.sql(with_latest!("SELECT FROM journal, latest WHERE session = id"));
    assert!(steps > 10);
    for lost in 1..steps {
        site.kill();
        site.cut_journal(lost);
        site.start();
        eventually("the session to wait again", || {
            (site.sql(with_latest!(
                "SELECT FROM sessions JOIN latest USING (id) WHERE state = 'waiting'"
            )) == 1)
                .then_some(())
        });
        assert_eq!(site.sql(with_latest!("SELECT FROM journal, latest WHERE session = id")), steps);
        assert_eq!(site.sql("SELECT FROM drafts WHERE progress = 'open'"), 1);
    }
    site.enter(open, &["procurement", "executive"]);
    assert_eq!(site.verified(), before + 1);
    assert!(site.run(&["replay"]).status.success());
}

impl Site {
    fn cut_journal(&self, steps: u64) {
        self.sql(format!(
            "WITH cut AS (
                 UPDATE sessions SET state = 'working'
                 WHERE started = (SELECT max(started) FROM sessions WHERE principal = 'procurement')
                 RETURNING id)
             DELETE FROM journal USING cut WHERE session = id
             AND position > (SELECT max(position) - {steps} FROM journal WHERE session = id)"
        ));
    }
}

#[test]
fn a_changed_byte_in_a_journal_is_named() {
    for change in [
        "UPDATE journal SET payload = replace(payload, 'Ceibos', 'Seibos') WHERE position = 0 AND payload LIKE '%dá de alta%Ceibos%'",
        "UPDATE journal SET entry = replace(entry, '\"at\":\"2', '\"at\":\"3') WHERE position = 0 AND payload LIKE '%dá de alta%Ceibos%'",
    ] {
        let site = Site::stopped();
        assert!(site.run(&["replay"]).status.success());
        assert_eq!(site.sql(change), 1);
        let output = site.run(&["replay"]);
        assert_eq!(output.status.code(), Some(1), "{}", printed(&output));
        assert_says(&printed(&output), "step 0");
    }
}

#[test]
fn a_changed_byte_in_any_kind_of_evidence_file_is_named() {
    let site = Site::stopped();
    let folders =
        fs::read_dir(site.path("store")).unwrap().flatten().filter(|it| it.path().is_dir());
    let files: Vec<_> = folders
        .flat_map(|it| fs::read_dir(it.path()).unwrap())
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_file())
        .collect();
    for mark in [
        "FACTURA",
        "govexe.record/2",
        "govexe.secret/1",
        "govexe.manifest/2",
        "govexe.attestation/1",
        "govexe.answer/1",
    ] {
        let holds =
            |bytes: &[u8]| bytes.len() < 100_000 && String::from_utf8_lossy(bytes).contains(mark);
        let (path, original) = files
            .iter()
            .map(|it| (it, fs::read(it).unwrap()))
            .find(|(_, bytes)| holds(bytes))
            .unwrap();
        let mut changed = original.clone();
        changed[original.len() / 2] ^= 1;
        fs::remove_file(path).unwrap();
        fs::write(path, changed).unwrap();
        let output = site.run(&["verify"]);
        assert_eq!(output.status.code(), Some(1), "{mark}: {}", printed(&output));
        assert_says(&printed(&output), &Digest::of(&original).to_string());
        fs::write(path, original).unwrap();
    }
    let store = EvidenceStore::folder(&site.path("store")).unwrap();
    for folder in [Key::JOURNALS, Key::DICTIONARIES] {
        let name = wait(store.list(folder)).unwrap()[0].to_string();
        let (path, aside) = (site.path("store").join(&name), site.path("aside"));
        let mut changed = fs::read(&path).unwrap();
        changed[99] ^= 1;
        fs::rename(&path, &aside).and_then(|()| fs::write(&path, changed)).unwrap();
        assert_exit(&site.run(&["verify"]), 1, &name);
        fs::rename(aside, path).unwrap();
    }
    assert!(site.run(&["verify"]).status.success());
}
