//! A correction passes the checks of what it corrects, and can mend any fact.

use super::{MILLION, PAY, REVIEW, bill};
use crate::{
    papers::{act, certificate, contract, invoice, order},
    site::{Site, assert_says, json, printed},
};

impl Site {
    #[track_caller]
    fn correct(&self, project: &str, change: &str) {
        self.step(&format!("correct {project} {change} because of a typo"), &[], REVIEW);
    }
}

#[test]
fn a_correction_enters_nothing_that_the_step_itself_would_be_refused_for() {
    let site = Site::without_systems();
    let id = site.owing("A-1");
    let measured = certificate("A-1", 2, "01/04/2026", [2 * MILLION, MILLION / 10, 0]);
    site.step(&format!("certify {id}"), &[measured], &["works"]);
    let net = 19 * MILLION / 10;
    let papers = [invoice("7-1", "A-1", 2, "02/04/2026", net), order(1, "A-1", "10/04/2026", net)];
    site.step(&format!("pay {id}"), &papers, PAY);
    site.step(&format!("pay {id}"), &bill("A-1", "7-2", MILLION, 2, MILLION), PAY);

    for (change, why) in [
        ("certificate 2 amount 200000", "\"Owed\" would be ARS -1,800,000.00"),
        ("certificate 2 amount -200000", "✗ red The amount is above zero"),
        ("step 2 never happened", "✗ red No balance goes below zero"),
        ("step 1 never happened", "another step would no longer fit"),
        ("step 4 amount 5000000", "is for ARS 1,000,000.00"),
        ("step 4 amount -5000000", "✗ red The amount is above zero"),
        ("step 4 right date 2099-01-01", "✗ red The act is not dated after today"),
        ("step 4 order 2023-000001", "Order 2023-000001 is already recorded"),
        ("step 4 invoice 7-1", "✗ red The invoice is not paid twice"),
        ("step 4 right contract Z-9", "The project has no contract Z-9"),
    ] {
        site.say("works", &format!("correct {id} {change} because of a typo")).without_draft(why);
    }

    // A payment that never took place frees its invoice and its order.
    site.correct(&id, "step 4 never happened");
    assert_says(&site.accounts(&id), "Paid ARS 1,900,000.00 Owed ARS 10,000,000.00");
    site.step(&format!("pay {id}"), &bill("A-1", "7-2", MILLION, 2, MILLION), PAY);
    assert!(site.run(&["replay", &id]).status.success());
}

#[test]
fn an_opening_balance_a_contract_number_and_a_currency_can_all_be_mended() {
    let site = Site::without_systems();
    let id = site.owing("A-1");
    site.step(&format!("pay {id}"), &bill("A-1", "7-1", MILLION, 1, MILLION), PAY);

    let said =
        site.say("works", &format!("corregí la {id} paso 1 pagado 7.000.000 porque faltaba"));
    assert_says(&said.text, "Paid ARS 8,000,000.00 (before: ARS 1,000,000.00)");
    let shown = printed(&site.run(&["sign", &id, "--as", "works", "--lang", "en"]));
    for line in ["ARS 7,000,000.00", "Paid so far: ARS 0.00", "before: ARS 9,000,000.00", "faltaba"]
    {
        assert_says(&shown, line);
    }
    site.enter(&said.drafted(), REVIEW);
    site.correct(&id, "step 1 right contract A-7");
    assert_says(&site.accounts(&id), "Contract A-7: running");
    assert_says(&site.accounts(&id), "Paid ARS 8,000,000.00 Owed ARS 2,000,000.00");

    let awarded = [contract("K-1", "02/03/2026", 250_000_000)];
    site.say_with("procurement", &format!("award {id}"), &awarded).without_draft("To go ahead");
    site.step("because it is a second lot", &[], &["procurement", "executive"]);
    let redetermine = format!("record the redetermination of {id}, contract K-1, amount 500");
    site.step(&redetermine, &[act("06/03/2026")], REVIEW);
    let in_dollars = format!("correct {id} step 5 amount USD 2500000 because it is in dollars");
    site.say("works", &in_dollars).without_draft("Correct or cancel that one first");
    site.correct(&id, "step 6 amount 0");
    if site.say("works", &in_dollars).draft.is_null() {
        site.say("works", "because the budget is in pesos").drafted();
    }
    site.enter(&id, REVIEW);
    assert_says(&site.accounts(&id), "Contract K-1: running Contracted USD 2,500,000.00");
    assert_says(&site.say("auditor", "how much is owed?").text, "All contracts in USD");
    json(&site.run(&["export", "xlsx", "--out", "works.xlsx", "--json"]));
    assert!(site.run(&["replay", &id]).status.success());
}
