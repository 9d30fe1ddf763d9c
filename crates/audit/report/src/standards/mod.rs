//! The Open Contracting standards. A project has one contracting process for each of its tenders.

mod oc4ids;
mod ocds;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io::Write,
};

use govexe_config::term::Clock;
use govexe_core::{
    Date, Money, Text,
    accounts::{Account, AnchoredItem, Mark, Posting, VALUE},
    record::{ByName, Facts},
    say,
};
use serde::{
    Serialize, Serializer,
    ser::{Error as _, SerializeMap, SerializeSeq},
};
use serde_json::{Value, json};

pub use self::{oc4ids::oc4ids, ocds::ocds};
use crate::portfolio::{Portfolio, Work};

pub struct Publication {
    /// Where the file will be published.
    pub uri: Option<String>,
    /// The prefix of ocids, as registered with the Open Contracting Partnership.
    pub prefix: String,
    /// The prefix of OC4IDS's project ids, which is registered separately.
    pub project_prefix: String,
}

#[derive(Default)]
struct Process<'a> {
    /// The facts of the step that first named its tender.
    call: Option<&'a Facts>,
    contracts: Vec<Contract<'a>>,
}

struct Contract<'a> {
    number: &'a str,
    award: &'a Facts,
    account: &'a Account,
    items: Vec<&'a AnchoredItem>,
}

/// Serializes the values of every work as one list, without collecting them first.
struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item = anyhow::Result<Vec<Value>>>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for values in &mut *self.0.borrow_mut() {
            for mut value in values.map_err(S::Error::custom)? {
                if prune(&mut value) {
                    list.serialize_element(&value)?;
                }
            }
        }
        SerializeSeq::end(list)
    }
}

impl Portfolio {
    /// Writes a package, streaming its list of releases or projects, which is large for a province.
    fn package(
        &self,
        out: impl Write,
        publication: &Publication,
        (version, name): (&str, &str),
        of_work: impl Fn(&Work) -> Vec<Value>,
    ) -> serde_json::Result<()> {
        let own = self.report.deployment.map(|hash| format!("urn:govexe:{hash}:{name}"));
        let mut json = serde_json::Serializer::pretty(out);
        let mut package = json.serialize_map(None)?;
        package.serialize_entry("uri", &publication.uri.clone().or(own))?;
        package.serialize_entry("version", version)?;
        package.serialize_entry("publishedDate", &format!("{:.0}", self.now.0))?;
        package.serialize_entry(
            "publisher",
            &json!({ "name": self.configuration.service.operator }),
        )?;
        let list = self.works().map(|work| work.map(|work| of_work(&work)));
        package.serialize_entry(name, &Streamed(RefCell::new(list)))?;
        SerializeMap::end(package)
    }

    /// The standards have no plain dates, so a day is its first instant in the jurisdiction.
    fn instant(&self, day: Option<Date>) -> Option<String> {
        let start = day?.0.to_zoned_datetime(self.zone.clone()).ok()?;
        Some(start.timestamp().display_with_offset(start.offset()).to_string())
    }

    fn updated(&self, work: &Work) -> String {
        format!("{:.0}", work.last().time.unwrap_or(self.now).0)
    }

    /// From the first start to the end of the last term, of the contracts that have those.
    fn period<'a>(&self, contracts: impl IntoIterator<Item = &'a Contract<'a>>) -> Value {
        let today = self.day(self.now);
        let each =
            Vec::from_iter(contracts.into_iter().map(|it| Clock::from(it.account).on(today)));
        let ends: Option<Vec<_>> = each.iter().map(|it| it.ended.or(it.due)).collect();
        let start = each.iter().filter_map(|it| it.start).min();
        let end = ends.into_iter().flatten().max().filter(|_| start.is_some());
        json!({ "startDate": self.instant(start), "endDate": self.instant(end) })
    }

    fn transactions(&self, contract: &Contract) -> Vec<Value> {
        let paid = contract.with(Posting::pays);
        let transaction = |item: &AnchoredItem| {
            json!({
                "id": item_id(item),
                "date": self.instant(item.facts.date("date")),
                "value": money_of(&item.facts, "amount"),
                "payee": payee(&item.facts).or_else(|| contract.supplier().filter(|_| !item.facts.contains_key("payee"))),
            })
        };
        paid.map(transaction).collect()
    }
}

impl Work {
    /// What its figures leave out, for the description that both standards allow.
    fn caveat(&self, portfolio: &Portfolio) -> Option<String> {
        let left_out = self.left_out().map(|steps| say!("export-left-out", steps = steps));
        let is_whole = self.posted.accounts.contracts.values().all(|it| it.unknown.is_empty());
        let caveats =
            Vec::from_iter(left_out.into_iter().chain((!is_whole).then(|| say!("export-unknown"))));
        (!caveats.is_empty())
            .then(|| portfolio.configuration.locale().say(&Text::join(caveats, " ")))
    }

    /// Its contracting processes in order of appearance, so that a later step never renumbers one.
    fn processes(&self) -> Vec<Process<'_>> {
        let mut processes = vec![Process::default()];
        let mut contracts = BTreeMap::new();
        for item in self.items() {
            let tender = item.facts.text("tender");
            let known = processes.iter().position(|it| tender.is_some() && it.tender() == tender);
            if tender.is_some() && known.is_none() {
                processes.retain(|it| it.call.is_some() || !it.contracts.is_empty());
                processes.push(Process { call: Some(&item.facts), contracts: Vec::new() });
            }
            let named = item
                .facts
                .text("contract")
                .and_then(|it| self.posted.accounts.contracts.get_key_value(it));
            let Some((number, account)) = named else { continue };
            let own = known.unwrap_or(processes.len() - 1);
            let (process, contract) = *contracts.entry(number).or_insert_with(|| {
                let award = &item.facts;
                processes[own].contracts.push(Contract { number, award, account, items: vec![] });
                (own, processes[own].contracts.len() - 1)
            });
            processes[process].contracts[contract].items.push(item);
        }
        processes
    }

    /// An ocid is made from the project's first id, so that a handover does not change it.
    fn ocid(&self, publication: &Publication, process: usize) -> String {
        format!("{}-{}-{process}", publication.prefix, self.first().state.id)
    }
}

impl Process<'_> {
    fn tender(&self) -> Option<&str> {
        self.call?.text("tender")
    }

    fn suppliers(&self) -> Vec<Value> {
        distinct(self.contracts.iter().filter_map(Contract::supplier))
    }
}

impl Contract<'_> {
    fn with(&self, rule: fn(&Posting) -> bool) -> impl Iterator<Item = &AnchoredItem> {
        self.items.iter().copied().filter(move |item| rule(&item.posting))
    }

    /// The items that changed its value or its term.
    fn changes(&self) -> impl Iterator<Item = &AnchoredItem> {
        self.with(|it| it.moves(VALUE) && !it.opens() || it.is(Mark::Extension))
    }

    /// A natural person is known only where personal data was asked for.
    fn supplier(&self) -> Option<Value> {
        let (name, tax_id) = (self.award.text("supplier"), self.award.text("supplier_tax_id"));
        Some(json!({ "id": tax_id.or(name)?, "name": name }))
    }

    /// The contract's value, with its amendments and redeterminations.
    fn worth(&self) -> Money {
        Money { amount: self.account.totals[VALUE], currency: self.account.currency }
    }
}

fn payee(facts: &Facts) -> Option<Value> {
    let (name, tax_id) = (facts.text("payee"), facts.text("payee_tax_id"));
    Some(json!({ "id": tax_id.or(name)?, "name": name }))
}

/// An office that a work names, such as its agency.
fn office(work: &Work, fact: &str) -> Option<Value> {
    work.facts.text(fact).map(|name| json!({ "id": name, "name": name }))
}

/// The suppliers and payees of some contracts, and some offices with their roles.
fn parties<'a>(
    contracts: impl IntoIterator<Item = &'a Contract<'a>>,
    offices: &[(&str, Option<Value>)],
) -> Vec<Value> {
    let mut named = Vec::new();
    for contract in contracts {
        named.push(("supplier", contract.supplier()));
        named.extend(contract.with(Posting::pays).map(|it| ("payee", payee(&it.facts))));
    }
    let mut parties = BTreeMap::<_, (&Value, BTreeSet<_>)>::new();
    for (role, party) in named.iter().chain(offices) {
        let Some(party) = party else { continue };
        parties.entry(party["id"].to_string()).or_insert((party, BTreeSet::new())).1.insert(*role);
    }
    parties
        .into_values()
        .map(|(it, roles)| json!({ "id": it["id"], "name": it["name"], "roles": roles }))
        .collect()
}

fn distinct(organizations: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let by_id = organizations.into_iter().map(|it| (it["id"].to_string(), it));
    BTreeMap::from_iter(by_id).into_values().collect()
}

fn item_id(item: &AnchoredItem) -> String {
    format!("{}-{}", item.at.tx, item.at.item)
}

/// The standards want a JSON number.
fn money(Money { amount, currency }: Money) -> Value {
    json!({ "amount": amount.to_string().parse::<serde_json::Number>().ok(), "currency": currency })
}

fn money_of(facts: &Facts, name: &str) -> Option<Value> {
    facts.money(name).map(money)
}

/// Leaves out what is unknown: in these standards a null erases an earlier value.
fn prune(value: &mut Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(list) => {
            list.retain_mut(prune);
            !list.is_empty()
        }
        Value::Object(fields) => {
            fields.retain(|_, field| prune(field));
            !fields.is_empty()
        }
        _ => true,
    }
}
