//! A company is public. A natural person is not, cannot be guessed, and can be erased.

use std::fs;

use govexe_core::Digest;

use super::{IMPORT, MILLION, OPENING, PAY, bill, opening};
use crate::{
    papers::{TAX_ID, act},
    site::{Site, assert_says, json, printed},
};

/// A fictional sole trader.
const NAME: &str = "Anacleto Ficticio Pérez";
const CUIL: &str = "20-99999901-9";

fn personal(papers: [String; 2]) -> [String; 2] {
    papers.map(|paper| paper.replace("Ficticia S.A.", NAME).replace(TAX_ID, CUIL))
}

#[test]
fn a_sole_trader_cannot_be_guessed_and_is_erased_with_every_step_and_sum_standing() {
    let site = Site::without_systems();
    let company = site.packed(&site.owing("A-1"), &["--public"]);
    assert!(company.contains("Ficticia S.A.") && company.contains(TAX_ID));

    let [opening, bill] = [opening("P-1"), bill("P-1", "1-5", MILLION, 1, MILLION)].map(personal);
    let id = site.step(OPENING, &opening, IMPORT);
    site.step(&format!("pay {id}"), &bill, PAY);
    let public = site.packed(&id, &["--public"]);
    let hashes = [&opening[1], &bill[0]].map(|paper| Digest::of(paper.as_bytes()).to_string());
    for secret in ["Anacleto", CUIL, &CUIL.replace('-', ""), &hashes[0], &hashes[1]] {
        assert!(!public.contains(secret), "the public pack has {secret}");
    }

    // Even the very contract is confirmed by an auditor's pack alone.
    fs::write(site.path("../contract.txt"), &opening[1]).unwrap();
    let check = || printed(&site.run(&["verify", "--pack", "pack.zip", "--file", "contract.txt"]));
    assert_says(&check(), "only an auditor's pack can check");
    assert!(site.packed(&id, &[]).contains(NAME));
    assert_says(&check(), &format!("The file is evidence of: {id} step 1"));

    let (steps, balances) = (site.verified(), site.balances());
    site.hears("finance", &format!("{id}, payment: the entry is now final"));
    site.settle();
    let documents = hashes.each_ref().map(|hash| ["--document", hash]).concat();
    for what in [[&documents[..], &["--mentioning", NAME]].concat(), vec!["--mentioning", CUIL]] {
        json(&site.order(&what));
        let order = fs::read_to_string(site.path("../order.json")).unwrap();
        assert!(hashes.iter().all(|hash| !order.contains(hash)), "the order is public");
        json(&site.submit_order(&["committee1", "committee2"]));
    }
    assert_eq!([site.copies_of("Anacleto"), site.copies_of("20-99999901")], [[""; 0], []]);

    assert_eq!(site.verified(), steps);
    let sums = |rows: Vec<super::Row>| {
        Vec::from_iter(rows.iter().map(|it| it["Paid"].clone() + &it["Owed"]))
    };
    assert_eq!(sums(site.balances()), sums(balances));
    // The accounts still know the party, so its invoice is not paid again.
    let again = super::bill("P-1", "1-5", MILLION, 2, MILLION).map(|it| it.replace(TAX_ID, ""));
    site.pay(&id, &again).without_draft("✗ red The invoice is not paid twice");
}

#[test]
fn a_title_with_personal_data_and_a_number_past_its_limit_are_never_drafted() {
    let site = Site::without_systems();
    let link = format!("https://docs.example.org/ex/2026/{}", "aB3x".repeat(800));
    for (request, why) in [
        ("\"Vivienda de Juana Zorrilla DNI 28.456.789\"".to_owned(), "seems to hold personal data"),
        ("\"Vivienda 27-28456789-3\"".to_owned(), "seems to hold personal data"),
        (format!("\"Escuela 12\", file {link}"), "3233 characters, and the limit is 100"),
        (format!("\"Escuela {}\"", "y ".repeat(600)), "is too long"),
    ] {
        site.say_with("executive", &format!("create {request}"), &[act("05/03/2026")])
            .without_draft(why);
    }
    let id =
        site.step("create \"Escuela N° 12 Juana Azurduy\"", &[act("05/03/2026")], &["executive"]);
    site.say("works", &format!("correct {id} step 1 title \"Casa DNI 28456789\" because it is so"))
        .without_draft("seems to hold personal data");
}
