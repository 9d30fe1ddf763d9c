//! The Watcher's flags reach the auditor once, and hold nothing up.

use std::fs;

use serde_json::{Value, json};

use crate::{
    documents::{SIGNED, project_file},
    flags::{lines, process},
    gate::rig::AWARD,
    papers::{TAX_ID, act_saying, certificate, contract, invoice, order, pesos},
    site::{OPEN, Site, assert_says, json},
};

const PAY: &[&str] = &["finance", "comptroller"];

/// Sets some figures of the tables from the start of 2020.
fn set_figures(site: &Site, figures: &[(&str, i32)]) {
    let row =
        |(name, value): &(&str, i32)| format!("[[{name}]]\nfrom = 2020-01-01\nvalue = {value}\n");
    site.edit("config/tables.toml", |text| {
        text.to_owned() + &figures.iter().map(row).collect::<String>()
    });
}

/// The flags on drafts that the auditor has not yet read. The others depend on the hour.
fn flags(site: &Site) -> Vec<String> {
    let inbox = json(&site.run(&["chat", "--json", "--lang", "en", "--inbox", "--as", "auditor"]));
    let cards: Vec<String> = serde_json::from_value(inbox["replies"].clone()).unwrap();
    cards.into_iter().filter(|card| card.contains("still a draft")).collect()
}

#[track_caller]
fn assert_flags(site: &Site, expected: &[&str]) {
    let raised = flags(site);
    assert_eq!(raised.len(), expected.len(), "{raised:#?}");
    raised.iter().zip(expected).for_each(|(flag, expected)| assert_says(flag, expected));
}

/// Drafts a step that the Verifier warns about.
fn insist(site: &Site, role: &str, text: &str, documents: &[impl AsRef<[u8]>]) {
    assert!(site.say_with(role, text, documents).draft.is_null());
    site.say(role, "because the work is urgent").drafted();
}

#[test]
fn an_award_is_compared_with_those_of_other_projects() {
    let site = Site::without_systems();
    let first = site.called("Vereda norte", 6_000_000);
    site.step(&format!("award {first}"), &[contract("V-1", "15/12/2022", 600_000_000)], AWARD);
    let second = site.called("Vereda sur", 6_000_000);
    let withdraw = || site.say("procurement", &format!("refuse {second} because of a mistake"));
    let propose = |date, cents| {
        site.say_with("procurement", &format!("award {second}"), &[contract("V-2", date, cents)])
            .drafted();
    };

    // Just outside the days, and then just within the threshold.
    for (date, cents) in [("16/03/2023", 600_000_000), ("15/03/2023", 400_000_000)] {
        propose(date, cents);
        withdraw();
    }
    assert_flags(&site, &[]);
    propose("15/03/2023", 400_000_001);
    let split = format!(
        "{first}, 2022-12-15, ARS 6,000,000.00; {second}, 2023-03-15, ARS 4,000,000.01. None is over \
         the ARS 10,000,000.00 that call for a tender, and together they come to ARS 10,000,000.01."
    );
    assert_flags(&site, &[&split]);
    withdraw();
    propose("15/03/2023", 400_000_001);
    assert_flags(&site, &[]);
    withdraw();

    set_figures(&site, &[("precedent_awards", 2)]);
    insist(
        &site,
        "procurement",
        &format!("award {second}"),
        &[contract("V-2", "15/03/2023", 1_800_000_000)],
    );
    assert_flags(&site, &["The award is 300% of the official budget. In the last 2 awards"]);
    site.enter(&second, AWARD);
    assert!(site.run(&["replay"]).status.success());
}

#[test]
fn an_earlier_award_counts_as_it_has_been_corrected() {
    let site = Site::without_systems();
    let first = site.awarded("V-1");
    let correction = format!("correct {first} step 4 amount 600000 because a zero was added");
    site.step(&correction, &[], &["works", "comptroller"]);
    let second = site.called("Vereda sur", 6_000_000);
    let paper = contract("V-2", "15/12/2022", 600_000_000);
    site.say_with("procurement", &format!("award {second}"), &[paper]).drafted();
    assert_flags(&site, &[]);
}

#[test]
fn steps_under_a_contract_are_compared_with_its_award() {
    let site = Site::without_systems();
    let id = site.called("Escuela ficticia", 100_000_000);
    site.step(&format!("award {id}"), &[contract("E-1", "15/12/2022", 10_000_000_000)], AWARD);
    let amend = |cents| {
        let article = format!("Apruébase lo actuado por la suma de {}.", pesos(cents));
        let (text, act) =
            (format!("record the amendment of {id}"), act_saying("10/02/2023", &article));
        site.say_with("works", &text, &[act]).drafted();
        site.say("works", &format!("refuse {id} because of a mistake"));
    };
    amend(1_799_999_999);
    assert_flags(&site, &[]);
    amend(1_990_000_000);
    assert_flags(
        &site,
        &["come to ARS 19,900,000.00 on ARS 100,000,000.00, just within the cap of 20%"],
    );

    let certified = certificate("E-1", 1, "01/03/2023", [100_000_000, 5_000_000, 0]);
    site.step(&format!("record the certificate of {id}"), &[certified], &["works"]);
    let bill = invoice("0001-00000001", "E-1", 1, "02/03/2023", 95_000_000);
    let papers = [bill.replace(TAX_ID, "30-50000000-3"), order(1, "E-1", "14/12/2022", 95_000_000)];
    insist(&site, "finance", &format!("record the payment of {id}"), &papers);
    assert_flags(
        &site,
        &[
            "A payment of ARS 950,000.00 is dated 2022-12-14, and contract E-1 is dated 2022-12-15.",
            &format!("{TAX_ID} (as awarded)"),
        ],
    );
    site.enter(&id, PAY);
}

#[test]
fn a_tender_is_flagged_by_what_its_system_says_and_a_document_by_its_signature() {
    let mut site = Site::stopped();
    let openings = "procedimiento_numero,cantidad_ofertas_confirmadas\n999-0002-LPU26,1\n";
    fs::write(site.path("sources/fictional-contratar/actas-apertura.csv"), openings).unwrap();
    set_figures(&site, &[("bidding_days", 99)]);
    site.start();
    site.say("procurement", &format!("award {}", *OPEN)).drafted();
    assert_flags(
        &site,
        &["gave at most 98 days to bid, and the least is 99", "999-0002-LPU26 drew one bid"],
    );

    let untrusted = fs::read(project_file(SIGNED).join("signed.pdf")).unwrap();
    insist(&site, "executive", "create \"Puente ficticio\"", &[untrusted]);
    assert_flags(&site, &["unknown root authority"]);
}

#[test]
fn a_signer_is_flagged_for_a_day_off_once_the_step_is_on_chain() {
    let site = Site::running();
    // The demo's own signers may have been flagged today.
    site.sql("DELETE FROM posts");
    set_figures(&site, &[("office_days", 0)]);
    let open = &*OPEN;
    site.step(&format!("suspend {open} because of rain"), &[], &["executive"]);
    let flag = site.hears("auditor", "Red flag: signed outside office hours");
    for expected in [open.as_str(), "Ministra de Obras", "not a working day"] {
        assert_says(&flag, expected);
    }
}

#[test]
fn a_step_goes_through_although_the_watcher_fails() {
    let site = Site::running();
    site.sql("ALTER TABLE budget_shares RENAME ordinal TO broken");
    site.step(&format!("award {}", *OPEN), &[], AWARD);
    assert_says(&site.log(), "watch.precedents");
}

#[test]
fn two_drafts_that_are_out_together_are_a_split_once_the_second_is_on_chain() {
    let site = Site::without_systems();
    let projects = ["Vereda norte", "Vereda sur"].map(|title| site.called(title, 6_000_000));
    for (id, number) in projects.iter().zip(["V-1", "V-2"]) {
        let paper = contract(number, "15/12/2022", 600_000_000);
        site.say_with("procurement", &format!("award {id}"), &[paper]).drafted();
    }
    assert_flags(&site, &[]);
    projects.iter().for_each(|id| site.enter(id, AWARD));
    let flag = site.hears("auditor", "Red flag: split purchase");
    assert_says(&flag, &format!("{} · Vereda sur · award, entry", projects[1]));
}

/// Twenty suppliers who take turns, win half of their bids and have a third of them disqualified.
/// `T0` wins in many classes, `loser` never wins, and `dud` is always disqualified.
fn ordinary_processes() -> impl Iterator<Item = Value> {
    (0..420).map(|n| {
        let [one, other, third] = [0, 1, 2].map(|next| format!("T{}", (n + next) % 20));
        let bids = [
            (&*one, 1_000),
            (&other, 1_100 + n % 20),
            (&third, -1_500),
            ("loser", 2_000),
            ("dud", -3_000),
        ];
        let mut release = process(&n.to_string(), &one, &bids);
        let class = 10 + n / 20 % if n % 20 == 0 { 50 } else { 1 + n % 2 };
        release["awards"][0]["items"] = json!([{ "classification": { "id": class * 1_000 } }]);
        release["buyer"] = json!({ "name": format!("Buyer {}", n % 21) });
        release
    })
}

#[test]
fn each_of_cardinals_indicators_is_raised_once_and_missing_data_raises_none() {
    let mut site = Site::without_systems();
    let id = site.called("Puente ficticio", 60_000_000);
    site.stop();
    site.edit("govexe.toml", |text| {
        format!("{text}\n[adapters.portal]\ntype = 'ocds'\nsource = 'portal.jsonl'\n")
    });
    let publish = |site: &Site, bids: &[(&str, i32)], change: &dyn Fn(&mut Value)| {
        let mut release = process("LP-7/22", "T0", bids);
        release["buyer"] = json!({ "name": "Vialidad" });
        release["tender"] = json!({ "procurementMethod": "open" });
        release["contracts"] = json!([{
            "id": "P-1", "dateSigned": "2022-12-15T15:00:00Z",
            "value": { "amount": 60_000_000, "currency": "ARS" },
        }]);
        release["awards"][0]["suppliers"][0]["name"] = "Ficticia S.A.".into();
        change(&mut release);
        fs::write(site.path("portal.jsonl"), lines(ordinary_processes().chain([release]))).unwrap();
    };
    publish(&site, &[], &|_| {});
    site.start();
    let draft = || {
        if site.say("procurement", &format!("award {id}")).draft.is_null() {
            site.say("procurement", "because the work is urgent").drafted();
        }
    };
    let screen = |bids: &[(&str, i32)], change: &dyn Fn(&mut Value), expected: &[&str]| {
        publish(&site, bids, change);
        draft();
        assert_flags(&site, expected);
        site.say("procurement", &format!("refuse {id} because of a mistake"));
    };
    screen(&[], &|_| {}, &[]);
    screen(
        &[("T0", 1_000), ("dud", -900), ("other", -1_200)],
        &|_| {},
        &[
            "every tenderer but the winner was disqualified. Bids (3): T0, ARS 1,000.00; dud, ARS 900.00, disqualified",
            "(R036)",
            "Vialidad, the buyer in LP-7/22, has disqualified 66.7% of the bids",
            "Supplier T0, who took part in LP-7/22, has won in 21 lines of business. Among the 20 cases",
            "Tenderer dud, who bid in LP-7/22, has had 100.0% of its bids disqualified",
        ],
    );
    screen(
        &[("T0", 1_000), ("T1", 1_001), ("loser", 2_000), ("twin", 2_000)],
        &|_| {},
        &[
            "only 0.1% above the winner's. Among the 420 cases",
            "(R028)",
            "loser, who bid in LP-7/22, bids often",
        ],
    );
    let hurried = |release: &mut Value| {
        let period =
            json!({ "startDate": "2022-11-01T12:00:00Z", "endDate": "2022-11-06T12:00:00Z" });
        release["tender"]["tenderPeriod"] = period;
    };
    screen(
        &[("T0", 1_000), ("T1", 2_000)],
        &hurried,
        &["at most 5 days to bid", "is 100.0% above"],
    );
    let alone = |release: &mut Value| release["tender"]["numberOfTenderers"] = 1.into();
    screen(&[("T0", 1_000)], &alone, &["Tender LP-7/22 drew one bid"]);

    // The portal publishes when the bid arrived while people are signing.
    draft();
    assert_flags(&site, &[]);
    publish(&site, &[("T0", 1_000)], &|release| {
        hurried(release);
        release["bids"]["details"][0]["date"] = "2022-11-06T12:00:01Z".into();
    });
    site.enter(&id, AWARD);
    assert_says(&site.hears("auditor", "(R030)"), "award, entry");
    json(&site.run(&["replay", "--json"]));
}
