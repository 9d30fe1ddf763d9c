//! The values that a precondition sees. docs/configuration.md lists them by name.

use govexe_config::{Scope, sheets};
use govexe_core::{
    Amount, Currency, Money,
    accounts::{Account, Accounts, Totals, serial_key},
    record::{ByName, Facts, Value},
};

use crate::roles::{
    dossier::{Dossier, Item},
    reader::Lookup,
};

/// The item, its sources, the project's facts and the rules in force on the act's date.
pub fn of_item(dossier: &Dossier, item: &Item) -> Scope {
    let rules = &dossier.rules;
    let mut scope = Scope::default();
    scope.set_all("item", &item.facts);
    scope.set_all("project", &dossier.books.facts);
    for sheet in item.sheets.iter().filter(|sheet| !sheet.name.is_empty()) {
        match sheet.name.as_str() {
            sheets::HISTORY => {}
            name @ (sheets::TENDER | sheets::AWARDED | sheets::TODAY) => {
                scope.set_all(name, &sheet.facts)
            }
            class => scope.set_document(class, &sheet.facts),
        }
    }
    let day = item.date("date").unwrap_or(rules.today);
    rules.tables.on(day).for_each(|(name, value)| scope.set("tables", name.as_str(), value));
    for (name, days) in [
        ("payment_days", rules.deadlines.payment_days),
        ("warranty_days", rules.deadlines.warranty_days),
        ("suspension_days", rules.deadlines.suspension_days),
    ] {
        scope.set("deadlines", name, Value::Number(days.into()));
    }
    add_system(&mut scope, "tender", &dossier.tender);
    scope
}

/// A system that is down has no value, which makes the checks that rest on it unknown.
pub fn add_system(scope: &mut Scope, name: &str, lookup: &Lookup) {
    let state = match lookup {
        Lookup::Off => "off",
        Lookup::Found { .. } => "found",
        Lookup::NotFound => "not_found",
        Lookup::Down { .. } => return,
    };
    scope.set("systems", name, Value::Text(state.to_owned()));
}

/// A contract's account, as `before` or `after` the item.
pub fn add_account(scope: &mut Scope, group: &str, account: &Account) {
    add_totals(scope, group, &account.totals, account.currency);
    scope.flag(group, "open", account.is_open());
    scope.set(group, "last_certificate", Value::Number(account.last_certificate()));
    scope.set(
        group,
        "extra_days",
        Value::Number(account.extra_days.try_into().unwrap_or(i32::MAX)),
    );
    if let Some(date) = account.provisional_reception {
        scope.set(group, "provisional_reception", Value::Date(date));
    }
}

/// What the account already holds of the certificate, invoice and order that some facts name.
pub fn add_papers(scope: &mut Scope, account: &Account, facts: &Facts) {
    let money = |amount| Value::Money(Money { amount, currency: account.currency });
    if let Some(number) = facts.number("certificate") {
        let certificate = account.certificate(number);
        scope.flag("certificate", "issued", certificate.is_some());
        certificate
            .into_iter()
            .for_each(|it| scope.set("certificate", "balance", money(it.balance)));
    }
    if let Some(number) = facts.text("invoice") {
        let known = account.invoices.get(&serial_key(number));
        let stated = facts.value("invoice_amount").or(facts.value("amount")).cloned();
        known
            .map(|it| money(it.amount))
            .or(stated)
            .into_iter()
            .for_each(|it| scope.set("invoice", "amount", it));
        scope.set("invoice", "paid", money(known.map_or(Amount::ZERO, |it| it.paid)));
    }
    if let Some(number) = facts.text("order") {
        scope.flag("order", "used", account.orders.contains(&serial_key(number)));
    }
}

/// The whole project after the record. It has totals only while it has one currency.
pub fn add_project(scope: &mut Scope, accounts: &Accounts) {
    let count = |holds: fn(&Account) -> bool| {
        Value::Number(accounts.0.values().filter(|it| holds(it)).count() as i32)
    };
    let unsettled = |it: &Account| {
        [it.totals.owed, it.totals.retained, it.totals.advance_outstanding] != [Amount::ZERO; 3]
    };
    scope.set("project", "contracts", count(|_| true));
    scope.set("project", "open_contracts", count(Account::is_open));
    scope.set("project", "terminated_contracts", count(|it| it.terminated.is_some()));
    scope.set("project", "unsettled_contracts", count(unsettled));
    if let [(&currency, totals)] = accounts.totals().iter().collect::<Vec<_>>()[..] {
        add_totals(scope, "totals", totals, currency);
        // A terminated contract commits no more than was certified under it.
        let commits = |it: &Account| match it.terminated {
            Some(_) => it.totals.certified.min(it.totals.contracted),
            None => it.totals.contracted,
        };
        let amount = accounts.0.values().map(commits).sum();
        scope.set("totals", "committed", Value::Money(Money { amount, currency }));
    }
}

fn add_totals(scope: &mut Scope, group: &str, totals: &Totals, currency: Currency) {
    for (name, amount) in totals.named().into_iter().chain([("value", totals.value())]) {
        scope.set(group, name, Value::Money(Money { amount, currency }));
    }
}
