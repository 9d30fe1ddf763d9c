//! The Verifier: green, yellow, red or unknown for each precondition. It decides nothing.

mod correction;
mod report;
mod scope;

use govexe_config::{Builtin, Evaluator, Scope, System};
use govexe_core::{
    Currency, Text,
    accounts::{Accounts, PostingError, serial_key},
    adapter::{Answer, Payment, Query},
    catalogue::AgentRole,
    record::{ByName, Effect, Light, Value},
};
use govexe_tools::audit::{FindInvoice, ReadBooks};

pub use self::report::Report;
use super::{
    dossier::{Dossier, Item},
    reader::{self, Lookup},
};
use crate::{cards, conversation::Conversation, halt::Halt};

const ROLE: AgentRole = AgentRole::Verifier;

thread_local! {
    static EVALUATOR: Evaluator = Evaluator::default();
}

/// Runs every check, and reports every problem at once.
pub async fn check(talk: &Conversation, dossier: &mut Dossier) -> Result<Report, Halt> {
    if let (Some(successor), Some(earlier)) =
        (&dossier.books.continued_by, &dossier.subject.history)
    {
        return Err(Halt::because(say!(
            "already-continued",
            project = earlier,
            successor = successor
        )));
    }
    let mut report = Report::default();
    let accounts = match dossier.rules.step.effect {
        Effect::Correction => correction::check(talk, dossier, &mut report).await?,
        _ => check_items(talk, dossier, &mut report).await?,
    };
    check_record(talk, dossier, &accounts, |_| true, &mut report);
    check_sources(talk, dossier, &mut report);
    Ok(report)
}

/// Runs the checks of the whole record that no document still to come could change.
pub async fn check_early(talk: &Conversation, dossier: &Dossier) -> Result<Report, Halt> {
    let mut report = Report::default();
    let settled = |rule: &str| !rule.contains("documents.") && !rule.contains("item.");
    check_record(talk, dossier, &dossier.books.accounts, settled, &mut report);
    Ok(report)
}

/// Returns the accounts as they would be.
async fn check_items(
    talk: &Conversation,
    dossier: &mut Dossier,
    report: &mut Report,
) -> Result<Accounts, Halt> {
    let mut accounts = open_books(talk, dossier).await?;
    for (index, item) in dossier.items.clone().iter().enumerate() {
        let mut scope = scope::of_item(dossier, item);
        consult(talk, dossier, item, &mut scope).await?;
        check_item(talk, dossier, index, scope, &mut accounts, report);
    }
    Ok(accounts)
}

/// The accounts, with the certificates and invoices of the contracts that the items name.
async fn open_books(talk: &Conversation, dossier: &mut Dossier) -> Result<Accounts, Halt> {
    let named = dossier.items.iter().filter_map(|item| item.text("contract"));
    let recorded = named.filter(|contract| dossier.books.accounts.0.contains_key(*contract));
    let detail_of: Vec<_> = recorded.map(str::to_owned).collect();
    if let Some(project) = dossier.subject.history.clone().filter(|_| !detail_of.is_empty()) {
        dossier.books = talk.call(ROLE, ReadBooks { detail_of, ..ReadBooks::of(project) }).await?;
    }
    Ok(dossier.books.accounts.clone())
}

/// Asks the accounting system about a payment, and the index about its invoice.
async fn consult(
    talk: &Conversation,
    dossier: &mut Dossier,
    item: &Item,
    scope: &mut Scope,
) -> Result<(), Halt> {
    let Some(contract) = item.text("contract").map(str::to_owned) else { return Ok(()) };
    if dossier.rules.step.systems.contains(&System::Accounting) {
        let query = Query::Payments { contract: contract.clone() };
        let lookup =
            match reader::look_up(talk, System::Accounting, query, &mut dossier.entries).await? {
                Lookup::Found { answer: Answer::Payments(paid), .. }
                    if !paid.iter().any(|it| is_same(it, item)) =>
                {
                    Lookup::NotFound
                }
                lookup => lookup,
            };
        scope::add_system(scope, "accounting", &lookup);
    }
    // The contract's own tax id counts first, so that a mistyped invoice cannot slip past.
    let awarded = dossier.books.awards.get(&contract).and_then(|it| it.text("supplier_tax_id"));
    let supplier = awarded.or(item.text("supplier_tax_id"));
    if let (Some(project), Some(invoice), Some(supplier)) =
        (dossier.subject.history.clone(), item.text("invoice"), supplier)
    {
        let (invoice, supplier_tax_id) = (invoice.to_owned(), supplier.to_owned());
        let twin = |other: &&Item| {
            other.text("invoice").map(serial_key) == Some(serial_key(&invoice))
                && other.text("supplier_tax_id") == item.text("supplier_tax_id")
                && other.text("contract") != Some(&contract)
        };
        let in_record =
            dossier.items.iter().find(twin).and_then(|it| it.text("contract")).map(str::to_owned);
        let anchored =
            talk.call(ROLE, FindInvoice { project, contract, supplier_tax_id, invoice }).await?;
        anchored
            .or(in_record)
            .into_iter()
            .for_each(|it| scope.set("invoice", "elsewhere", Value::Text(it)));
    }
    Ok(())
}

/// An accounting system may record a payment before or after the taxes withheld from it.
fn is_same(payment: &Payment, item: &Item) -> bool {
    let gross = payment.paid.amount + payment.withheld.unwrap_or_default();
    let same_order = payment
        .order
        .as_deref()
        .zip(item.text("order"))
        .is_none_or(|(a, b)| serial_key(a) == serial_key(b));
    same_order
        && item.money("amount").is_some_and(|it| {
            it.currency == payment.paid.currency
                && [payment.paid.amount, gross].contains(&it.amount)
        })
}

/// Posts the item, so that the next one is checked against accounts that include it.
fn check_item(
    talk: &Conversation,
    dossier: &Dossier,
    index: usize,
    mut scope: Scope,
    accounts: &mut Accounts,
    report: &mut Report,
) {
    let item = &dossier.items[index];
    let contract = item.text("contract").unwrap_or_default();
    if let Some(before) = accounts.0.get(contract) {
        scope::add_account(&mut scope, "before", before);
        scope::add_papers(&mut scope, before, &item.facts);
    }
    dossier
        .books
        .awards
        .get(contract)
        .into_iter()
        .for_each(|award| scope.set_all("contract", award));
    if let Err(error) = accounts.post(dossier.rules.step.effect, &item.facts) {
        return report.builtin(
            Builtin::FitsAccounts,
            Some(index),
            Light::Red,
            misfit(&error, accounts),
        );
    }
    let after = accounts.0.get(contract);
    after.into_iter().for_each(|after| scope::add_account(&mut scope, "after", after));
    let currency = after.map_or(talk.service.notation.currency, |account| account.currency);
    evaluate(dossier, Some(index), &scope, currency, |_| true, report);
}

fn check_record(
    talk: &Conversation,
    dossier: &Dossier,
    accounts: &Accounts,
    wanted: impl Fn(&str) -> bool,
    report: &mut Report,
) {
    let Some(first) = dossier.items.first() else { return };
    let mut scope = scope::of_item(dossier, first);
    scope::add_project(&mut scope, accounts);
    let currency =
        accounts.0.values().next().map_or(talk.service.notation.currency, |it| it.currency);
    evaluate(dossier, None, &scope, currency, wanted, report);
}

/// The policy's checks of one item or, with none, of the whole record.
fn evaluate(
    dossier: &Dossier,
    item: Option<usize>,
    scope: &Scope,
    currency: Currency,
    wanted: impl Fn(&str) -> bool,
    report: &mut Report,
) {
    let checks =
        dossier.rules.checks.iter().filter(|(_, it)| it.once == item.is_none() && wanted(&it.rule));
    let checks: Vec<_> = checks.collect();
    let lights =
        EVALUATOR.with(|it| it.lights(checks.iter().map(|(_, check)| check), scope, currency));
    for ((name, check), light) in checks.into_iter().zip(lights) {
        let Some(light) = light else { continue };
        let detail = match (light, &dossier.tender) {
            (Light::Green, _) => None,
            (Light::Unknown, Lookup::Down { system, detail }) if check.rule.contains("tender") => {
                Some(say!("system-down", system = system, detail = detail))
            }
            (Light::Unknown, _) => Some(say!("check-unknown")),
            _ => Some(scope.fill(&check.fix)),
        };
        report.add(name.clone(), item, light, check.label.clone(), detail);
    }
}

fn check_sources(talk: &Conversation, dossier: &Dossier, report: &mut Report) {
    for (index, item) in dossier.items.iter().enumerate() {
        for (name, other) in &item.disagreements {
            let Some(chosen) = item.facts.get(name) else { continue };
            let [chosen, other] = [chosen, other].map(|fact| cards::sourced(talk, dossier, fact));
            let detail =
                say!("sources-differ", field = dossier.label(name), chosen = chosen, other = other);
            report.builtin(Builtin::SourcesAgree, Some(index), Light::Yellow, detail);
        }
        for detail in dossier.doubts_of(item) {
            report.builtin(Builtin::ReadingSure, Some(index), Light::Yellow, detail);
        }
        for (name, _, witness) in &item.settled {
            let by = cards::source(talk, dossier, witness);
            let detail = say!("value-confirmed", field = dossier.label(name), by = by);
            report.builtin(Builtin::ReadingSure, Some(index), Light::Green, detail);
        }
    }
    for (light, detail) in &dossier.signatures {
        report.builtin(Builtin::SignatureValid, None, *light, detail.clone());
    }
    for assumption in &dossier.assumed {
        report.builtin(Builtin::ReadingSure, None, Light::Yellow, assumption.clone());
    }
    if !dossier.books.unattested.is_empty() {
        let detail = say!("unattested-steps", count = dossier.books.unattested.len());
        report.builtin(Builtin::HistoryKnown, None, Light::Unknown, detail);
    }
    report.name_items(dossier);
}

fn misfit(error: &PostingError, accounts: &Accounts) -> Text {
    match error {
        PostingError::Missing(name) => say!("fact-missing", field = *name),
        PostingError::UnknownContract(contract) => {
            let known = accounts.0.keys().cloned().collect::<Vec<_>>().join(", ");
            say!("unknown-contract", contract = contract, known = known)
        }
        PostingError::Currency { contract, expected, found } => {
            say!(
                "other-currency",
                contract = contract,
                expected = expected.to_string(),
                found = found.to_string()
            )
        }
    }
}
