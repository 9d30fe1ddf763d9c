//! Random steps, corrections, repeats and races on two replicas, against a ledger kept apart.
//!
//! `FAULT_SEED` chooses the run, and `MONEY_ROUNDS` its length.

use std::{fs, thread};

use govexe_core::{Amount, ProjectId};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};

use super::{
    IMPORT, MILLION, OPENING, PAY, REVIEW, bill,
    ledger::{INVOICE_TOTAL, Ledger, Move},
    opening, rows,
};
use crate::{
    faults::{
        clerk::{Clerk, Step},
        fleet::Fleet,
        reckoning::come_to_rest,
        seed, setting,
    },
    papers::{act, certificate},
    site::{Site, govexe, json},
};

const CONTRACTS: [&str; 3] = ["A-1", "B-1", "C-1"];
const BALANCES: [&str; 5] = ["Redetermined", "Certified", "Paid", "Owed", "Retained"];

/// Numbers come from small sets, so that repeats are common.
fn draw(random: &mut StdRng, ledger: &Ledger, work: usize, invoice: i64) -> Move {
    let is_correctable =
        |it: &usize| matches!(ledger.0[work][*it], Move::Pay { .. } | Move::Redetermine { .. });
    let corrected = (0..ledger.0[work].len()).filter(is_correctable).choose(random);
    let amount = random.random_range(1..=INVOICE_TOTAL);
    match (random.random_range(0..10), corrected) {
        (0, _) => Move::Certify {
            number: ledger.last_certificate(work) + random.random_range(0..2),
            gross: amount,
        },
        (1 | 2, _) => Move::Redetermine { act: random.random_range(1..=2), amount },
        (3..=5, Some(step)) => {
            Move::Correct { step, amount: random.random_range(0..=INVOICE_TOTAL + 1) }
        }
        _ => Move::Pay { order: random.random_range(1..=12), invoice, amount },
    }
}

/// As an official would ask for it, with the invoice's number padded or not.
fn request(work: usize, wish: Move, is_padded: bool) -> Step {
    let contract = CONTRACTS[work];
    let (kind, text, documents, signers) = match wish {
        Move::Certify { number, gross } => {
            let sums = [gross * MILLION, gross * MILLION / 20, 0];
            let paper = certificate(contract, number, "01/04/2026", sums);
            ("certificate", "certify ID".into(), vec![paper], &["works"][..])
        }
        Move::Redetermine { act: day, amount } => {
            let text = format!("record the redetermination of ID, amount {amount}000000");
            ("redetermination", text, vec![act(&format!("1{day}/03/2026"))], REVIEW)
        }
        Move::Pay { order, invoice, amount } => {
            let number =
                if is_padded { format!("00002-{invoice:08}") } else { format!("2-{invoice}") };
            let papers = bill(contract, &number, INVOICE_TOTAL * MILLION, order, amount * MILLION);
            ("payment", format!("pay ID, invoice {number}"), papers.into(), PAY)
        }
        Move::Correct { step, amount } => {
            let (step, amount) = (step + 2, amount * 1_000_000);
            let text = format!("correct ID step {step} amount {amount} because of a typo");
            ("correction", text, vec![], REVIEW)
        }
    };
    Step { kind, text, documents, signers }
}

#[track_caller]
fn assert_balances(fleet: &Fleet, member: usize, ledger: &Ledger) {
    let (home, file) = (fleet.members[member].home.root(), fleet.home.path("balances.csv"));
    let _ = fs::remove_file(&file);
    let mut export = govexe(&["export", "csv", "--blockfrost", &fleet.chain.blockfrost]);
    export.args(["--lang", "en", "--json", "--out"]);
    json(&export.arg(&file).arg("--data").arg(home).output().unwrap());
    let rows = rows(&file);
    for (work, contract) in CONTRACTS.iter().enumerate() {
        let row = rows.iter().find(|row| row["Contract"] == *contract).unwrap();
        let expected = ledger.balances(work).map(|cents| Amount::from_cents(cents).to_string());
        assert_eq!(BALANCES.map(|name| row[name].clone()), expected, "{contract} of {ledger:?}");
    }
}

#[test]
fn nothing_counts_twice_and_nothing_lawful_is_refused_whatever_comes_and_in_whatever_order() {
    let fleet = Fleet::start(Site::stopped(), 2, 4, "");
    let (mut random, mut clerk) = (StdRng::seed_from_u64(seed()), Clerk::new(&fleet, seed()));
    let projects: [ProjectId; 3] = CONTRACTS.map(|contract| {
        let (text, documents) = (OPENING.to_owned(), opening(contract).into());
        clerk.enter(&Step { kind: "import", text, documents, signers: IMPORT }, None).project
    });
    let (mut ledger, mut refused, mut raced) = (Ledger::default(), 0, 0);

    let rounds = setting("MONEY_ROUNDS", 24);
    for round in 0..rounds {
        // Two works ask at once, and any payments among them are of one invoice.
        let (invoice, resting) = (random.random_range(1..=8), random.random_range(0..3));
        let works = [(resting + 1) % 3, (resting + 2) % 3];
        let wishes = works.map(|work| (work, draw(&mut random, &ledger, work, invoice)));
        let answers = thread::scope(|scope| {
            let asking = wishes.map(|(work, wish)| {
                let (step, project) = (request(work, wish, random.random()), &projects[work]);
                let mut clerk = Clerk::new(&fleet, random.random());
                scope.spawn(move || clerk.ask(&step, Some(project), Some("because it is so")))
            });
            asking.map(|it| it.join().unwrap())
        });

        let both = wishes.iter().fold(ledger.clone(), |it, (work, wish)| it.with(*work, *wish));
        let story = format!("round {round}: {wishes:?} after {ledger:?}");
        for (own, (work, wish)) in wishes.into_iter().enumerate() {
            let alone = ledger.with(work, wish);
            let is_new = alone.balances(work) != ledger.balances(work)
                || !matches!(wish, Move::Correct { .. });
            let fits_beside = answers[1 - own].is_err() || both.is_lawful();
            let is_due = is_new && alone.is_lawful() && fits_beside;
            let answer = answers[own].as_ref().err();
            assert_eq!(answer.is_none(), is_due, "{wish:?} in {story}: {answer:?}");
            refused += usize::from(!is_due);
            raced += usize::from(alone.is_lawful() && !fits_beside);
        }
        for ((work, wish), answer) in wishes.into_iter().zip(answers) {
            let Ok(draft) = answer else { continue };
            if random.random_ratio(1, 8) {
                clerk.tell(
                    draft.signers[0],
                    &format!("refuse {} because it can wait", draft.project),
                );
            } else {
                clerk.land(&draft);
                ledger = ledger.with(work, wish);
            }
        }
        let answer = clerk.tell("auditor", "how much is owed?");
        assert!(
            answer.contains("All contracts in ARS") && !answer.contains("left out"),
            "{answer}"
        );
    }
    let entered: usize = ledger.0.iter().map(Vec::len).sum();
    println!("seed {}: {entered} entered, {refused} refused, {raced} of them in a race", seed());
    assert!(entered > 0 && refused > 0);

    come_to_rest(&fleet);
    assert_balances(&fleet, 0, &ledger);
    assert_eq!(fleet.audit("verify")["verified"], fleet.audit("replay")["replayed"]);

    fleet.members.iter().for_each(|member| member.kill());
    let run = |arguments: &[&str]| {
        let mut command = govexe(arguments);
        command.arg("--json").arg("--data").arg(fleet.members[1].home.root());
        json(&command.current_dir(fleet.home.root()).output().unwrap())
    };
    run(&["backup", "backup"]);
    fleet.until("the replicas to be gone", || fleet.present().is_empty().then_some(()));
    run(&["restore", "backup", "--replace"]);
    fleet.await_all();
    assert_balances(&fleet, 1, &ledger);
}
