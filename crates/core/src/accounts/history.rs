//! A project's anchored items with their corrections applied, and what follows from them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Account, Accounts, PostingError, Totals};
use crate::{
    Currency, Date, Kind, TxHash,
    record::{Annex, ByName, Effect, Facts, Record},
};

/// A correction's fact `corrected_amount` replaces `amount`, and so on.
const CORRECTED: &str = "corrected_";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ItemRef {
    pub tx: TxHash,
    /// From 1.
    pub item: i32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AnchoredItem {
    pub at: ItemRef,
    pub kind: Kind,
    pub effect: Effect,
    pub facts: Facts,
}

impl AnchoredItem {
    pub fn correct(&mut self, correction: &Facts) {
        for (name, fact) in correction {
            if let Some(Ok(replaced)) = name.as_str().strip_prefix(CORRECTED).map(str::parse) {
                self.facts.insert(replaced, fact.clone());
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("item {} of transaction {} cannot be posted: {cause}", at.item, at.tx)]
pub struct HistoryError {
    pub at: ItemRef,
    pub cause: PostingError,
}

/// A contract's totals from one day until the next on which they moved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DailyBalance {
    pub contract: String,
    pub currency: Currency,
    pub since: Date,
    pub until: Option<Date>,
    pub totals: Totals,
}

/// Every item that a project has anchored, oldest first, across handovers.
#[derive(Debug, Clone, Default)]
pub struct History {
    items: Vec<AnchoredItem>,
}

impl History {
    /// Adds the next step. Its annex, where it may be seen, adds the private facts.
    pub fn push(&mut self, tx: TxHash, record: &Record, annex: Option<&Annex>) {
        for (item, facts) in (1..).zip(record.whole_items(annex)) {
            if record.effect == Effect::Correction {
                let named =
                    record.cites.zip(facts.number("item")).map(|(tx, item)| ItemRef { tx, item });
                if let Some(target) = self.items.iter_mut().find(|it| Some(it.at) == named) {
                    target.correct(&facts);
                }
            }
            let (kind, effect) = (record.kind.clone(), record.effect);
            self.items.push(AnchoredItem { at: ItemRef { tx, item }, kind, effect, facts });
        }
    }

    pub fn items(&self) -> &[AnchoredItem] {
        &self.items
    }

    /// The accounts at the end of a day, by each act's own date, or as they stand.
    ///
    /// A correction counts from the date of what it corrects, since the mistake was never true.
    pub fn accounts(&self, as_of: Option<Date>) -> Result<Accounts, HistoryError> {
        match as_of {
            Some(day) => self.accounts_of(|item| item.facts.date("date") <= Some(day)),
            None => post(Accounts::default(), self.items.iter()),
        }
    }

    /// Each contract's totals at the end of each day on which they moved, as [`Self::accounts`]
    /// would give them, in one pass.
    pub fn balances(&self) -> Result<Vec<DailyBalance>, HistoryError> {
        let opened = self.accounts(None)?.0;
        let mut movements = BTreeMap::<_, Totals>::new();
        for item in &self.items {
            let (Some((contract, account)), Some(day), false) = (
                item.facts.text("contract").and_then(|it| opened.get_key_value(it)),
                item.facts.date("date"),
                matches!(item.effect, Effect::None | Effect::Correction),
            ) else {
                continue;
            };
            let alone = Accounts([(contract.clone(), Account::new(account.currency))].into());
            for moved in post(alone, [item].into_iter())?.0.into_values() {
                *movements.entry((contract, day, account.currency)).or_default() += moved.totals;
            }
        }
        let mut balances = Vec::<DailyBalance>::new();
        for ((contract, day, currency), mut totals) in movements {
            if let Some(before) = balances.last_mut().filter(|it| it.contract == *contract) {
                before.until = Some(day);
                totals += before.totals;
            }
            let contract = contract.clone();
            balances.push(DailyBalance { contract, currency, since: day, until: None, totals });
        }
        Ok(balances)
    }

    /// The accounts without one item, to which its corrected form can be posted.
    pub fn accounts_without(&self, left_out: ItemRef) -> Result<Accounts, HistoryError> {
        self.accounts_of(|item| item.at != left_out)
    }

    fn accounts_of(
        &self,
        counts: impl Fn(&&AnchoredItem) -> bool,
    ) -> Result<Accounts, HistoryError> {
        // An item may count while its award does not, so every account is open from the start.
        let mut empty = self.accounts(None)?;
        empty.0.values_mut().for_each(|account| *account = Account::new(account.currency));
        let mut accounts = post(empty, self.items.iter().filter(counts))?;
        accounts.0.retain(|_, account| *account != Account::new(account.currency));
        Ok(accounts)
    }

    /// The latest value of each fact about the project as a whole: its title, budget and tender.
    pub fn facts(&self) -> Facts {
        let general = |item: &&AnchoredItem| matches!(item.effect, Effect::None | Effect::Opening);
        self.items.iter().filter(general).flat_map(|item| item.facts.clone()).collect()
    }

    /// The facts with which a contract was awarded or imported.
    pub fn award(&self, contract: &str) -> Option<&Facts> {
        let awards =
            self.items.iter().filter(|it| matches!(it.effect, Effect::Award | Effect::Opening));
        awards.map(|item| &item.facts).find(|facts| facts.text("contract") == Some(contract))
    }
}

fn post<'a>(
    mut accounts: Accounts,
    items: impl Iterator<Item = &'a AnchoredItem>,
) -> Result<Accounts, HistoryError> {
    for AnchoredItem { at, effect, facts, .. } in items {
        accounts.post(*effect, facts).map_err(|cause| HistoryError { at: *at, cause })?;
    }
    Ok(accounts)
}
