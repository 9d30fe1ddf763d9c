//! What the committee has erased is gone from everywhere, and is told apart from damage.

use std::{fs, path::Path, process::Output};

use govexe_core::{Digest, TxHash, stored::Key};
use govexe_keys::{Load, SigningKey};
use govexe_store::EvidenceStore;
use serde_json::Value;

use crate::{
    minio::wait,
    operator::enact,
    papers::{act, act_saying},
    site::{CLOSED, OPEN, Site, assert_says, json, printed},
};

/// A fictional person.
pub const NAME: &str = "Zenobia Quiróz Ficticia";
pub const GROUND: &str = "Ley 25.326, art. 16; expediente ficticio 12/2027";

pub fn private_act() -> String {
    act_saying("01/03/2023", &format!("Apruébase lo pedido por {NAME}."))
}

impl Site {
    /// A new project whose act and whose chat have the name in them.
    pub fn project_naming_someone(&self) -> String {
        let project = self.step("create \"Escuela ficticia\"", &[private_act()], &["executive"]);
        self.hears("executive", &format!("{project}, mandate: the entry is now final"));
        self.say("works", &format!("status {NAME}"));
        self.settle();
        project
    }

    /// Waits until every session has been closed.
    pub fn settle(&self) {
        let open = "SELECT FROM sessions WHERE state <> 'archived'";
        crate::site::eventually("sessions to end", || (self.sql(open) == 0).then_some(()));
    }

    pub fn order(&self, what: &[&str]) -> Output {
        self.propose_erasure(&[&["--ground", GROUND], what].concat())
    }

    /// For the first two members to sign.
    pub fn propose_erasure(&self, arguments: &[&str]) -> Output {
        for file in ["../order.json", "../order.json.tx"] {
            let _ = fs::remove_file(self.path(file));
        }
        let signer =
            |n| format!("--signer={}", self.path(&format!("keys/committee{n}.skey")).display());
        let mut erase = self.command(&["erase", "--out", "order.json", "--json"]);
        erase.args(arguments).args([1, 2].map(signer)).output().unwrap()
    }

    pub fn submit_order(&self, members: &[&str]) -> Output {
        let sign = |member: &&str| {
            let _ = fs::remove_file(self.path("..").join(member));
            json(&self.run(&[
                "sign",
                "order.json",
                "--as",
                member,
                "--out",
                member,
                "--yes",
                "--json",
            ]))
        };
        members.iter().map(sign).for_each(drop);
        self.run(&[&["submit", "order.json", "--json"], members].concat())
    }

    pub fn erase_the_name(&self) -> Value {
        let document = Digest::of(private_act().as_bytes()).to_string();
        json(&self.order(&["--document", &document, "--mentioning", "zenobia  QUIROZ"]));
        json(&self.submit_order(&["committee1", "committee2"]))["order"].clone()
    }

    /// The files of a backup, which has every table and the whole store, that hold some words.
    pub fn copies_of(&self, words: &str) -> Vec<String> {
        json(&self.run(&["backup", "search", "--json"]));
        let mut found = Vec::new();
        search(&self.path("../search"), words, &mut found);
        // Files of payloads are compressed.
        let store = EvidenceStore::folder(&self.path("../search/store")).unwrap();
        for key in wait(store.list(Key::PAYLOADS)).unwrap() {
            let file = wait(store.read(&key)).unwrap().unwrap();
            found.extend(holds(&file, words).then(|| store.place(&key)));
        }
        found
    }
}

fn holds(file: &[u8], words: &str) -> bool {
    String::from_utf8_lossy(file).to_lowercase().contains(&words.to_lowercase())
}

fn search(path: &Path, words: &str, found: &mut Vec<String>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|it| search(&it.unwrap().path(), words, found));
    } else if holds(&fs::read(path).unwrap(), words) {
        found.push(path.display().to_string());
    }
}

#[track_caller]
fn refused(output: &Output, why: &str) {
    assert!(!output.status.success(), "{}", printed(output));
    assert_says(&printed(output), why);
}

#[test]
fn an_erased_document_is_gone_stays_gone_and_is_no_damage() {
    let site = Site::running();
    let project = site.project_naming_someone();
    let (steps, document) = (site.verified(), Digest::of(private_act().as_bytes()).to_string());
    assert!(site.copies_of("Zenobia").len() > 2);

    json(&site.order(&["--document", &document]));
    let shown = printed(&site.run(&["sign", "order.json", "--as", "committee1", "--lang", "es"]));
    for line in [GROUND, &document, &format!("Es prueba de: {project}, paso 1"), "No se firmó"] {
        assert_says(&shown, line);
    }
    refused(
        &site.run(&["sign", "order.json", "--as", "works", "--yes", "--lang", "en"]),
        "cannot sign",
    );
    site.edit("../order.json", |text| text.replace("art. 16", "art. 17"));
    refused(
        &site.run(&["sign", "order.json", "--as", "committee1", "--lang", "en"]),
        "“orders” is not the one",
    );
    json(&site.order(&["--document", &document]));
    refused(&site.submit_order(&["committee2"]), "still to sign");
    assert_eq!(json(&site.run(&["verify", "--json"]))["erased"], serde_json::json!([]));

    let order = site.erase_the_name();
    assert_eq!(site.copies_of("Zenobia"), [""; 0]);
    assert!(!site.log().contains("Zenobia"));
    json(&site.submit_order(&["committee1", "committee2"]));
    fs::write(site.path("again.txt"), private_act()).unwrap();
    let again =
        ["chat", "--lang", "en", "--as", "works", "--say", "hello", "--attach", "data/again.txt"];
    refused(&site.run(&again), "erased by order of the committee");

    json(&site.run(&["export", "pack", &project, "--out", "pack.zip", "--json"]));
    for source in [&[][..], &["--pack", "pack.zip"]] {
        let report = json(&site.run(&[&["verify", "--json"], source].concat()));
        assert_eq!(report["withheld"], serde_json::json!([]));
        assert_eq!(
            (&report["erased"][0]["what"], &report["erased"][0]["order"]),
            (&"a payload".into(), &order)
        );
        let text = printed(&site.run(&[&["verify", "--file", "data/again.txt"], source].concat()));
        for line in ["1 × a document", "signed by 2 of the committee", GROUND, "is evidence of"] {
            assert_says(&text, line);
        }
        let replay = json(&site.run(&[&["replay", "--json"], source].concat()));
        assert_eq!(replay["erased"][0]["place"], format!("{project} step 1"));
        assert_eq!(replay["skipped"], serde_json::json!([]));
    }
    assert_eq!(json(&site.run(&["replay", "--json"]))["replayed"], steps - 1);
    json(&site.run(&["reconcile", "--json"]));

    // The project goes on, and its next attestation pins the erased session.
    site.step(&format!("propose the plan of {project}"), &[act("02/03/2023")], &["works"]);
    assert_eq!(site.verified(), steps + 1);
    assert_eq!(json(&site.run(&["replay", &project, "--json"]))["replayed"], 1);

    // An operator borrows the order to be rid of another document.
    let other = Digest::of(act("02/03/2023").as_bytes()).to_string();
    let stored = |hash: &str| site.path(&format!("store/{}/{hash}", &hash[..2]));
    fs::copy(stored(&document), stored(&other)).unwrap();
    for command in ["verify", "reconcile"] {
        refused(&site.run(&[command]), &format!("{other} was deleted, not erased"));
    }
}

/// An order as release 1 stored it, signed by two members and anchored by nobody.
pub fn signed_off_chain(site: &Site, order: &Value) -> (Digest, Vec<u8>) {
    let hash = Digest::of_json(order).unwrap();
    let sign = |member| {
        let key = SigningKey::load(&site.path(&format!("keys/committee{member}.skey"))).unwrap();
        key.witness(TxHash::new(*hash.as_bytes()))
    };
    let file = serde_json::json!({ "order": order, "signatures": ([1, 2].map(sign)) });
    let file = govexe_core::canonical_json(&file).unwrap();
    fs::create_dir_all(site.path("store/erasures")).unwrap();
    fs::write(site.path(&format!("store/erasures/{hash}")), &file).unwrap();
    (hash, file)
}

#[test]
fn a_restore_carries_out_an_anchored_order_and_none_of_a_former_committee() {
    let mut site = Site::running();
    site.project_naming_someone();
    let document = Digest::of(private_act().as_bytes()).to_string();
    let file = format!("store/{}/{document}", &document[..2]);
    let (stored, kept) = (site.path(&file), site.path(&format!("../backup/{file}")));
    let read = |path: &Path| fs::read_to_string(path).unwrap();

    // A committee that has since been replaced signs, and the order is put in the store and the database.
    let plan = json(&site.order(&["--document", &document]));
    let members = [1, 2].map(|it| site.path(&format!("keys/committee{it}.skey")));
    let [first, second] = members.each_ref().map(|it| it.to_str().unwrap());
    let replace = ["registry", "committee", first, second, "--threshold=2", "--act", first];
    enact(&site, &replace, members.each_ref().map(|it| &**it));
    let (hash, forged) = signed_off_chain(&site, &plan["order"]);
    site.stop();
    site.start();
    site.sql(format!("INSERT INTO erasures VALUES ('{hash}', '\\x{}')", hex::encode(forged)));

    let void = "the committee has not anchored it";
    refused(&site.run(&["verify"]), void);
    json(&site.run(&["backup", "backup", "--json"]));
    assert_says(&printed(&site.run(&["restore", "--store", "backup/store"])), void);
    site.stop();
    json(&site.run(&["restore", "backup", "--replace", "--json"]));
    assert_eq!([read(&stored), read(&kept)], [private_act(), private_act()]);

    site.start();
    site.erase_the_name();
    fs::remove_file(&stored).unwrap();
    assert_eq!(json(&site.run(&["restore", "--store", "backup/store", "--json"]))["files"], 1);
    assert_says(&read(&stored), "erased_by");
}

#[test]
fn words_that_only_the_store_still_has_are_found() {
    let site = Site::running();
    site.project_naming_someone();
    let found = || json(&site.order(&["--mentioning", NAME]))["order"]["sessions"].clone();
    let sessions = found();
    let filed = sessions.as_object().unwrap().iter().find(|(_, it)| !it["project"].is_null());
    let (session, conversation) = filed.unwrap();
    for loss in [
        "UPDATE journal SET payload = '{}' WHERE session",
        "DELETE FROM journal WHERE session",
        "DELETE FROM sessions WHERE id",
    ] {
        assert!(site.sql(format!("{loss} = '{session}'")) > 0);
        assert_eq!(found()[session]["payloads"], conversation["payloads"], "{loss}");
    }
}

#[test]
fn what_accounts_proofs_or_open_work_depend_on_is_refused() {
    let site = Site::running();
    let report = json(&site.run(&["verify", &CLOSED, "--json"]));
    let state = &report["projects"][0]["steps"][0]["state"];
    let read = |hash: &Value| {
        let hash = hash.as_str().unwrap();
        let file = fs::read(site.path(&format!("store/{}/{hash}", &hash[..2]))).unwrap();
        serde_json::from_slice::<Value>(&file).unwrap()
    };
    let (manifest, attestation) = (read(&state["evidence"]), read(&state["attestation"]));
    for (hash, why) in [
        (&manifest["entries"][0]["hash"], "which accounts need"),
        (&manifest["entries"].as_array().unwrap().last().unwrap()["hash"], "is a personal fact"),
        (&state["attestation"], "part of the proof"),
        (&attestation["component"], "it is the agent"),
        (&attestation["deployment"]["tables"], "part of the rules"),
        (&Digest::of(b"nothing").to_string().into(), "no file with the hash"),
    ] {
        refused(&site.order(&["--document", hash.as_str().unwrap()]), why);
    }
    refused(&site.order(&["--mentioning", "expediente ficticio"]), "must not repeat the words");
    refused(&site.order(&["--mentioning", NAME]), "nothing to erase");
    let plan = json(&site.order(&["--mentioning", "Los Ceibos"]));
    assert_eq!(plan["kept_in"][0], format!("{} step 1", *CLOSED));

    // A document that is read again while the committee signs.
    let (annul, open) = (format!("annul {}", *OPEN), OPEN.as_str());
    let document = Digest::of(private_act().as_bytes()).to_string();
    let refuse = || {
        site.say("executive", &format!("refuse {open} because it was a mistake"));
        site.settle();
    };
    site.say_with("executive", &annul, &[private_act()]).drafted();
    refused(&site.order(&["--document", &document]), &format!("on {open} is still open"));
    refuse();
    json(&site.order(&["--document", &document]));
    site.say_with("executive", &annul, &[private_act()]).drafted();
    refuse();
    refused(&site.submit_order(&["committee1", "committee2"]), "Prepare it again");
}

#[test]
fn an_attachment_takes_its_email_with_it() {
    let site = Site::running();
    let email = format!(
        "From: mesa@example.org\r\nTo: obras@example.org\r\nSubject: Acto\r\nMIME-Version: 1.0\r\n\
         Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/plain\r\n\r\nVa adjunto.\r\n\
         --b\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment; filename=acto.txt\r\n\r\n\
         {}\r\n--b--\r\n",
        private_act()
    );
    site.say_with("executive", &format!("annul {}", *OPEN), &[&email]).drafted();
    site.say("executive", &format!("refuse {} because it was a mistake", *OPEN));
    site.settle();
    let [attachment, email] =
        [private_act(), email].map(|it| Digest::of(it.as_bytes()).to_string());
    json(&site.order(&["--document", &attachment]));
    json(&site.submit_order(&["committee1", "committee2"]));
    assert_says(
        &fs::read_to_string(site.path(&format!("store/{}/{email}", &email[..2]))).unwrap(),
        "erased_by",
    );
    assert_eq!(site.copies_of("Zenobia"), [""; 0]);
    site.verified();
}
