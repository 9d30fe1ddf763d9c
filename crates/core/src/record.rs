//! The record: the typed facts of one decision, where each came from, and how it was checked.
//!
//! A record is public. What could name a person is in its [`Annex`], which can be withheld.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Action, Amount, Date, Digest, Field, Kind, Money, ProjectId, Role, Salt, Stage, TxHash,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "govexe.record/1")]
pub struct Record {
    pub project: ProjectId,
    pub action: Action,
    pub from: Option<Stage>,
    pub to: Stage,
    pub kind: Kind,
    /// What each item does to the accounts.
    pub effect: Effect,
    /// One or more of this kind, such as a month's certificates of every contract.
    pub items: Vec<Facts>,
    pub checks: Vec<Check>,
    /// The step that this one corrects, resumes or continues.
    pub cites: Option<TxHash>,
}

impl Record {
    /// Each item's public facts and, where the annex may be seen, its private ones.
    pub fn whole_items(&self, annex: Option<&Annex>) -> Vec<Facts> {
        let mut items = self.items.clone();
        let private = annex.into_iter().flat_map(|annex| annex.items.clone());
        items.iter_mut().zip(private).for_each(|(item, private)| item.extend(private));
        items
    }

    /// What the step carries in each currency: the size of each item's amount, added up.
    pub fn amounts(&self) -> Vec<Money> {
        let mut totals = BTreeMap::<_, Amount>::new();
        let facts =
            self.items.iter().filter_map(|it| it.get("amount").or(it.get("corrected_amount")));
        for Money { amount, currency } in facts.filter_map(|fact| fact.value.as_money()) {
            *totals.entry(currency).or_default() += amount.max(Amount::ZERO - amount);
        }
        totals.into_iter().map(|(currency, amount)| Money { amount, currency }).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "govexe.annex/1")]
pub struct Annex {
    pub salt: Salt,
    /// The private facts of each of the record's items.
    pub items: Vec<Facts>,
    /// Why the step goes ahead although some check is not green.
    pub justification: Option<Justification>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Justification {
    /// The id of the official who gave it.
    pub official: String,
    pub reason: String,
}

pub type Facts = BTreeMap<Field, Fact>;

/// Reads an item's facts by name. One of another type counts as absent.
pub trait ByName {
    fn value(&self, name: &str) -> Option<&Value>;

    fn text(&self, name: &str) -> Option<&str> {
        self.value(name)?.as_text()
    }

    fn number(&self, name: &str) -> Option<i32> {
        self.value(name)?.as_number()
    }

    fn date(&self, name: &str) -> Option<Date> {
        self.value(name)?.as_date()
    }

    fn money(&self, name: &str) -> Option<Money> {
        self.value(name)?.as_money()
    }
}

impl ByName for Facts {
    fn value(&self, name: &str) -> Option<&Value> {
        self.get(name).map(|fact| &fact.value)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub value: Value,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    Text(String),
    Number(i32),
    Date(Date),
    Money(Money),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ValueType {
    Text,
    Number,
    Date,
    Money,
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub const fn as_number(&self) -> Option<i32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub const fn as_date(&self) -> Option<Date> {
        if let Self::Date(date) = self { Some(*date) } else { None }
    }

    pub const fn as_money(&self) -> Option<Money> {
        if let Self::Money(money) = self { Some(*money) } else { None }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Money(money) => money.fmt(f),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Source {
    /// A government system's stored answer.
    System { adapter: String, answer: Digest },
    /// A declared pattern, in a document.
    Pattern { document: Digest, page: u32 },
    /// A model's reading of a document.
    Model { document: Digest, page: u32 },
    /// Stated in chat by a holder of this role.
    Person { role: Role },
    /// Carried over from the project's anchored records.
    History,
    /// The day on which the step was proposed.
    Today,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[default]
    None,
    Award,
    Advance,
    Certificate,
    Payment,
    Amendment,
    Redetermination,
    Extension,
    Termination,
    ProvisionalReception,
    FinalReception,
    Release,
    /// The balance of a work that began elsewhere.
    Opening,
    /// Replaces facts of the step that the record cites.
    Correction,
}

/// The result of one precondition, on one item or on the whole record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub name: Field,
    /// The item's position in the record, from 0.
    pub item: Option<u32>,
    pub light: Light,
}

/// Red blocks a draft. Yellow and unknown need a reason.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Light {
    Green,
    Unknown,
    Yellow,
    Red,
}
