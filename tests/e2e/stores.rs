//! One suite for both evidence stores, and a daemon whose store goes away.

use std::{
    fs,
    process::Command,
    time::{Duration, Instant},
};

use govexe_core::{
    Digest, SessionId,
    journal::{Entry, EventKind},
    stored::{Key, Payload, Tombstone},
};
use govexe_store::{Copied, EvidenceError, EvidenceStore, Repeats, Settings};
use tempfile::TempDir;

use crate::{
    minio::{Minio, PASSWORD, wait},
    papers::act,
    site::{CLOSED, Site, assert_says, binary, json, printed},
};

fn journal(said: &[&str]) -> Vec<Entry> {
    let entry = |(position, said): (u32, &&str)| Entry {
        session: SessionId::new([7; 16]),
        position,
        previous: Digest::of(b"before"),
        at: "2026-12-31T15:00:00Z".parse().unwrap(),
        event: EventKind::Message,
        answers: None,
        disclosed: None,
        calls: vec![],
        end: None,
        payload: Digest::of(said.as_bytes()),
    };
    (0..).zip(said).map(entry).collect()
}

async fn conforms(store: EvidenceStore) {
    assert_says(&store.probe().await.unwrap(), "takes each file once");
    assert_eq!(store.list("").await.unwrap(), []);
    let large = "9".repeat(20 << 20);
    let objects = ["decree", "", "decree", &large].map(String::from);
    let hashes = store.put_all(objects.clone()).await.unwrap();
    for (hash, object) in hashes.iter().zip(&objects) {
        assert!(
            *hash == Digest::of(object.as_bytes()) && store.get(*hash).await.unwrap() == object
        );
    }
    assert_eq!(store.list("").await.unwrap().len(), 3);
    assert_eq!(store.put_all(vec!["at once"; 32]).await.unwrap(), [Digest::of(b"at once"); 32]);
    assert!(!store.create(&Key::Object(hashes[0]), "another").await.unwrap());
    assert_eq!(store.get(hashes[0]).await.unwrap(), "decree");

    let honest = Digest::of(b"100 pesos");
    assert!(matches!(store.get(honest).await, Err(EvidenceError::Missing { .. })));
    store.create(&Key::Object(honest), "900 pesos").await.unwrap();
    let altered = store.get(honest).await.unwrap_err().to_string();
    assert_says(&altered, &format!("{honest} has been altered"));
    let folder = TempDir::new().unwrap();
    let copy = EvidenceStore::folder(folder.path()).unwrap();
    let copied = Copied { files: 4, altered: vec![store.place(&Key::Object(honest))] };
    assert_eq!(copy.fill_from(&store).await.unwrap(), copied);
    store.put("100 pesos").await.unwrap();
    assert_eq!(store.get(honest).await.unwrap(), "100 pesos");

    let said = ["{\"año\":\n1}", "secret", "last"];
    let (entries, tombstone) = (journal(&said), Tombstone { erased_by: Digest::of(b"order") });
    let file = async |count| {
        let repeats = Repeats { constants: [said[0]].into(), filed: 2 };
        store.put_payloads(&entries[..count], &said[..count], repeats).await.unwrap();
    };
    assert_eq!(store.payloads(&entries).await.unwrap(), vec![Payload::Withheld; 3]);
    file(2).await;
    file(3).await;
    let rest = store.read(&Key::of_payloads(&entries).unwrap()).await.unwrap().unwrap();
    assert_says(str::from_utf8(&rest).unwrap(), r#""payloads":["last"]"#);
    let finished = store.put_journal("a finished journal".into()).await.unwrap();
    assert_eq!(store.get(finished).await.unwrap(), "a finished journal");
    let secret = [entries[1].payload].into();
    store.erase_payloads(&entries[0].session, &secret, tombstone).await.unwrap();
    file(3).await;
    let left =
        [Payload::Said(said[0].into()), Payload::Erased(tombstone), Payload::Said(said[2].into())];
    assert_eq!(store.payloads(&entries).await.unwrap(), left);
    assert_eq!(store.payloads(&entries[..2]).await.unwrap(), left[..2]);

    store.erase(hashes[0], tombstone).await.unwrap();
    assert_eq!(store.fill_from(&copy).await.unwrap().files, 0);
    for outcome in [store.put("decree").await.map(drop), store.get(hashes[0]).await.map(drop)] {
        let order = tombstone.erased_by;
        assert!(matches!(outcome, Err(EvidenceError::Erased { order: it, .. }) if it == order));
    }

    assert_eq!(store.note("beat").await.unwrap(), None);
    for beat in ["1", "2"] {
        store.leave_note("beat", beat.into()).await.unwrap();
        assert_eq!(store.note("beat").await.unwrap().unwrap(), beat);
    }
}

fn open(table: &str) -> Result<EvidenceStore, String> {
    let settings: Settings = toml::from_str(table).unwrap();
    settings.open(TempDir::new().unwrap().path()).map_err(|error| error.to_string())
}

#[test]
fn a_folder_conforms() {
    let folder = TempDir::new().unwrap();
    let store = EvidenceStore::folder(folder.path()).unwrap();
    wait(conforms(store.clone()));
    drop(folder);
    assert!(wait(store.get(Digest::of(b"decree"))).unwrap_err().is_outage());
}

#[test]
fn a_bucket_conforms_and_says_what_is_wrong_with_it() {
    let mut minio = Minio::start();
    let table = minio.table();
    for prefix in ["ministry/2026", "ministry/20"] {
        wait(conforms(open(&format!("{table}prefix = \"{prefix}\"")).unwrap()));
    }

    let failure = |table: &str| {
        let error = wait(open(table).unwrap().get(Digest::of(b"decree"))).unwrap_err();
        assert!(error.is_outage() && !error.to_string().contains(PASSWORD));
        error.to_string()
    };
    assert_says(&failure(&table.replace("\"evidence\"", "\"other\"")), "no such bucket");
    assert_says(&failure(&table.replace("/secret\"", "/id\"")), "Check its keys");
    Command::new("kill").args(["-STOP", &minio.pid().to_string()]).status().unwrap();
    assert_says(&failure(&table), "no answer in 10s");
    minio.stop();
    assert_says(&failure(&table), "Check that it is running");

    let refusal = |table: &str| open(table).err().unwrap();
    assert_says(&refusal(&table.replace("127.0.0.1", "store.invalid")), "unencrypted");
    assert_says(&refusal(&format!("{table}folder = \"store\"")), "both a folder and a bucket");
    assert_says(&refusal(&table.replace("bucket =", "region =")), "no `bucket`");
}

#[test]
fn a_daemon_loses_nothing_to_an_outage_of_its_bucket() {
    let (mut minio, mut site) = (Minio::start(), Site::stopped());
    fs::rename(site.path("store"), site.path("old")).unwrap();
    site.edit("govexe.toml", |text| text.to_owned() + &minio.settings());
    assert_says(&printed(&site.run(&["serve"])), "does not hold this deployment's evidence");
    json(&site.run(&["restore", "--store", "data/old", "--json"]));
    site.start();
    let before = site.verified();

    minio.stop();
    fs::write(site.path("act.txt"), act("01/03/2023")).unwrap();
    let create = "create \"Escuela ficticia\"";
    let chat = ["chat", "--as", "executive", "--say", create, "--attach", "data/act.txt"];
    for command in [&chat[..], &["verify"], &["backup", "backup"]] {
        let (asked, output) = (Instant::now(), site.run(command));
        assert_eq!(output.status.code(), Some(2), "{}", printed(&output));
        assert_says(&printed(&output), "the evidence store cannot be used at s3://evidence/");
        // The client's own retries would take three minutes.
        assert!(asked.elapsed() < Duration::from_secs(60));
    }
    minio.resume();

    site.step(create, &[act("01/03/2023")], &["executive"]);
    assert_eq!(json(&site.run(&["replay", "--json"]))["replayed"], before + 1);
    json(&site.run(&["export", "pack", &CLOSED, "--out", "pack.zip", "--json"]));
    json(&site.run(&["reconcile", "--json"]));
    assert!(!site.path("store").exists());
    assert!(!site.log().contains(PASSWORD));
}

#[test]
fn a_store_with_no_room_says_so_and_keeps_no_part_of_a_file() {
    let site = Site::stopped();
    fs::rename(site.path("store"), site.path("old")).unwrap();
    let limited =
        "trap '' XFSZ; ulimit -f 64; exec \"$0\" restore --store \"$1/old\" --data \"$1\"";
    let output = Command::new("sh").args(["-c", limited]).arg(binary()).arg(site.path("")).output();
    assert_says(&printed(&output.unwrap()), "It is full: make room");
    json(&site.run(&["restore", "--store", "data/old", "--json"]));
    assert_eq!(json(&site.run(&["verify", "--json"]))["withheld"], serde_json::json!([]));
}
