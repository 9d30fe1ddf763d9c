//! Fictional works with all that real ones go through. Expected figures were worked out apart
//! from the code, with Python's `decimal`.

mod lots;
mod papers;
mod periods;
mod stops;

use serde_json::{Value, json};

use self::papers::{policy, site_record};
use crate::{
    papers::{act, contract, order, reception},
    site::{Site, assert_says},
};

const AWARD: &[&str] = &["procurement", "executive"];
const PAY: &[&str] = &["finance", "comptroller"];
const WORKS: &[&str] = &["works"];
const REVIEW: &[&str] = &["works", "comptroller"];

/// Takes a new project as far as its call for bids.
fn called(site: &Site, title: &str) -> String {
    let mandate = format!(
        "create \"{title}\", file EX-2022-00001234- -GER-FICT, budget 150000000, \
         agency Arquitectura, location Crespo, latitude -32.0287, longitude -60.3066, \
         inspecting office Zonal Paraná"
    );
    let id = site.step(&mandate, &[act("03/10/2022")], &["executive"]);
    site.step(&format!("propose the plan of {id}"), &[act("17/10/2022")], WORKS);
    site.step(
        &format!("propose the call for {id}, tender LP-7/22"),
        &[act("01/11/2022")],
        &["procurement"],
    );
    id
}

/// The figures are parted by spaces, in the order in which `accounts` lists them.
fn account(heading: &str, figures: &str) -> String {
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
    let lines =
        names.iter().zip(figures.split(' ')).map(|(name, figure)| format!(" {name} ARS {figure}"));
    format!("{heading}{}", lines.collect::<String>())
}

struct Work<'a> {
    site: &'a Site,
    id: String,
}

impl Work<'_> {
    /// `#` stands for the project.
    #[track_caller]
    fn step(&self, text: &str, papers: &[String], signers: &[&str]) {
        self.site.step(&text.replace('#', &self.id), papers, signers);
    }

    #[track_caller]
    fn refuses(&self, role: &str, text: &str, papers: &[String], expected: &str) {
        self.site.say_with(role, &text.replace('#', &self.id), papers).without_draft(expected);
    }

    #[track_caller]
    fn says(&self, text: &str, expected: &[&str]) -> String {
        let answer = self.site.say("auditor", &text.replace('#', &self.id)).text;
        expected.iter().for_each(|it| assert_says(&answer, it));
        answer
    }

    fn begin(&self) {
        let first = contract("L-1", "15/12/2022", 8_000_000_000) + "Plazo de ejecución: 32 meses\n";
        self.step("award #", &[first, contract("L-2", "15/12/2022", 5_000_000_000)], AWARD);
        for (year, millions) in [(2023, 50), (2024, 45), (2025, 43)] {
            let credit =
                format!("partida 25.17.03, fuente 11, ejercicio {year}, monto {millions} millones");
            self.step(
                &format!("cargá el crédito presupuestario de la #, {credit}"),
                &[act(&format!("02/01/{year}"))],
                &["comptroller"],
            );
        }
        let bond = [policy("555001", "20/12/2022", "31/12/2024", 400_000_000)];
        self.step("cargá la póliza del contrato de la #", &bond, &["procurement"]);
        let advance = ("cargá el anticipo de la #", [order(1, "L-1", "10/01/2023", 900_000_000)]);
        self.refuses("finance", advance.0, &advance.1, "the policies in force cover ARS 0.00");
        self.site.say("finance", "cancel");
        let bond = [policy("555002", "05/01/2023", "31/12/2099", 900_000_000)];
        self.step("record the advance bond of #", &bond, &["finance"]);
        self.step(advance.0, &advance.1, PAY);
        self.step(
            "se firmó el acta de inicio de la #, cargala",
            &[site_record("INICIO", "09/01/2023", "")],
            WORKS,
        );
        let curve = String::from_iter((1..32).map(|month| format!("{}/", 3 * month)));
        self.step(
            &format!("record the plan of work of #, contract L-1, curve {curve}100"),
            &[act("10/01/2023")],
            WORKS,
        );
    }

    fn close(&self) {
        self.says("status #", &["Agency Arquitectura", "days late: its term ended on 2025-11-23"]);
        self.says(
            "which works are late?",
            &["Works found: 1.", "Hospital ficticio", "Due date: 2025-11-23"],
        );
        self.says("which contracts are late?", &["found: 1.", "not recorded for them: 1"]);
        self.refuses("executive", "close #", &[], "2 still to be finally received");
        let both = |which, date| ["L-1", "L-3"].map(|lot| reception(which, lot, date));
        self.step(
            "record the provisional reception of #",
            &both("PROVISORIA", "28/12/2025"),
            WORKS,
        );
        self.step("record the final reception of #", &both("DEFINITIVA", "29/12/2026"), WORKS);
        let releases = [
            order(901, "L-1", "30/12/2026", 255_171_462),
            order(902, "L-3", "30/12/2026", 100_924_838),
        ];
        self.step("release the retention of #", &releases, PAY);
        self.step(
            "devolvé la póliza 555001 de la #, contrato L-1",
            &[act("30/12/2026")],
            &["works", "finance"],
        );
        self.refuses("executive", "close #", &[act("31/12/2026")], "No balance is left");
        self.step(
            "because the terminated contract is in court",
            &[],
            &["executive", "comptroller"],
        );
    }
}

#[test]
fn a_three_year_work_ends_with_the_right_accounts() {
    let site = Site::without_systems();
    let before = site.verified();
    let work = Work { site: &site, id: called(&site, "Hospital ficticio de tres lotes") };
    work.begin();
    for period in 1..=18 {
        work.before(period);
        work.pay(period, work.certify(period));
    }
    work.close();

    let now = work.says(
        "accounts of #",
        &[
            &account(
                "L-1: finally received on 2026-12-29, extended by 45 days",
                "80,000,000.00 6,000,000.00 5,034,292.23 91,034,292.23 91,128,556.94 0.00 0.00 0.00 200,000.00",
            ),
            "Late interest paid ARS 354,264.71 Debit notes ARS 40,000.00 Credit notes ARS 100,000.00 \
             Taxes withheld ARS 3,475,015.98 Income tax withheld ARS 1,544,451.54 \
             Turnover tax withheld ARS 1,930,564.44 Fines imposed ARS 200,000.00 \
             Retention released ARS 4,551,714.62 Policy 555002 ARS 9,000,000.00",
            "Late interest on certificate 7 ARS 354,264.71",
            "Certificate 14 is assigned to BANCO FICTICIO S.A.",
            &account(
                "L-2: terminated on 2024-06-10",
                "50,000,000.00 0.00 0.00 24,049,324.68 20,986,445.45 1,860,412.99 1,202,466.24 0.00 0.00",
            ),
            &account(
                "L-3: finally received on 2026-12-29",
                "20,000,000.00 0.00 184,967.55 20,184,967.55 20,184,967.55 0.00 0.00 0.00 0.00",
            ),
            "Fiscal year 2025 Certified ARS 43,054,844.18",
            "ended 35 days after its term, which ran to 2025-11-23; \
             61.5% done on 2024-12-28, behind the plan's 68.9%",
        ],
    );
    assert!(!now.contains("555001"), "{now}");
    let then = work.says(
        "cuentas de la # al 31/12/2023",
        &[
            &account(
                "L-1: running",
                "80,000,000.00 6,000,000.00 2,500,000.00 30,028,772.73 34,467,334.09 0.00 1,501,438.64 6,000,000.00 0.00",
            ),
            "Income tax withheld ARS 509,346.68 Turnover tax withheld ARS 636,683.34",
            &account("L-2: running", "50,000,000.00 0.00 0.00 18,028,772.73 17,127,334.09 0.00 901,438.64 0.00 0.00"),
            "within its term, which ends on 2025-09-09",
        ],
    );
    assert!(!then.contains("L-3"), "{then}");
    // The payment that bounced counts once.
    work.says(
        "¿cuánto pagamos en 2023 en la #?",
        &["Paid, in all ARS 51,594,668.18", "Payments found: 13."],
    );
    work.says(
        "¿qué certificados están vencidos en la #?",
        &["Owed, in all ARS 1,860,412.99", "Certificate no.: 8", "2024-06-19"],
    );
    let listed = work.says("history #", &[]).matches("entered on").count() as u64;
    assert!(listed > 70 && listed == site.verified() - before);
    assert!(site.run(&["replay", &work.id]).status.success());

    let row = site.balances().into_iter().find(|it| it["Contract"] == "L-1").unwrap();
    let cells = ["Income tax withheld", "Term ends on", "Days late", "Physical progress (%)"];
    assert_eq!(cells.map(|it| &row[it]), ["1544451.54", "2025-11-23", "35", "61.5"]);
    assert!(site.run(&["export", "oc4ids", &work.id, "--out", "work.json"]).status.success());
    let package: Value =
        serde_json::from_slice(&std::fs::read(site.path("../work.json")).unwrap()).unwrap();
    let project = &package["projects"][0];
    assert_eq!(project["locations"][0]["geometry"]["coordinates"], json!([-60.3066, -32.0287]));
    assert_eq!(project["publicAuthority"]["name"], "Arquitectura");
    assert_eq!(project["implementationPeriod"]["startDate"], "2023-01-09T00:00:00-03:00");
    let progress = ["metrics", "forecasts"].map(|it| &project[it][0]["observations"][0]["measure"]);
    assert_eq!(progress, [61.5, 68.9]);
}
