//! The record: all that the signers of one decision should weigh.
//!
//! A record is public. What could name a person is sealed, and [`Private`] opens it. A record of
//! version 1 has the fields up to `cites`, and is written back just as it was read.

pub mod limits;
mod private;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::private::{Annex, Hidden, Justification, Private, Secret, Words};
pub use crate::facts::{ByName, Fact, Facts, Source, Value, ValueType};
use crate::{
    Action, Amount, Effect, Field, Kind, Money, PartyId, ProjectId, Role, Stage, Text, TxHash,
    borne::Borne,
    format::{Format, Version},
    posting_rules::{Change, Chart, Mark, Posting},
};

/// A correction's fact `corrected_amount` replaces `amount`, and so on.
pub const CORRECTED: &str = "corrected_";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    pub format: Version<Self>,
    pub project: ProjectId,
    pub action: Action,
    pub from: Option<Stage>,
    pub to: Stage,
    pub kind: Kind,
    /// The name of the posting rule that applies to each item.
    pub effect: Effect,
    /// One or more of this kind, such as a month's certificates of every contract.
    pub items: Vec<Facts>,
    pub checks: Vec<Check>,
    /// The step that this one corrects, resumes or continues, or the last of the work that it voids.
    pub cites: Option<TxHash>,
    /// That rule, as the project's locked configuration has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub posting: Option<Arc<Posting>>,
    /// The contractor of each item, in a step that opens contracts or corrects whose one is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parties: Vec<PartyId>,
    /// The accounts that it changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accounts: Vec<Change>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settled: Vec<Settlement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub borne: Vec<Borne>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Asker>,
    /// Why the step goes ahead although some check is not green.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Value>,
}

/// The result of one precondition, on one item or on the whole record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub name: Field,
    /// The item's position in the record, from 0.
    pub item: Option<u32>,
    pub light: Light,
    /// What is wrong, with its figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Words>,
}

/// Something unusual that the Watcher saw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Flag {
    pub name: Text,
    pub seen: Words,
}

/// A value that was in doubt or in dispute. The item has the one that was settled on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settlement {
    /// The item's position in the record, from 0.
    pub item: u32,
    pub field: Field,
    /// The doubtful reading, or the value that another source gave.
    pub read: Fact,
    /// A system, or the official who asked for the step.
    pub by: Source,
    /// Whether `read` was set aside, and not confirmed.
    pub overruled: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Correction {
    /// The kind of the step that is corrected.
    pub kind: Kind,
    /// The old values that this correction replaces.
    pub replaced: Facts,
    /// Whether the item never took place.
    pub cancels: bool,
}

/// The official who asked for a step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Asker {
    /// Absent in a record of version 1, whose annex names only who gave a reason.
    pub role: Option<Role>,
    /// Their id in the mandates.
    pub official: Value,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct ItemRef {
    pub tx: TxHash,
    /// From 1.
    pub item: i32,
}

/// What a correction does to one earlier item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Amendment {
    pub of: ItemRef,
    /// The right values.
    pub facts: Facts,
    pub party: Option<PartyId>,
    pub cancels: bool,
}

impl Format for Record {
    const NAME: &'static str = "record";
}

impl Record {
    /// Its posting rule. A record of version 1 names one of the standard rules.
    pub fn posting(&self) -> Option<Arc<Posting>> {
        static STANDARD: LazyLock<BTreeMap<&Effect, Arc<Posting>>> = LazyLock::new(|| {
            let chart = Chart::standard();
            let effects = chart.effects.keys();
            effects.filter_map(|it| Some((it, Arc::new(chart.posting(it)?)))).collect()
        });
        if self.format.is_first() {
            STANDARD.get(&self.effect).cloned()
        } else {
            self.posting.clone()
        }
    }

    /// What it does to earlier items, if it is a correction.
    pub fn amendments(&self) -> impl Iterator<Item = Amendment> {
        let cited = self.cites.filter(|_| self.posting().is_some_and(|it| it.is(Mark::Correction)));
        self.items.iter().enumerate().filter_map(move |(index, facts)| {
            Some(Amendment {
                of: ItemRef { tx: cited?, item: facts.number("item")? },
                facts: corrected(facts),
                party: self.parties.get(index).copied(),
                cancels: self.correction.as_ref().is_some_and(|it| it.cancels),
            })
        })
    }

    /// What the step carries in each currency: the size of each item's figure, added up.
    pub fn amounts(&self) -> Vec<Money> {
        let mut totals = BTreeMap::<_, Amount>::new();
        for Money { amount, currency } in self.figures() {
            *totals.entry(currency).or_default() += amount.abs();
        }
        totals.into_iter().map(|(currency, amount)| Money { amount, currency }).collect()
    }

    /// Each item's `amount`, or else the largest other that is posted or corrected.
    pub fn figures(&self) -> Vec<Money> {
        let posting = self.posting().unwrap_or_default();
        let cancelled = self.correction.as_ref().filter(|it| it.cancels);
        let figures = self.items.iter().filter_map(|item| {
            let (posted, corrected) = (posting.amounts(), corrected(item));
            let others = corrected.iter().chain(cancelled.into_iter().flat_map(|it| &it.replaced));
            let others = others.filter(|(name, _)| name.as_str() != "budget");
            let others = others.filter_map(|(_, fact)| fact.value.as_money());
            let others = posted.filter_map(|name| item.money(name.as_str())).chain(others);
            item.money("amount").or_else(|| others.max_by_key(|it| it.amount.abs()))
        });
        figures.collect()
    }

    /// The reason for going ahead and who gave it, once they have been opened.
    pub fn justification(&self) -> Option<Justification> {
        let official = self.asked.as_ref().map(|it| it.official.to_string()).unwrap_or_default();
        Some(Justification { official, reason: self.reason.as_ref()?.as_text()?.to_owned() })
    }

    /// Every fact that it holds, in its items and elsewhere, by name.
    pub fn facts_mut(&mut self) -> impl Iterator<Item = (&Field, &mut Fact)> {
        let settled = self.settled.iter_mut().map(|it| (&it.field, &mut it.read));
        let replaced = self.correction.iter_mut().flat_map(|it| &mut it.replaced);
        self.items.iter_mut().flatten().chain(settled).chain(replaced)
    }
}

/// The right values that a correction's item gives, under the names of the facts that they replace.
pub fn corrected(item: &Facts) -> Facts {
    let replacing = |(name, fact): (&Field, &Fact)| {
        Some((name.as_str().strip_prefix(CORRECTED)?.parse().ok()?, fact.clone()))
    };
    item.iter().filter_map(replacing).collect()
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
