//! An OC4IDS 0.9 project package.

use std::io::Write;

use govexe_config::term::{Clock, Standing};
use govexe_core::{
    Decimal, Money, Stage, Status,
    accounts::{AMENDED, Accounts, CERTIFIED, Mark},
    record::ByName,
    say,
};
use serde_json::{Value, json};

use super::{Contract, Process, Publication, item_id, money, money_of, office, parties};
use crate::portfolio::{Portfolio, Work};

pub fn oc4ids(
    out: impl Write,
    portfolio: &Portfolio,
    publication: &Publication,
) -> anyhow::Result<()> {
    let projects = |work: &Work| vec![project(portfolio, publication, work)];
    Ok(portfolio.package(out, publication, ("0.9", "projects"), projects)?)
}

fn project(portfolio: &Portfolio, publication: &Publication, work: &Work) -> Value {
    let (state, processes) = (work.state(), work.processes());
    let contracts = || processes.iter().flat_map(|it| &it.contracts);
    let offices = [
        ("publicAuthority", office(work, "agency")),
        ("administrativeEntity", office(work, "inspecting_office")),
    ];
    let status = match state.stage {
        _ if state.status == Status::Annulled => "cancelled",
        Stage::Mandate => "identification",
        Stage::Planning | Stage::Procurement => "preparation",
        Stage::Payment => "implementation",
        Stage::Closure => "completion",
    };
    let completion = (state.stage == Stage::Closure).then(|| {
        json!({
            "endDate": portfolio.instant(work.steps.last().and_then(|it| it.date)),
            "finalValue": final_value(contracts()),
        })
    });
    let begun =
        (1..).zip(&processes).filter(|(_, it)| it.call.is_some() || !it.contracts.is_empty());
    let summaries = begun.map(|(number, process)| {
        let ocid = work.ocid(publication, number);
        json!({ "id": ocid, "summary": summary(portfolio, work, process, &ocid) })
    });
    json!({
        "id": format!("{}-{}", publication.project_prefix, work.first().state.id),
        "updated": portfolio.updated(work),
        "language": portfolio.configuration.service.language,
        "title": work.facts.text("title"),
        "description": work.caveat(portfolio),
        "status": status,
        "period": portfolio.period(contracts()),
        "implementationPeriod": portfolio.period(contracts()),
        "locations": [location(work)],
        "budget": { "amount": money_of(&work.facts, "budget"), "budgetBreakdowns": [credits(portfolio, work)] },
        "parties": parties(contracts(), &offices),
        "publicAuthority": office(work, "agency"),
        "forecasts": Vec::from_iter(contracts().filter_map(|it| progress(portfolio, it, |it| it.planned))),
        "metrics": Vec::from_iter(contracts().filter_map(|it| progress(portfolio, it, |it| it.progress))),
        "contractingProcesses": Vec::from_iter(summaries),
        "completion": completion,
    })
}

fn location(Work { facts, .. }: &Work) -> Option<Value> {
    let point = facts.decimal("longitude").zip(facts.decimal("latitude"));
    let geometry =
        point.map(|(x, y)| json!({ "type": "Point", "coordinates": [x.to_f64(), y.to_f64()] }));
    let place = facts.text("place");
    (place.is_some() || point.is_some())
        .then(|| json!({ "id": "1", "description": place, "geometry": geometry }))
}

/// What each budget line gives the work in each fiscal year.
fn credits(portfolio: &Portfolio, work: &Work) -> Option<Value> {
    let credits = work.items().filter(|it| it.posting.posts() && !it.posting.is_about_a_contract());
    let credits = Vec::from_iter(credits.map(|item| {
        let day = |day| Accounts::year_of(&item.facts).and_then(|year| format!("{year}-{day}").parse().ok());
        let names = ["budget_line", "funding_source"].into_iter().filter_map(|it| item.facts.text(it));
        json!({
            "id": item_id(item),
            "description": Vec::from_iter(names).join(", "),
            "amount": money_of(&item.facts, "amount"),
            "period": { "startDate": portfolio.instant(day("01-01")), "endDate": portfolio.instant(day("12-31")) },
        })
    }));
    (!credits.is_empty()).then(|| json!({ "id": "1", "budgetBreakdown": credits }))
}

/// A contract's physical progress on each day on which it was measured: as it was, or as planned.
fn progress(
    portfolio: &Portfolio,
    contract: &Contract,
    figure: fn(&Standing) -> Option<Decimal>,
) -> Option<Value> {
    let mut clock = Clock::from(contract.account);
    let observations = Vec::from_iter(contract.items.iter().filter_map(|item| {
        let (day, done) = item.facts.date("date").zip(item.facts.decimal("progress"))?;
        clock.schedule.progress = Some((day, done));
        Some(json!({
            "id": item_id(item),
            "measure": figure(&clock.on(day))?.to_f64(),
            "unit": { "name": "percent", "id": "P1", "scheme": "UNCEFACT" },
            "period": { "startDate": portfolio.instant(Some(day)), "endDate": portfolio.instant(Some(day)) },
        }))
    }));
    let title =
        portfolio.configuration.locale().say(&say!("export-progress", contract = contract.number));
    let id = format!("physicalProgress-{}", contract.number);
    (!observations.is_empty())
        .then(|| json!({ "id": id, "title": title, "observations": observations }))
}

fn summary(portfolio: &Portfolio, work: &Work, process: &Process, ocid: &str) -> Value {
    let contracts = &process.contracts;
    let is_live = work.is_live();
    let is_latest = process.tender() == work.facts.text("tender");
    let status = if contracts.iter().any(|it| it.account.is_open()) && is_live {
        "active"
    } else if contracts.is_empty() && is_live && is_latest {
        "pre-award"
    } else {
        "closed"
    };
    let awarded = contracts.iter().filter_map(|it| it.award.money("amount"));
    json!({
        "ocid": ocid,
        "externalReference": process.tender(),
        "nature": ["construction"],
        "status": status,
        "tender": { "costEstimate": process.call.and_then(|call| money_of(call, "budget")) },
        "suppliers": process.suppliers(),
        "contractPeriod": portfolio.period(contracts),
        "contractValue": sum(awarded),
        "finalValue": final_value(contracts.iter()).filter(|_| status == "closed"),
        "modifications": Vec::from_iter(contracts.iter().flat_map(|it| modifications(portfolio, it))),
        "transactions": Vec::from_iter(contracts.iter().flat_map(|it| portfolio.transactions(it))),
    })
}

fn modifications(portfolio: &Portfolio, contract: &Contract) -> Vec<Value> {
    let changes = contract.changes().map(|item| {
        let size = item.facts.value("amount").or(item.facts.value("days"));
        let kind = portfolio.kind(&item.kind);
        let kind = portfolio.configuration.locale().say(&kind);
        json!({
            "id": item_id(item),
            "date": portfolio.instant(item.facts.date("date")),
            "type": match &item.posting {
                rule if rule.moves(AMENDED) => "scope",
                rule if rule.is(Mark::Extension) => "duration",
                _ => "value",
            },
            "description": size.map(|size| format!("{}, {kind}: {size}", contract.number)),
        })
    });
    changes.collect()
}

/// The value of the certified work, or `None` if none was recorded or some of it is unknown.
fn final_value<'a>(contracts: impl Iterator<Item = &'a Contract<'a>>) -> Option<Value> {
    let accounts = contracts.map(|it| it.account).filter(|it| !it.certificates.is_empty());
    let certified =
        accounts.map(|it| Some(Money { amount: it.known(CERTIFIED)?, currency: it.currency }));
    sum(certified.collect::<Option<Vec<_>>>()?.into_iter())
}

/// The total, or `None` if the amounts are in different currencies.
fn sum(mut amounts: impl Iterator<Item = Money>) -> Option<Value> {
    let first = amounts.next()?;
    let add = |sum: Money, it: Money| {
        (sum.currency == it.currency).then(|| Money { amount: sum.amount + it.amount, ..sum })
    };
    amounts.try_fold(first, add).map(money)
}
