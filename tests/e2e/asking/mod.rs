//! Questions in officials' own words, and the query that answers them.

mod briefings;
mod province;
mod random;
pub mod recorded;

use std::fs;

use calamine::{Data, Reader};

use crate::{
    auditor::{CUIL, amended_work, assert_only_read},
    site::{CLOSED, OPEN, Site, json, squeezed},
};

#[test]
fn a_question_is_answered_exactly_by_role_and_the_next_one_builds_on_it() {
    let site = Site::without_systems();
    let id = amended_work(&site, "Vereda norte");
    let ask = |role: &str, question: &str, expected: &[&str]| {
        let said = site.say(role, question);
        expected.iter().for_each(|part| said.without_draft(part));
        said.text
    };
    let auditor = |question: &str, expected: &[&str]| ask("auditor", question, expected);
    auditor(
        "¿Cuánto le pagamos a Ana Ficticia en marzo de 2023?",
        &[
            "I took it as: Payments; Contractor = Ana Ficticia; from 2023-03-01 to 2023-03-31",
            "Paid, in all ARS 400,000.00",
        ],
    );
    auditor(
        "y en febrero?",
        &["Ana Ficticia; from 2023-02-01 to 2023-02-28", "Payments found: 0."],
    );
    auditor("¿Cuánto falta certificar de la vereda?", &["Left to certify ARS 9,500,000.00"]);
    auditor("mandame el PDF del certificado 1 de la vereda", &["Documents of step 7: 1."]);
    auditor("¿La factura 1-777 ya se pagó?", &["Payments found: 1.", &id]);
    auditor("¿cuánto pagamos con fondos del BID?", &["\"fondos, BID\" stands for"]);
    auditor("¿Qué certificados están vencidos?", &["Owed, in all ARS 550,000.00"]);

    let questions = include_str!("questions.txt").lines().filter_map(|it| it.split_once(" => "));
    let misread = questions.filter_map(|(question, expected)| {
        let said = squeezed(&auditor(question, &[]));
        (!said.contains(expected)).then(|| format!("{question} => {said:.300}"))
    });
    assert_eq!(Vec::from_iter(misread), [""; 0]);

    // The treasury does not sign awards, so it learns nothing of a contractor who is a person.
    let ranking = "ranking de contratistas por monto adjudicado";
    assert!(!ask("finance", ranking, &["withheld", "ARS 6,000,000.00"]).contains("Ana"));
    ask("finance", "¿qué obras tiene Ana?", &["\"Ana\" stands for"]);
    assert!(!ask("finance", &format!("obras del CUIT {CUIL}"), &["withheld"]).contains(&id));

    auditor(ranking, &["Ana Ficticia", "Contracted, in all ARS 942,450,000.00"]);
    let folder = site.path("..").display().to_string();
    let chat = ["chat", "--json", "--lang", "en", "--as", "auditor", "--save-in", &folder, "--say"];
    json(&site.run(&[&chat[..], &["contractors by amount awarded"]].concat()));
    let reply = json(&site.run(&[&chat[..], &["send it to me in Excel"]].concat()));
    let file = fs::read(reply["files"][0].as_str().unwrap()).unwrap();
    let mut workbook = calamine::Xlsx::new(std::io::Cursor::new(file)).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let amounts = [1, 2, 3].map(|row| sheet[(row, 1)].clone());
    assert_eq!(amounts, [936_450_000.0, 6_000_000.0, 942_450_000.0].map(Data::Float));
    assert!(!format!("{sheet:?}").contains("Ana"));
    assert_only_read(&site);

    site.say("executive", &format!("suspend {} because of rain", *OPEN)).drafted();
    ask("works", "Recordale al Ejecutivo que firme", &["I reminded Executive"]);
    site.hears("executive", "reminds you that this waits for your signature");
    ask("works", "¿qué obras están cerradas?", &["Works found: 1.", &CLOSED]);
    assert!(site.run(&["replay"]).status.success());
}
