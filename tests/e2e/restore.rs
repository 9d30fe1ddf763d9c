//! A database that is lost, or put back to an earlier day, loses no history and revives nothing.

use std::{fs, path::Path, process::Command, time::Duration};

use govexe_core::stored::Key;
use govexe_devnet::{Devnet, Options};
use govexe_store::EvidenceStore;
use serde_json::json;

use crate::{
    erasure::private_act,
    minio::{Minio, wait},
    papers::act,
    site::{CLOSED, OPEN, Site, assert_says, eventually, json, printed},
};

const RESTORED: &str = "The service has been restored";

impl Site {
    /// What an auditor is told of every project and its accounts.
    fn books(&self) -> Vec<String> {
        let report = json(&self.run(&["verify", "--json"]));
        let projects = report["projects"].as_array().unwrap().iter();
        let questions = projects.flat_map(|it| {
            ["accounts", "history"].map(|topic| format!("{topic} {}", it["id"].as_str().unwrap()))
        });
        questions.map(|question| self.say("comptroller", &question).text).collect()
    }

    fn inbox(&self, role: &str) -> Vec<String> {
        let inbox = json(&self.run(&["chat", "--json", "--lang", "en", "--inbox", "--as", role]));
        serde_json::from_value(inbox["replies"].clone()).unwrap()
    }

    /// Copies folders of a stopped site as a snapshot of its disk would.
    fn copy(&self, from: &str, to: &str) {
        let _ = fs::remove_dir_all(self.path(to));
        let copy = Command::new("cp").arg("-a").arg(self.path(from)).arg(self.path(to)).status();
        assert!(copy.unwrap().success());
    }

    /// An award that lacks one signature, of which that signer has not read yet.
    fn half_signed_award(&self) {
        self.say("procurement", &format!("award {}", *OPEN)).drafted();
        self.sign(&OPEN, "procurement");
    }

    #[track_caller]
    fn assert_only_the_restore_is_news(&self) {
        assert_eq!(self.try_to_sign(&OPEN, "executive").status.code(), Some(1));
        let news = self.inbox("executive");
        assert!(news.len() == 1 && news[0].contains(RESTORED), "{news:?}");
    }
}

#[test]
fn chain_and_bucket_bring_back_all_that_a_dropped_database_had_anchored() {
    let (minio, mut site) = (Minio::start(), Site::stopped());
    minio.adopt(&site);
    site.start();
    site.step(&format!("award {}", *OPEN), &[], &["procurement", "executive"]);
    let (books, steps) = (site.books(), site.verified());
    assert_says(&books[0], "Paid ARS");
    site.kill();
    eventually("Postgres to stop", || {
        (!site.path("postgres/cluster/postmaster.pid").exists()).then_some(())
    });
    fs::remove_dir_all(site.path("postgres")).unwrap();

    let restored = json(&site.run(&["restore", "--json"]));
    assert_eq!((&restored["steps"], &restored["holds"]), (&json!(steps), &json!([])));
    // The demo's two projects took more than this from the wallet within the hour.
    site.edit("govexe.toml", |text| text.replace("_limit_ada = 1000000", "_limit_ada = 25"));
    site.start();
    assert_eq!(site.books(), books);
    let replay = json(&site.run(&["replay", "--json"]));
    assert_eq!((&replay["replayed"], &replay["skipped"]), (&json!(steps), &json!([])));
    site.assert_only_the_restore_is_news();

    let create = site.say_with("executive", "create \"Escuela ficticia\"", &[act("01/03/2023")]);
    assert!(create.draft.is_null(), "{}", create.text);
    assert_says(&site.log(), "past its limit of 25");
    site.step(&format!("suspend {} because the river rose", *OPEN), &[], &["executive"]);
    assert_eq!(json(&site.run(&["replay", "--json"]))["replayed"], steps + 1);
}

#[test]
fn a_backup_from_four_days_ago_revives_no_refused_draft_and_nothing_erased() {
    let (minio, mut site) = (Minio::start(), Site::stopped());
    minio.adopt(&site);
    site.start();
    let project = site.project_naming_someone();
    let plan = format!("propose the plan of {project}");
    site.say_with("works", &plan, &[act("02/03/2023")]).drafted();
    site.half_signed_award();
    json(&site.run(&["identity", "bind", "auditor", "slack:U0LEFT123", "--json"]));
    json(&site.run(&["backup", "backup", "--json"]));
    assert_says(&printed(&site.run(&["restore", "backup"])), "already running");

    site.stop();
    let options = Options { folder: Some(site.path("devnet")), ..Options::default() };
    wait(async {
        Devnet::start(options).await.unwrap().advance_clock(Duration::from_hours(96)).unwrap();
    });
    site.start();
    site.say("executive", &format!("refuse {} because the amount is wrong", *OPEN));
    site.enter(&project, &["works"]);
    site.step("create \"Puente ficticio\"", &[act("03/03/2023")], &["executive"]);
    site.erase_the_name();
    json(&site.run(&["identity", "revoke", "auditor", "--json"]));
    let (books, steps) = (site.books(), site.verified());
    site.stop();

    assert_says(&printed(&site.run(&["restore", "backup"])), "add --replace");
    let restored = json(&site.run(&["restore", "backup", "--replace", "--json"]));
    assert_eq!((&restored["steps"], &restored["erasures"]), (&json!(steps), &json!(1)));
    assert_eq!(restored["withdrawn"], json!([*OPEN]));
    site.start();
    site.assert_only_the_restore_is_news();
    assert_eq!(site.books(), books);
    assert_says(&printed(&site.run(&["identity", "list"])), "slack:U0LEFT123 expired");
    json(&site.run(&["identity", "confirm", "auditor", "--json"]));
    assert_eq!(site.sql("SELECT FROM posts WHERE (recipient, platform) = ('auditor', 'slack')"), 1);
    assert_eq!(site.copies_of("Zenobia"), [""; 0]);
    assert_eq!(json(&site.run(&["replay", "--json"]))["replayed"], steps - 1);

    site.step(&format!("award {}", *OPEN), &[], &["procurement", "executive"]);
    site.step("create \"Plaza ficticia\"", &[act("04/03/2023")], &["executive"]);
    assert_eq!(json(&site.run(&["replay", "--json"]))["replayed"], steps + 1);
    json(&site.run(&["reconcile", "--json"]));

    // Bringing the old backup up to date erases there too.
    let document = govexe_core::Digest::of(private_act().as_bytes()).to_string();
    let kept = site.path(&format!("../backup/store/{}/{document}", &document[..2]));
    assert_eq!(fs::read_to_string(&kept).unwrap(), private_act());
    json(&site.run(&["backup", "backup", "--json"]));
    assert_says(&fs::read_to_string(&kept).unwrap(), "erased_by");
}

#[test]
fn a_snapshot_put_back_by_other_means_is_noticed() {
    let mut site = Site::running();
    site.half_signed_award();
    site.stop();
    site.copy("postgres", "postgres.old");
    site.copy("store", "store.old");

    // Only the store knows of the refusal.
    site.start();
    assert!(!site.log().contains("restored"));
    site.say("executive", &format!("refuse {} because the amount is wrong", *OPEN));
    site.stop();
    site.copy("postgres.old", "postgres");
    site.start();
    site.assert_only_the_restore_is_news();

    // With the store put back too, only the chain knows of a later step, whose evidence is lost.
    let project = site.step("create \"Puente ficticio\"", &[act("03/03/2023")], &["executive"]);
    site.stop();
    site.copy("postgres.old", "postgres");
    site.copy("store", "store.new");
    site.copy("store.old", "store");
    site.start();
    site.assert_only_the_restore_is_news();
    let holds = site.run(&["reconcile", "--list"]);
    assert_says(&printed(&holds), &format!("{project} is on hold"));
    assert!(!printed(&holds).contains(CLOSED.as_str()));

    // A failover under the running daemon.
    json(&site.run(&["restore", "--store", "data/store.new", "--json"]));
    site.half_signed_award();
    site.sql("UPDATE continuity SET beat = 0 * nextval('posts_id_seq')");
    eventually("the daemon to stop", || site.log().contains("gone back in time").then_some(()));
    site.stop();
    site.start();
    site.assert_only_the_restore_is_news();
    json(&site.run(&["reconcile", &project, "--clear", "its evidence is back", "--json"]));
    json(&site.run(&["reconcile", "--json"]));
}

#[test]
fn a_damaged_or_foreign_backup_changes_nothing() {
    let site = Site::stopped();
    let rows = site.sql("SELECT FROM journal");
    json(&site.run(&["backup", "backup", "--json"]));
    assert!(!site.path("../backup/operator.skey").exists());
    assert_says(&printed(&site.run(&["backup", "data/keys"])), "is not a backup");
    assert_says(&printed(&site.run(&["backup", "data"])), "is a data folder");

    let restore = || printed(&site.run(&["restore", "backup", "--replace"]));
    site.edit("../backup/database/journal", |text| text.replacen("Ceibos", "Seibos", 1));
    assert_says(&restore(), "journal is damaged");
    site.edit("../backup/deployment.json", |text| text.replace("\"ER\"", "\"BA\""));
    assert_says(&restore(), "backup");
    assert_eq!(site.sql("SELECT FROM journal"), rows);
    assert_eq!(
        site.sql("SELECT FROM continuity WHERE restored_at IS NULL AND state = 'running'"),
        1
    );
}

#[test]
fn a_backup_mends_its_own_files_and_takes_no_damage_from_the_store() {
    let site = Site::running();
    json(&site.run(&["backup", "backup", "--json"]));
    let keys = wait(EvidenceStore::folder(&site.path("store")).unwrap().list("")).unwrap();
    let paths =
        |key: &Key| ["store", "../backup/store"].map(|it| site.path(&format!("{it}/{key}")));
    // Objects come first, and payloads last.
    let (objects, payloads) = (keys.first_chunk().unwrap(), keys.last_chunk().unwrap());
    let [object, lost] = objects.each_ref().map(paths);
    let [said, forged] = payloads.each_ref().map(paths);
    let damage = |path: &Path| {
        let mut bytes = fs::read(path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(path, bytes).unwrap();
    };
    let back_up = |code| {
        let output = site.run(&["backup", "backup", "--json"]);
        assert_eq!(output.status.code(), Some(code), "{}", printed(&output));
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        ["mended", "altered", "damaged"].map(|list| report[list].as_array().unwrap().len())
    };

    for [_, copy] in [&object, &said] {
        damage(copy);
    }
    assert_eq!(back_up(0), [2, 0, 0]);
    for [original, copy] in [&object, &said] {
        assert_eq!(fs::read(original).unwrap(), fs::read(copy).unwrap());
    }

    let sound = fs::read(&forged[1]).unwrap();
    for path in [&forged[0], &lost[0], &lost[1]] {
        damage(path);
    }
    assert_eq!(back_up(1), [0, 1, 1]);
    assert_eq!(fs::read(&forged[1]).unwrap(), sound);
    let told = printed(&site.run(&["backup", "backup"]));
    assert_says(&told, &format!("no sound copy: backup/store/{}", objects[1]));
}
