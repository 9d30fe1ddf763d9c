//! An OCDS 1.1 release package, with one release for each process as it stands.

use std::io::Write;

use govexe_core::{
    Status,
    accounts::{AnchoredItem, Mark},
    record::ByName,
};
use serde_json::{Value, json};

use super::{Contract, Process, Publication, item_id, money, money_of, office, parties};
use crate::portfolio::{Portfolio, Work};

pub fn ocds(
    out: impl Write,
    portfolio: &Portfolio,
    publication: &Publication,
) -> anyhow::Result<()> {
    let releases = |work: &Work| {
        let release =
            |(number, process)| release(portfolio, work, &process, work.ocid(publication, number));
        (1..).zip(work.processes()).map(release).collect()
    };
    Ok(portfolio.package(out, publication, ("1.1", "releases"), releases)?)
}

fn release(portfolio: &Portfolio, work: &Work, process: &Process, ocid: String) -> Value {
    let (title, is_awarded) = (work.facts.text("title"), !process.contracts.is_empty());
    let status = match work.state().status {
        _ if is_awarded => Some("complete"),
        Status::Annulled => Some("cancelled"),
        Status::Active if process.tender() == work.facts.text("tender") => Some("active"),
        _ => None,
    };
    let tender = process.call.map(|call| {
        json!({
            "id": process.tender(),
            "title": title,
            "status": status,
            "value": money_of(call, "budget"),
            "mainProcurementCategory": "works",
        })
    });
    let is_paid = process.contracts.iter().any(|it| !portfolio.transactions(it).is_empty());
    let tags = [
        Some("planning"),
        tender.is_some().then_some("tender"),
        is_awarded.then_some("award"),
        is_awarded.then_some("contract"),
        is_paid.then_some("implementation"),
    ];
    json!({
        "ocid": ocid,
        "id": work.last().tx,
        "date": portfolio.updated(work),
        "tag": tags,
        "initiationType": "tender",
        "language": portfolio.configuration.service.language,
        "parties": parties(&process.contracts, &[("buyer", office(work, "agency"))]),
        "buyer": office(work, "agency"),
        "planning": {
            "budget": { "id": work.facts.text("budget_line"), "amount": money_of(&work.facts, "budget"), "description": work.caveat(portfolio), "project": title, "projectID": work.first().state.id },
        },
        "tender": tender,
        "awards": Vec::from_iter(process.contracts.iter().map(award)),
        "contracts": Vec::from_iter(process.contracts.iter().map(|it| contract(portfolio, it))),
    })
}

fn award(contract: &Contract) -> Value {
    json!({
        "id": contract.number,
        "status": "active",
        "value": money_of(contract.award, "amount"),
        "suppliers": [contract.supplier()],
    })
}

fn contract(portfolio: &Portfolio, contract: &Contract) -> Value {
    let changes = contract.changes();
    let amendment = |item: &AnchoredItem| {
        json!({
            "id": item_id(item),
            "date": portfolio.instant(item.facts.date("date")),
            "description": portfolio.configuration.locale().say(&portfolio.kind(&item.kind)),
        })
    };
    // An imported contract's date is that of its import.
    let signed = contract.with(|it| it.is(Mark::Award)).next().and_then(|it| it.facts.date("date"));
    json!({
        "id": contract.number,
        "awardID": contract.number,
        "status": if contract.account.is_open() { "active" } else { "terminated" },
        "value": money(contract.worth()),
        "period": portfolio.period([contract]),
        "dateSigned": portfolio.instant(signed),
        "amendments": Vec::from_iter(changes.map(amendment)),
        "implementation": { "transactions": portfolio.transactions(contract) },
    })
}
