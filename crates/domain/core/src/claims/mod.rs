//! What must not count twice. Each item claims its papers, and a rival is an earlier claim to one.

mod number;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::number::Number;
use crate::{
    Date, Digest, Kind, Money, PartyId, ProjectId,
    accounts::{History, ItemRef, Mark, Posted, Posting, Serial},
    record::{ByName, Facts},
};

const MAX_TAX_ID_LENGTH: usize = 64;
/// What stands for the number of a contract that has none: "sine numero".
pub const UNNUMBERED: &str = "S/N";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Paper {
    /// It belongs to one work.
    Contract,
    /// It is paid up to its total, under whichever contracts.
    Invoice,
    /// This and the next two count once for each kind of step and contract.
    Certificate,
    Order,
    Act,
    /// An order that stops a contractor's payments, and the one that lifts it.
    Stop,
    Lifting,
    /// No paper, but a question: its rivals are the stops in force on whoever is to be paid.
    Payee,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub paper: Paper,
    /// Absent for an act whose number is not known.
    pub number: Option<String>,
    pub kind: Kind,
    pub contract: String,
    pub contractor: Party,
    /// The tax id on an invoice.
    pub issuer: Option<String>,
    pub date: Option<Date>,
    /// The hash of the file that it was read in.
    pub document: Option<Digest>,
    pub amount: Option<Money>,
    /// An invoice's.
    pub total: Option<Money>,
}

/// All that is known of who a contractor is.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Party {
    pub id: Option<PartyId>,
    /// As [`tax_key`] writes it. Absent if it was never read, or has been erased.
    pub tax_id: Option<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    Same,
    /// Only a person can tell.
    Maybe,
}

/// Another claim to what is, or may be, the same paper.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Rival {
    pub likeness: Likeness,
    /// Absent for another item of the same record.
    pub project: Option<ProjectId>,
    /// Absent while it is a draft.
    pub step: Option<i32>,
    pub contract: String,
    pub number: Option<String>,
    pub amount: Option<Money>,
    pub total: Option<Money>,
}

/// The letters and digits of a tax id, which is written with dashes, dots or neither.
pub fn tax_key(tax_id: &str) -> String {
    let signs = tax_id.chars().filter(char::is_ascii_alphanumeric).take(MAX_TAX_ID_LENGTH);
    signs.map(|sign| sign.to_ascii_uppercase()).collect()
}

impl Party {
    /// The contractor that an award names.
    pub fn of(award: &Facts, id: Option<PartyId>) -> Self {
        Self { id, tax_id: tax_id_in(award) }
    }

    /// Whether they are one and the same, if that can be told.
    fn is(&self, other: &Self) -> Option<bool> {
        let same_id = self.id.is_some() && self.id == other.id;
        let same_tax_id = || Some(self.tax_id.as_ref()? == other.tax_id.as_ref()?);
        if same_id { Some(true) } else { same_tax_id() }
    }
}

impl Paper {
    /// Whether its rivals can be in other works.
    pub const fn crosses_works(self) -> bool {
        matches!(self, Self::Contract | Self::Invoice | Self::Stop | Self::Lifting)
    }

    pub const fn is_about_stops(self) -> bool {
        matches!(self, Self::Stop | Self::Lifting | Self::Payee)
    }
}

impl Claim {
    /// The claims of one item, whose contract is with `contractor`.
    pub fn of(kind: &Kind, posting: &Posting, item: &Facts, contractor: &Party) -> Vec<Self> {
        let text = |name| item.value(name).filter(|it| it.value_type().is_some());
        let text = |name| text(name).map(ToString::to_string);
        let mut papers = match posting.marks {
            _ if !posting.posts() => Vec::new(),
            _ if posting.opens() => vec![(Paper::Contract, text("contract"))],
            Some(Mark::Certificate) => {
                vec![(Paper::Certificate, Serial::of(item).map(|it| it.to_string()))]
            }
            Some(Mark::Stop) => vec![(Paper::Stop, text("case"))],
            Some(Mark::Lifting) => vec![(Paper::Lifting, text("case"))],
            // Their own numbers tell these apart, and one paper may bring several.
            Some(Mark::Surety | Mark::SuretyReturn | Mark::Assignment) => Vec::new(),
            _ if item.contains_key("order") => vec![(Paper::Order, text("order"))],
            _ if item.contains_key("invoice") && !item.contains_key("act_number") => Vec::new(),
            _ => vec![(Paper::Act, text("act_number").or_else(|| text("note")))],
        };
        papers.extend(
            text("invoice").filter(|_| posting.pays()).map(|it| (Paper::Invoice, Some(it))),
        );
        let claim = |(paper, number)| Self::new(paper, number, kind, item, contractor);
        papers.into_iter().map(claim).collect()
    }

    /// Asks for the stops on the contractor whom an item pays.
    pub fn payee(kind: &Kind, item: &Facts, contractor: &Party) -> Self {
        Self::new(Paper::Payee, None, kind, item, contractor)
    }

    fn new(
        paper: Paper,
        number: Option<String>,
        kind: &Kind,
        item: &Facts,
        contractor: &Party,
    ) -> Self {
        Self {
            paper,
            number,
            kind: kind.clone(),
            contract: item
                .text("contract")
                .or(item.text("budget_line"))
                .unwrap_or_default()
                .to_owned(),
            contractor: contractor.clone(),
            issuer: tax_id_in(item).filter(|_| matches!(paper, Paper::Invoice | Paper::Payee)),
            date: item.date("date"),
            document: item.get("date").and_then(|fact| fact.source.document()),
            amount: item.money("amount"),
            total: item.money("invoice_amount").or(item.money("amount")),
        }
    }

    /// Whether another claim is about the same contractor and, if this one names a case, that case.
    pub fn concerns(&self, other: &Self) -> bool {
        let issues = self.issuer.is_some() && self.issuer == other.contractor.tax_id;
        let cases = self.number.as_deref().zip(other.number.as_deref());
        (issues || self.contractor.is(&other.contractor) == Some(true))
            && cases.is_none_or(|(own, its)| Number::are_same(own, its))
    }

    /// The keys under which an index holds it for other works to find.
    pub fn buckets(&self) -> Vec<String> {
        self.keys(Number::buckets)
    }

    /// The keys under which an index holds its rivals in other works.
    pub fn rival_buckets(&self) -> Vec<String> {
        self.keys(Number::rival_buckets)
    }

    fn keys(&self, of_number: fn(&Number) -> Vec<String>) -> Vec<String> {
        if self.paper.is_about_stops() {
            return vec![Paper::Stop.to_string()];
        }
        let number = self.number.as_deref().filter(|_| self.paper.crosses_works());
        let buckets = number.into_iter().flat_map(|number| of_number(&Number::of(number)));
        buckets.map(|bucket| format!("{} {bucket}", self.paper)).collect()
    }

    /// How surely another claim is to the same paper.
    pub fn compare(&self, other: &Self, same_work: bool) -> Option<Likeness> {
        let same_account = same_work && self.contract == other.contract;
        let is_comparable = self.paper.crosses_works() || same_account && self.kind == other.kind;
        if self.paper != other.paper || !is_comparable || self.paper.is_about_stops() {
            return None;
        }
        let numbers = self.number.as_deref().zip(other.number.as_deref());
        let numbers = numbers.map(|(own, other)| (Number::of(own), Number::of(other)));
        // Offices write the same letters on every paper that has no number.
        let numbers = numbers.filter(|(own, other)| own.has_digits() && other.has_digits());
        match (self.paper, &numbers) {
            (Paper::Contract, Some((own, its))) => self.as_contract(other, own, its, same_work),
            (Paper::Invoice, Some((own, its))) => {
                Some(own.compare(its)?.max(self.same_issuer(other, same_account)?))
            }
            (Paper::Certificate, _) => (self.number == other.number).then_some(Likeness::Same),
            (Paper::Contract, None) => same_account.then_some(Likeness::Same),
            (Paper::Invoice, None) if !same_account => None,
            _ => self.as_act(other, numbers),
        }
    }

    /// How this claim is shown to whoever it stands in the way of. It names no person.
    pub fn as_rival(
        &self,
        likeness: Likeness,
        project: Option<&ProjectId>,
        step: Option<i32>,
    ) -> Rival {
        let Self { contract, number, amount, total, .. } = self.clone();
        Rival { likeness, project: project.cloned(), step, contract, number, amount, total }
    }

    /// Two agencies may number their contracts alike, so another contractor leaves room for doubt.
    fn as_contract(
        &self,
        other: &Self,
        own: &Number,
        its: &Number,
        same_work: bool,
    ) -> Option<Likeness> {
        let likeness = own.compare(its).filter(|_| !own.letters_differ(its))?;
        match (likeness, self.contractor.is(&other.contractor)) {
            (Likeness::Same, Some(false)) if !same_work => Some(Likeness::Maybe),
            (Likeness::Same, _) => Some(Likeness::Same),
            (Likeness::Maybe, Some(false)) => None,
            (Likeness::Maybe, _) => Some(Likeness::Maybe),
        }
    }

    /// Each firm numbers its own invoices. A tax id that differs under one contractor may have been
    /// mistyped, so that is asked about.
    fn same_issuer(&self, other: &Self, same_account: bool) -> Option<Likeness> {
        let same_contractor =
            same_account.then_some(true).or(self.contractor.is(&other.contractor));
        let issuer = |it: &Self| it.issuer.clone().or_else(|| it.contractor.tax_id.clone());
        let same_issuer = issuer(self).zip(issuer(other)).map(|(own, its)| own == its);
        match (same_issuer, same_contractor) {
            (Some(true), _) | (None, Some(true)) => Some(Likeness::Same),
            (Some(false), Some(true)) | (None, _) => Some(Likeness::Maybe),
            (Some(false), _) => None,
        }
    }

    /// An act is known by its number, by its file or, failing both, by its date and amount.
    fn as_act(&self, other: &Self, numbers: Option<(Number, Number)>) -> Option<Likeness> {
        let same_file = self.document.is_some() && self.document == other.document;
        let same_figures = (self.date, self.amount) == (other.date, other.amount);
        let Some((own, its)) = numbers else {
            return same_file.then_some(Likeness::Same).or(same_figures.then_some(Likeness::Maybe));
        };
        // Numbers begin again each year.
        let year = |it: &Self| it.date.map(|date| date.0.year());
        match own.compare(&its) {
            Some(_) if same_file => Some(Likeness::Same),
            Some(_) if !own.has_year() && year(self) != year(other) => Some(Likeness::Maybe),
            None if same_file => Some(Likeness::Maybe),
            likeness => likeness,
        }
    }
}

impl History {
    /// The claims of every item that counts, each with its item and step. `posted` is its own.
    pub fn claims(&self, posted: &Posted) -> Vec<(ItemRef, i32, Claim)> {
        let (mut contractors, mut claims) = (BTreeMap::new(), Vec::new());
        for item in self.counted(posted) {
            let contractor = contractors.entry(item.facts.text("contract")).or_default();
            if item.posting.opens() {
                *contractor = Party::of(&item.facts, item.party);
            }
            let own = Claim::of(&item.kind, &item.posting, &item.facts, contractor);
            claims.extend(own.into_iter().map(|claim| (item.at, item.step, claim)));
        }
        claims
    }
}

fn tax_id_in(facts: &Facts) -> Option<String> {
    facts.text("supplier_tax_id").map(tax_key).filter(|key| !key.is_empty())
}
