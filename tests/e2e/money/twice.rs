//! An invoice, an act and a contract each count once, however they come a second time.

use std::{fs, process::Stdio};

use super::{IMPORT, MILLION, OPENING, PAY, REVIEW, bill, opening};
use crate::{
    papers::{TAX_ID, act, act_saying, contract},
    site::{Site, assert_says, json},
};

const VOID: &[&str] = &["executive", "comptroller"];

#[test]
fn one_invoice_proposed_in_two_works_at_one_moment_is_drafted_once() {
    let site = Site::without_systems();
    let works = ["A-1", "B-1"].map(|contract| (site.owing(contract), contract));
    for round in 1..=4 {
        let proposing = works.each_ref().map(|(project, contract)| {
            let text = format!("pay {project}");
            let mut chat = site.command(&["chat", "--json", "--as", "finance", "--say", &text]);
            chat.args(["--thread", &format!("{contract}-{round}")]);
            let papers = bill(contract, &format!("00003-{round:08}"), MILLION, round, MILLION);
            for (index, paper) in papers.iter().enumerate() {
                let path = site.path(&format!("../{contract}-{index}"));
                fs::write(&path, paper).unwrap();
                chat.arg("--attach").arg(path);
            }
            chat.stdout(Stdio::piped()).spawn().unwrap()
        });
        let drafts = proposing.map(|it| json(&it.wait_with_output().unwrap())["draft"].clone());
        let drafted = Vec::from_iter(drafts.iter().filter_map(|it| it["project"].as_str()));
        assert_eq!(drafted.len(), 1);
        site.enter(drafted[0], PAY);
    }
}

#[test]
fn an_invoice_is_paid_up_to_its_total_however_it_is_typed_and_whoever_it_names() {
    let site = Site::without_systems();
    let [one, other] = ["A-1", "B-1"].map(|contract| site.owing(contract));
    let nameless = bill("A-1", "00002-00000200", MILLION, 1, MILLION)
        .map(|paper| paper.replace(&format!("CUIT del proveedor: {TAX_ID}\n"), ""));
    site.pay(&one, &nameless).without_draft("To go ahead anyway");
    site.step("because the CUIT is in the letterhead", &[], PAY);
    site.pay(&other, &bill("B-1", "00002-00000200", MILLION, 2, MILLION))
        .without_draft("of which ARS 1,000,000.00 is already paid");

    // A draft holds its invoice until it is sent back.
    let [here, there] = ["A-1", "B-1"].map(|it| bill(it, "00002-00000123", MILLION, 3, MILLION));
    site.pay(&other, &there).drafted();
    site.pay(&one, &here).without_draft(&format!("{other} / B-1"));
    site.say("finance", &format!("refuse {other} because it is of another work"));
    site.enter(&site.pay(&one, &here).drafted(), PAY);

    for (typed, verdict) in [
        ("2-123", "✗ red The invoice is not paid twice"),
        ("0000200000123", "may be one that is already recorded"),
        ("123", "may be one that is already recorded"),
    ] {
        let papers = bill("A-1", typed, MILLION, 4, MILLION);
        site.say_with("finance", &format!("pay {one}, invoice {typed}"), &papers)
            .without_draft(verdict);
        site.say("finance", "cancel");
    }
    assert_says(&site.accounts(&one), "Paid ARS 2,000,000.00");
}

#[test]
fn an_act_counts_once_for_each_kind_and_contract() {
    let site = Site::without_systems();
    let [one, other] = ["A-1", "B-1"].map(|contract| site.owing(contract));
    let resolution = [act_saying("06/03/2026", "Apruébase lo actuado.")];
    for (kind, signers) in [
        ("redetermination of ID, amount 30000000", REVIEW),
        ("amendment of ID, amount 2000000", &["works", "executive"]),
        ("extension of ID, 30 days", &["works"]),
    ] {
        let record = |project: &str| format!("record the {}", kind.replace("ID", project));
        site.step(&record(&one), &resolution, signers);
        // Another copy of it is another file.
        let copy = [format!("{}\nES COPIA\n", resolution[0])];
        for paper in [&resolution, &copy] {
            site.say_with("works", &record(&one), paper)
                .without_draft(&format!("is already recorded: {one} step"));
        }
        site.step(&record(&other), &resolution, signers);
    }
    for project in [one, other] {
        let expected = "extended by 30 days Contracted ARS 100,000,000.00 \
                        Amended ARS 2,000,000.00 Redetermined ARS 30,000,000.00";
        assert_says(&site.accounts(&project), expected);
    }
}

#[test]
fn a_contract_belongs_to_one_work_and_a_work_entered_twice_leaves_the_totals() {
    let site = Site::without_systems();
    let owed = || site.say("auditor", "how much is owed?").text;
    let first = site.owing("A-1");
    site.say_with("comptroller", OPENING, &opening("a-01"))
        .without_draft(&format!("already belongs to a work: {first} step 1"));

    let twin = |number: &str| {
        let papers = [act("05/03/2026"), contract(number, "02/03/2026", 100 * MILLION)];
        site.say_with("comptroller", OPENING, &papers)
            .without_draft("Go ahead only if it is another");
        site.step("because it looks like another", &[], IMPORT)
    };
    let live = twin("A-1/26");
    assert_says(&owed(), "Owed ARS 20,000,000.00");
    site.step(&format!("strike off {live} because it was entered twice"), &[], VOID);
    assert_says(&owed(), "Owed ARS 10,000,000.00");

    // Its contract is free again. Once a work has ended, another records that it is struck off.
    let ended = twin("A-1/26");
    site.say_with("executive", &format!("annul {ended}"), &[act("06/03/2026")])
        .without_draft("A work that was entered by mistake is struck off instead");
    site.step("because nobody read the warning", &[], VOID);
    assert_says(&owed(), "Owed ARS 20,000,000.00");
    let strike_off = format!("strike off {ended} because it was entered twice");
    site.say("executive", &strike_off).without_draft("has ended and takes no more steps");
    assert_eq!(site.step(&first, &[], VOID), first);
    assert_says(&owed(), "Owed ARS 10,000,000.00");
    site.say("executive", &strike_off).without_draft(&format!("A step of {first} took it out"));

    assert_eq!(site.balances().len(), 2);
    assert!(site.run(&["replay"]).status.success());
}
