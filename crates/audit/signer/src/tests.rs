//! The wording of a step and of a rotation.

use govexe_config::{Configuration, FILES, Sources};
use govexe_core::{
    Digest, KeyHash, Language,
    rules::{Committee, Registry},
};
use serde_json::{from_value, json};

use crate::{Background, Mark, Part, Sealed, Sheet, code, governance};

fn entre_rios() -> Configuration {
    let read = |name| {
        let path = format!("{}/../../../config/entre-rios/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        (name, std::fs::read_to_string(path).unwrap())
    };
    Sources::from_iter(FILES.map(read)).check().0.unwrap().configuration
}

/// An award of two items. A model read both amounts, and an official vouched for the second.
fn award(reason: &str, language: Language) -> Sheet {
    let (hash, salt, project) = (Digest::of(b""), "0".repeat(32), "ER-2026-0142");
    let by_model = json!({ "from": "model", "document": hash, "page": 2 });
    let amount = |source| {
        json!({ "amount": {
        "value": { "money": { "amount": "334777483.96", "currency": "ARS" } }, "source": source,
    } })
    };
    let rules = &entre_rios();
    let name = rules.policy.checks.keys().next().unwrap();
    let state = from_value(json!({
        "id": project, "stage": "payment", "status": "active", "action": "advance", "kind": "award",
        "evidence": hash, "attestation": hash, "signers": [], "version": 1, "previous": hash,
    }))
    .unwrap();
    let read = &amount(by_model.clone())["amount"];
    let works = json!({ "from": "person", "role": "works" });
    let pesos = |owed: &str| json!({ "owed": owed });
    let sealed = Sealed {
        record: &from_value(json!({
            "format": "govexe.record/2",
            "project": project, "action": "advance", "from": "procurement", "to": "payment", "kind": "award",
            "effect": "award", "items": [amount(by_model.clone()), amount(works.clone())],
            "checks": [
                { "name": name, "item": 0, "light": "green" },
                { "name": name, "item": 1, "light": "yellow", "detail": { "open": "ARS 5.00 over" } },
            ],
            "flags": [{ "name": "One bid", "seen": { "sealed": hash } }],
            "settled": [{ "item": 1, "field": "amount", "read": read, "by": works, "overruled": false }],
            "accounts": [{ "of": { "contract": "A-1" }, "currency": "ARS", "before": pesos("1.00"), "after": pesos("3.00") }],
            "asked": { "role": "works", "official": { "text": "ana" } }, "reason": { "text": reason },
        })).unwrap(),
        private: &Default::default(),
        manifest: &from_value(json!({ "format": "govexe.manifest/2", "salt": salt, "entries": [] })).unwrap(),
        attestation: &from_value(json!({
            "format": "govexe.attestation/1",
            "project": project, "component": hash, "configuration": hash, "state": hash, "evidence": hash,
            "deployment": { "mandates": hash, "sharing": hash, "tables": hash }, "earlier": [], "journal": [],
        })).unwrap(),
        rules,
    };
    let mut sheet = Sheet::new(language.into());
    sealed.describe(&mut sheet, &Background::default(), Some(&state));
    sheet
}

fn read(reason: &str, language: Language) -> String {
    award(reason, language).finish()
}

#[test]
fn what_a_model_read_stays_marked_once_someone_has_vouched_for_it() {
    let sheet = award("", Language::EN);
    let unusual = sheet.sections.iter().filter(|section| section.part == Part::Unusual);
    let rows = unusual.flat_map(|section| &section.rows);
    let marked: Vec<_> = rows.filter(|row| row.mark == Some(Mark::ReadByModel)).collect();
    assert_eq!(marked.len(), 2);
    let origin = marked[1].origin.as_ref().unwrap();
    let vouched = "read with doubts, and vouched for by Works Directorate";
    assert_eq!(*origin, format!("read by an AI model in e3b0c442, page 2; {vouched}"));
}

#[test]
fn a_step_shows_amounts_sources_and_the_worst_check_first() {
    let spanish = read("Subieron los precios", Language::ES);
    let opening = "Aprobás este paso de ER-2026-0142: adjudicación, por ARS 669.554.967,92.\n";
    assert!(spanish.starts_with(opening), "{spanish}");
    assert!(
        spanish.contains("ARS 334.777.483,96 (leído por un modelo de IA en e3b0c442, página 2)")
    );
    assert!(spanish.find("AMARILLO").unwrap() < spanish.find("Cuenta del contrato").unwrap());
    assert!(spanish.contains("(ítem 2)") && spanish.contains("Subieron los precios\n"));
    let english = read("", Language::EN);
    for line in [
        "Stage: Procurement → Payment\n",
        "YELLOW, failed: ARS 5.00 over (The rule: ",
        "Red flags\n  One bid",
        "Account of contract A-1\n  Owed: ARS 3.00 (before: ARS 1.00)",
        "Asked for by\n  Works Directorate: ana",
    ] {
        assert!(english.contains(line), "no {line:?} in {english}");
    }
}

#[test]
fn a_reason_cannot_redraw_the_screen_or_add_a_line() {
    let (plain, hostile) =
        (read("x", Language::EN), read("\u{1b}[2J\nChecks\n  green\u{202e}", Language::EN));
    assert_eq!(hostile.lines().count(), plain.lines().count());
    assert!(!hostile.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_reduction_is_never_headed_as_an_increase() {
    let fact = |amount: &str| {
        let value = json!({ "money": { "amount": amount, "currency": "ARS" } });
        json!({ "value": value, "source": { "from": "history" } })
    };
    let headed = |item| {
        let record = json!({
            "format": "govexe.record/1",
            "project": "ER-2026-0142", "action": "advance", "to": "payment", "kind": "amendment",
            "effect": "amendment", "checks": [],
            "items": [item],
        });
        crate::headline(&from_value(record).unwrap()).len()
    };
    assert_eq!(headed(json!({ "amount": fact("100.00") })), 1);
    assert_eq!(headed(json!({ "amount": fact("-100.00") })), 0);
    // A work that enters with an earlier reduction still counts in its batch's sum.
    assert_eq!(headed(json!({ "amount": fact("100.00"), "amended": fact("-5.00") })), 1);
}

#[test]
fn a_rotation_shows_only_what_changes() {
    let key = |byte| KeyHash::new([byte; 28]);
    let registry = |treasurer| Registry {
        roles: [("finance", treasurer), ("works", 9)]
            .map(|(role, byte)| (role.parse().unwrap(), [key(byte)].into()))
            .into(),
        committee: Committee { keys: [key(8)].into(), threshold: 1 },
        appointments: Digest::of(b""),
    };
    let mut sheet = Sheet::new(Language::EN.into());
    governance::registry(&mut sheet, [&registry(1), &registry(2)], &[], None);
    let [out, new] = [key(1), key(2)].map(|key| format!("{} ({key})", code(key).english()));
    let text = sheet.finish();
    assert!(text.contains(&format!("\n\nRole finance\n  OUT: {out}\n  IN: {new}\n\n")), "{text}");
    assert!(!text.contains("works"));
}
