//! Fictional works with all that real ones go through. Expected figures were worked out apart
//! from the code, with Python's `decimal`.

use crate::{
    papers::{TAX_ID, act, act_saying, certificate, contract, invoice, order, pesos, reception},
    site::{OPEN, Site, assert_says},
};

const AWARD: &[&str] = &["procurement", "executive"];
const PAY: &[&str] = &["finance", "comptroller"];
const WORKS: &[&str] = &["works"];
const REVIEW: &[&str] = &["works", "comptroller"];

/// Takes a new project as far as its call for bids.
fn called(site: &Site, title: &str) -> String {
    let mandate = format!("create \"{title}\", file EX-2022-00001234- -GER-FICT, budget 150000000");
    let id = site.step(&mandate, &[act("03/10/2022")], &["executive"]);
    site.step(&format!("propose the plan of {id}"), &[act("17/10/2022")], WORKS);
    site.step(
        &format!("propose the call for {id}, tender LP-7/22"),
        &[act("01/11/2022")],
        &["procurement"],
    );
    id
}

/// The figures in the order in which `accounts` lists them.
fn account(heading: &str, figures: [&str; 9]) -> String {
    let names = [
        "Contracted",
        "Amended",
        "Redetermined",
        "Certified",
        "Paid",
        "Owed",
        "Retained",
        "Advance outstanding",
        "Fines and deductions",
    ];
    let lines = names.iter().zip(figures).map(|(name, figure)| format!(" {name} ARS {figure}"));
    format!("{heading}{}", lines.collect::<String>())
}

#[test]
fn a_three_year_work_ends_with_the_right_accounts() {
    let site = Site::without_systems();
    let before = site.verified();
    let id = called(&site, "Hospital ficticio de tres lotes");
    let lots = [
        contract("L-1", "15/12/2022", 8_000_000_000),
        contract("L-2", "15/12/2022", 5_000_000_000),
    ];
    site.step(&format!("award {id}"), &lots, AWARD);
    site.step(
        &format!("cargá el anticipo de la {id}"),
        &[order(1, "L-1", "10/01/2023", 900_000_000)],
        PAY,
    );
    let change = |kind: &str, contract: &str, date: &str, cents, signers| {
        let article = format!("Apruébase lo actuado por la suma de {}.", pesos(cents));
        site.step(
            &format!("record the {kind} of {id}, contract {contract}"),
            &[act_saying(date, &article)],
            signers,
        );
    };

    for period in 1..=18 {
        let on = |day| {
            format!("{day}/{:02}/{}", (2 * period - 1) % 12 + 1, 2023 + (2 * period - 1) / 12)
        };
        match period {
            3 => change("redetermination", "L-1", &on(10), 100_000_000, REVIEW),
            4 => change("amendment", "L-1", &on(10), 600_000_000, &["works", "executive"]),
            6 => change("redetermination", "L-1", &on(10), 150_000_000, REVIEW),
            7 => drop(site.step(
                &format!("propose a second call for {id}, tender LP-2/24"),
                &[act(&on(10))],
                &["procurement"],
            )),
            9 => {
                site.step(
                    &format!("terminate {id}, contract L-2"),
                    &[act(&on(10))],
                    &["works", "executive"],
                );
                site.step(
                    &format!("award {id}"),
                    &[contract("L-3", &on(11), 2_000_000_000)],
                    AWARD,
                );
            }
            10 => {
                site.step(&format!("suspend {id}"), &[act(&on(10))], &["executive"]);
                site.step(&format!("resume {id}"), &[act(&on(15))], &["executive"]);
                site.step(
                    &format!("dales 45 días más de plazo a la {id}, contrato L-1"),
                    &[act(&on(16))],
                    WORKS,
                );
            }
            12 => {
                change("redetermination", "L-1", &on(10), 173_429_223, REVIEW);
                change("redetermination", "L-3", &on(10), 18_496_755, REVIEW);
            }
            _ => {}
        }
        let running = [
            ("L-1", 1..=18, 500_000_000, 50_000_000),
            ("L-2", 1..=8, 300_000_000, 0),
            ("L-3", 9..=18, 200_000_000, 0),
        ];
        let (mut certificates, mut payments) = (vec![], vec![]);
        for (series, (lot, periods, base, recovery)) in
            (1..).zip(running).filter(|(_, it)| it.1.contains(&period))
        {
            let (number, gross) = (period - periods.start() + 1, base + 137_013 * period);
            let retention = (gross * 5 + 50) / 100;
            let slip = if (lot, period) == ("L-2", 3) { 10 } else { 1 };
            certificates.push(certificate(
                lot,
                number,
                &on(20),
                [gross * slip, retention * slip, recovery],
            ));
            let net = gross - retention - recovery;
            let paid = if (lot, period) == ("L-2", 8) { 100_000_000 } else { net };
            payments.push(invoice(&format!("{series:05}-{number:08}"), lot, number, &on(21), net));
            payments.push(order(series * 100 + period, lot, &on(25), paid));
        }
        site.step(&format!("certify {id}"), &certificates, WORKS);
        if period == 3 {
            let right = "certificado 3, contrato L-2, era 3.004.110,39, fondo de reparo 150.205,52";
            site.step(
                &format!("me equivoqué en la {id}: {right} porque sobraba un cero"),
                &[],
                REVIEW,
            );
        }
        site.step(&format!("pay {id}"), &payments, PAY);
    }

    site.say("executive", &format!("close {id}")).without_draft("2 still to be finally received");
    let both = |which, date| ["L-1", "L-3"].map(|lot| reception(which, lot, date));
    site.step(
        &format!("record the provisional reception of {id}"),
        &both("PROVISORIA", "28/12/2025"),
        WORKS,
    );
    site.step(
        &format!("record the final reception of {id}"),
        &both("DEFINITIVA", "29/12/2026"),
        WORKS,
    );
    let releases = [
        order(901, "L-1", "30/12/2026", 451_171_462),
        order(902, "L-3", "30/12/2026", 100_924_838),
    ];
    site.step(&format!("release the retention of {id}"), &releases, PAY);
    site.say_with("executive", &format!("close {id}"), &[act("31/12/2026")])
        .without_draft("No balance is left");
    site.step("because the terminated contract is in court", &[], &["executive", "comptroller"]);

    let now = site.say("auditor", &format!("accounts of {id}")).text;
    let nil = "0.00";
    assert_says(
        &now,
        &account(
            "L-1: finally received on 2026-12-29, extended by 45 days",
            [
                "80,000,000.00",
                "6,000,000.00",
                "4,234,292.23",
                "90,234,292.23",
                "90,234,292.23",
                nil,
                nil,
                nil,
                nil,
            ],
        ),
    );
    assert_says(
        &now,
        &account(
            "L-2: terminated on 2024-06-10",
            [
                "50,000,000.00",
                nil,
                nil,
                "24,049,324.68",
                "20,986,445.45",
                "1,860,412.99",
                "1,202,466.24",
                nil,
                nil,
            ],
        ),
    );
    assert_says(
        &now,
        &account(
            "L-3: finally received on 2026-12-29",
            [
                "20,000,000.00",
                nil,
                "184,967.55",
                "20,184,967.55",
                "20,184,967.55",
                nil,
                nil,
                nil,
                nil,
            ],
        ),
    );
    let then = site.say("auditor", &format!("cuentas de la {id} al 31/12/2023")).text;
    assert_says(
        &then,
        &account(
            "L-1: running",
            [
                "80,000,000.00",
                "6,000,000.00",
                "2,500,000.00",
                "30,028,772.73",
                "34,527,334.09",
                nil,
                "1,501,438.64",
                "6,000,000.00",
                nil,
            ],
        ),
    );
    assert_says(
        &then,
        &account(
            "L-2: running",
            [
                "50,000,000.00",
                nil,
                nil,
                "18,028,772.73",
                "17,127,334.09",
                nil,
                "901,438.64",
                nil,
                nil,
            ],
        ),
    );
    assert!(!then.contains("L-3"), "{then}");
    let history = site.say("auditor", &format!("history {id}")).text;
    let listed = history.matches("entered on").count() as u64;
    assert!(listed > 30 && listed == site.verified() - before, "{history}");
    assert!(site.run(&["replay", &id]).status.success());
}

#[test]
fn fourteen_contracts_need_one_signing_a_month_and_nothing_is_paid_twice() {
    let mut site = Site::without_systems();
    let id = called(&site, "Ruta ficticia 20");
    let lots: Vec<_> = (1..=14).map(|lot| format!("R-{lot}")).collect();
    site.step(
        &format!("award {id}"),
        &lots.iter().map(|it| contract(it, "15/12/2022", 1_000_000)).collect::<Vec<_>>(),
        AWARD,
    );
    let month: Vec<_> =
        lots.iter().map(|it| certificate(it, 1, "20/02/2023", [100_000, 5_000, 0])).collect();
    let before = site.verified();
    site.step(&format!("certify {id}"), &month, WORKS);
    assert_eq!(site.verified(), before + 1);
    assert_says(&site.say("works", &format!("status {id}")).text, "Certified ARS 14,000.00");

    let pay = |lot, number: &str, invoiced, serial, paid| {
        let papers = [
            invoice(number, lot, 1, "21/02/2023", invoiced),
            order(serial, lot, "25/02/2023", paid),
        ];
        site.say_with("finance", &format!("pay {id}"), &papers)
    };
    site.say_with("works", &format!("certify {id}"), &month[..1])
        .without_draft("Certificate 1 is already recorded");
    pay("R-1", "00001-00000001", 95_001, 1, 95_001)
        .without_draft("✗ red No more is paid than was certified");
    pay("R-99", "00001-00000001", 100, 1, 100).without_draft("The project has no contract R-99");
    site.enter(&pay("R-1", "00001-00000001", 40_000, 1, 30_000).drafted(), PAY);
    pay("R-1", "00001-00000001", 40_000, 1, 10_000)
        .without_draft("Order 2023-000001 is already recorded");
    pay("R-1", "0001-00000001", 90_000, 2, 30_000)
        .without_draft("✗ red The invoice is not paid twice");
    pay("R-2", "00001-00000001", 40_000, 2, 10_000)
        .without_draft(&format!("already paid under {id} / R-1"));
    site.enter(&pay("R-1", "00001-00000001", 40_000, 2, 10_000).drafted(), PAY);

    let (open, elsewhere) = (&*OPEN, "O-1");
    site.step(&format!("award {open}"), &[contract(elsewhere, "08/06/2026", 1_000_000)], AWARD);
    site.step(
        &format!("certify {open}"),
        &[certificate(elsewhere, 1, "08/07/2026", [100_000, 5_000, 0])],
        WORKS,
    );
    let papers = [
        invoice("00001-00000002", elsewhere, 1, "09/07/2026", 100),
        order(3, elsewhere, "10/07/2026", 100),
    ];
    site.say_with("finance", &format!("pay {open}"), &papers).drafted();
    pay("R-2", "00001-00000002", 100, 4, 100)
        .without_draft(&format!("already paid under {open} / O-1"));

    for words in
        ["ruta 20", "FICTICIA", "EX-2022-00001234-GER-FICT", &TAX_ID.replace('-', ""), "lp-7/22"]
    {
        assert_says(
            &site.say("auditor", &format!("buscá {words}")).text,
            &format!("{id} Ruta ficticia 20"),
        );
    }
    assert_says(&site.say("auditor", "buscá ruta 2").text, "I found no project");

    let received = [reception("PROVISORIA", "R-3", "01/03/2023")];
    site.say_with("works", &format!("record the provisional reception of {id}"), &received)
        .without_draft("is certified");
    site.step("because the rest was dropped", &[], WORKS);
    site.step(&format!("suspend {id}"), &[act("01/04/2023")], &["executive"]);
    for _ in 0..2 {
        site.stop();
        site.start();
    }
    site.hears(
        "finance",
        "Certificate 1 of contract R-1 fell due on 2023-04-21, and ARS 550.00 is owed",
    );
    site.hears("works", "The warranty of contract R-3 ends on 2024-02-29");
    site.hears("works", "suspended since 2023-04-01");
    assert_eq!(
        site.sql("SELECT FROM posts WHERE recipient = 'works' AND card LIKE '%suspended since%'"),
        1
    );
}

#[test]
fn a_work_under_way_is_imported_with_its_balance_and_can_be_tendered_again() {
    let site = Site::without_systems();
    let opening =
        "contrato V-1, monto 1000, certificado 19, acumulado 600, pagado 500, retenido 30";
    let request = format!("importá \"Escuela ficticia\" a pago, {opening}");
    site.say_with("comptroller", &request, &[act("05/03/2026")])
        .without_draft("Advance outstanding");
    let id = site.step(
        "anticipo pendiente 0",
        &[],
        &["comptroller", "executive", "procurement", "works"],
    );
    assert_says(
        &site.say("works", &format!("status {id}")).text,
        "Paid ARS 500.00 Owed ARS 70.00 Retained ARS 30.00",
    );

    let call = (format!("retender {id}, tender LP-9/26"), [act("10/04/2026")]);
    site.say_with("procurement", &call.0, &call.1).without_draft("Record the termination first");
    site.step(&format!("terminate {id}"), &[act("01/04/2026")], &["works", "executive"]);
    site.step(&call.0, &call.1, AWARD);
    assert_says(&site.say("works", &format!("status {id}")).text, "Procurement, active");
}

#[test]
fn a_system_that_is_down_is_unknown_and_never_not_found() {
    let (site, open) = (Site::running(), &*OPEN);
    std::fs::remove_dir_all(site.path("sources/fictional-contratar")).unwrap();
    let said = site.say_with(
        "procurement",
        &format!("award {open}"),
        &[contract("E-1", "08/06/2026", 100)],
    );
    said.without_draft(
        "? unknown The tender is in the procurement system I could not consult contratar-demo",
    );
    site.step("because the portal is down and the contract is attached", &[], AWARD);
    assert_says(
        &site.say("auditor", &format!("history {open}")).text,
        "despite a warning, because the portal is down",
    );
}
