//! What a step costs to keep, and all that needs a journal once the database no longer has it.

use std::fs;

use govexe_core::{Digest, SessionId, Text, stored::Key};
use govexe_home::{Access, Home};
use govexe_store::EvidenceStore;
use govexe_tools::chat::{Block, Card, Link, Target};
use serde_json::{Value, json};

use crate::{
    gate::rig::assert_exit,
    minio::wait,
    papers::act,
    site::{CLOSED, Site, assert_says, eventually, govexe, json},
};

const MOST_BYTES_A_STEP: i64 = 40_000;

impl Site {
    /// Starts the daemon, and waits until it has retired every finished journal of a project.
    pub fn start_retiring(&mut self) {
        self.environment.insert("GOVEXE__RECENT_JOURNALS".into(), "0".into());
        self.start();
        self.await_retirement();
    }

    pub fn await_retirement(&self) {
        let left = "SELECT FROM sessions LEFT JOIN drafts ON session = id
                    WHERE archive IS NOT NULL AND deliveries IS NULL AND NOT stays
                       OR state <> 'archived' AND progress IN ('on_chain', 'final')";
        eventually("the journals to be retired", || (self.sql(left) == 0).then_some(()));
    }

    fn keys(&self, folder: &str) -> Vec<Key> {
        wait(EvidenceStore::folder(&self.path("store")).unwrap().list(folder)).unwrap()
    }

    /// Gives each post's name, and whether its row and its card should outlast the retirement.
    fn post_in_a_finished_session(&self, but: &[&SessionId; 2]) -> Vec<(&'static str, [u64; 2])> {
        let (label, session) = (Text::verbatim("list"), but[0].clone());
        let to = Target::File { session, name: "list.xlsx".into(), hash: Digest::of(b"list") };
        let (line, file) = (Block::Line(label.clone()), Block::Links(vec![Link { label, to }]));
        let posts = [
            ("shown", line.clone(), "true, 'm1', NULL", [0, 0]),
            ("unread news", line.clone(), "false, NULL, NULL", [1, 1]),
            ("unread draft", line, "false, NULL, 'draft'", [0, 0]),
            ("buttons", Block::Buttons(vec![]), "true, 'm2', NULL", [1, 0]),
            ("file", file, "true, NULL, NULL", [1, 1]),
        ];
        let post = |(name, block, values, left)| {
            let card = json!(Card { blocks: vec![block], ..Card::default() });
            self.sql(format!(
                "INSERT INTO posts (session, call, recipient, thread, card, delivered, message, key)
                 SELECT min(id), 999, '{name}', '', '{card}', {values} FROM sessions
                 WHERE archive IS NOT NULL AND id NOT IN ('{}', '{}')",
                but[0], but[1]
            ));
            (name, left)
        };
        posts.map(post).into()
    }

    /// The bytes of the store's files, but for documents and the agent.
    fn stored_bytes(&self) -> i64 {
        let size = |key: &Key| {
            let file = fs::read(self.path(&format!("store/{key}"))).unwrap();
            let Key::Object(hash) = key else { return file.len() };
            assert_eq!(Digest::of(&file), *hash);
            if file.starts_with(b"{") { file.len() } else { 0 }
        };
        self.keys("").iter().map(size).sum::<usize>() as i64
    }

    /// The bytes of the database's rows, with 64 for each entry in an index. Whole pages would be too
    /// coarse a measure for a few steps. The devnet's blocks come with time, and are left out.
    fn database_bytes(&self) -> i64 {
        let query = "SELECT sum((xpath('//bytes/text()', query_to_xml(format(
                         'SELECT coalesce(sum(pg_column_size(it.*) + 4 + 64 * %s), 0) AS bytes FROM %I AS it',
                         (SELECT count(*) FROM pg_index WHERE indrelid = pg_class.oid AND indpred IS NULL),
                         relname), false, true, '')))[1]::text::bigint)::bigint
                     FROM pg_class
                     WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname <> 'blocks'";
        let home = Home::new(self.path(""));
        wait(async {
            let access = Access::open(&home).await.unwrap();
            sqlx::query_scalar(query).fetch_one(access.database().await.unwrap()).await.unwrap()
        })
    }
}

#[test]
fn a_step_costs_at_most_40_kb_besides_its_documents() {
    let mut site = Site::empty();
    let [(few, before), (more, after)] = ["1", "2"].map(|projects| {
        let mut grow =
            govexe(&["bench", "province", "--json", "--longest", "20", "--projects", projects]);
        let built = json(&grow.arg("--keep").arg(site.path("")).arg("--parts").output().unwrap());
        site.start_retiring();
        let bytes = [site.stored_bytes(), site.database_bytes()];
        site.stop();
        (built["transitions"].as_i64().unwrap(), bytes)
    });
    let [store, database] = [0, 1].map(|part| (after[part] - before[part]) / (more - few));
    eprintln!("a step has {store} bytes in the store and {database} in the database");
    assert!(more - few == 20 && store + database <= MOST_BYTES_A_STEP, "{store} + {database}");
}

#[test]
fn a_retired_journal_is_replayed_reconciled_erased_and_restored() {
    let mut site = Site::stopped();
    let replay = |site: &Site| json(&site.run(&["replay", "--json"]));
    site.start();
    let project = site.project_naming_someone();
    site.stop();
    site.start_retiring();
    let of_projects = "SELECT FROM journal JOIN sessions ON session = id WHERE archive IS NOT NULL";
    assert_eq!(site.sql(of_projects), 0);
    let (steps, replayed) = (site.verified(), replay(&site));
    assert_eq!((&replayed["replayed"], &replayed["skipped"]), (&json!(steps), &json!([])));
    let sessions = replayed["sessions"].as_array().unwrap().len() as u64;
    assert_eq!(sessions, site.sql("SELECT FROM sessions"));
    json(&site.run(&["reconcile", "--json"]));
    json(&site.run(&["export", "pack", &CLOSED, "--out", "pack.zip", "--json"]));
    assert_eq!(json(&site.run(&["replay", "--pack", "pack.zip", "--json"]))["skipped"], json!([]));

    json(&site.run(&["backup", "backup", "--json"]));
    assert!(site.copies_of("Zenobia").len() >= 2);
    site.erase_the_name();
    assert_eq!(site.copies_of("Zenobia"), [""; 0]);
    let order: Value =
        serde_json::from_slice(&fs::read(site.path("../order.json")).unwrap()).unwrap();
    assert_says(&order["orders"][0]["sessions"].to_string(), &project);
    site.step(&format!("propose the plan of {project}"), &[act("02/03/2023")], &["works"]);
    site.await_retirement();
    assert_eq!(replay(&site)["replayed"], steps);

    // The backup mends its copies of each kind of file, with no rows to compare them with.
    assert_eq!(json(&site.run(&["backup", "backup", "--json"]))["mended"], json!([]));
    for folder in [Key::JOURNALS, Key::DICTIONARIES, Key::PAYLOADS] {
        fs::write(site.path(&format!("../backup/store/{}", site.keys(folder)[0])), "rot").unwrap();
    }
    let mended = json(&site.run(&["backup", "backup", "--json"]));
    assert_eq!(mended["mended"].as_array().unwrap().len(), 3, "{mended}");
    site.stop();
    for lost in ["postgres", "store"] {
        fs::remove_dir_all(site.path(lost)).unwrap();
    }
    assert_eq!(json(&site.run(&["restore", "backup", "--json"]))["holds"], json!([]));
    assert_eq!(replay(&site)["replayed"], steps);
    assert_eq!(site.copies_of("Zenobia"), [""; 0]);
}

#[test]
fn what_is_still_of_use_and_what_the_store_lacks_stay_in_the_database() {
    let mut site = Site::stopped();
    let keys = site.keys(Key::PAYLOADS);
    let (Key::Payloads { session: lost, .. }, Key::Payloads { session: altered, .. }) =
        (&keys[0], &keys[keys.len() - 1])
    else {
        panic!()
    };
    // Sessions that had not ended when the demo stopped end now.
    site.start();
    let open =
        format!("SELECT FROM sessions WHERE id IN ('{lost}', '{altered}') AND archive IS NULL");
    eventually("both to end", || (site.sql(&open) == 0).then_some(()));
    let posted = site.post_in_a_finished_session(&[lost, altered]);
    site.stop();
    fs::remove_file(site.path(&format!("store/{}", keys[0]))).unwrap();
    site.sql(format!("UPDATE journal SET payload = payload || ' ' WHERE session = '{altered}'"));
    site.start_retiring();
    let kept =
        "SELECT DISTINCT id FROM journal JOIN sessions ON session = id WHERE archive IS NOT NULL";
    assert_eq!(site.sql(kept), 2);
    assert_eq!(site.sql(format!("{kept} AND id IN ('{lost}', '{altered}')")), 2);
    assert_exit(&site.run(&["replay"]), 1, altered.as_str());

    for (name, left) in posted {
        let post = format!("SELECT FROM posts WHERE recipient = '{name}'");
        assert_eq!([site.sql(&post), site.sql(post + " AND card <> ''")], left, "{name}");
    }
}
