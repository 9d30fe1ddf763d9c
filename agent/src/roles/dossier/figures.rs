//! Each document's figures, weighed against the account, the systems and the other documents.

use std::collections::BTreeMap;

use govexe_core::{
    Field, Money,
    accounts::{CERTIFIED, CONTRACTED, Mark, OWED, REDETERMINED, VALUE},
    borne::BorneBy,
    record::{ByName, Source},
};
use govexe_reading::{Known, Quantity, Standing};

use super::{Dossier, Item};
use crate::roles::reader::{Document, Need, Sheet};

/// A budget is an estimate, which may change from one paper to the next and which nothing posts.
pub(super) const BUDGET: &str = "budget";

impl Dossier {
    /// `sources` begins with the sheet of each document. The second pass knows what the first read.
    pub(super) fn weigh_figures(&mut self, documents: &mut [Document], sources: &mut [Sheet]) {
        self.add_sources(documents);
        for is_second in [false, true] {
            for (document, sheet) in documents.iter_mut().zip(&mut *sources) {
                let needs = self.needs(document, &sheet.name);
                let item = self.items.iter().find(|it| it.has_document(document));
                let known = item.map(|item| self.known(item, document, &needs, is_second));
                document.weigh(&needs, &known.unwrap_or_default());
                *sheet = document.sheet_as(&sheet.name);
            }
            self.assemble(sources);
        }
    }

    /// Whatever the policy lists, an act that awards gives a price, and one that names a recorded
    /// contract is about that contract.
    fn add_sources(&mut self, documents: &[Document]) {
        let is_one_award = self.rules.posting.is(Mark::Award) && self.items.len() == 1;
        let mut added = Vec::new();
        for document @ Document { sheet, .. } in documents {
            let price = document.awarding_field().filter(|_| is_one_award);
            added.extend(price.map(|field| ("amount", format!("{}.{field}", sheet.name))));
            let contracts = &self.books.accounts.contracts;
            let is_recorded = sheet.facts.text("contract").is_some_and(|it| contracts.contains_key(it));
            let is_decisive = self.rules.step.documents.iter().any(|class| class.as_str() == sheet.name);
            added.extend((is_recorded && is_decisive).then(|| ("contract", format!("{}.contract", sheet.name))));
        }
        for (fact, source) in added {
            let listed = self.rules.step.facts.get_mut(fact).filter(|it| !it.contains(&source));
            let Some(listed) = listed else { continue };
            let at = listed.iter().take_while(|it| !it.starts_with(govexe_config::sheets::HISTORY)).count();
            listed.insert(at, source);
        }
    }

    /// The money facts that this step takes from a document of this class.
    pub(super) fn needs(&self, document: &Document, class: &str) -> Vec<Need> {
        let money = self.rules.fields.iter().filter(|it| it.value_type == govexe_core::record::ValueType::Money);
        let needs = money.filter_map(|spec| {
            let (_, sources) = self.rules.step.sources().find(|(name, _)| **name == spec.name)?;
            let column = sources.iter().find_map(|it| it.strip_prefix(class)?.strip_prefix('.'))?;
            let column: Field = column.parse().ok()?;
            let named = document.quantity(&column);
            let quantity = match named {
                Some(quantity) if quantity != Quantity::Decided => quantity,
                _ if spec.name.as_str() == BUDGET => Quantity::Budget,
                _ if self.changes_a_value() => Quantity::Change,
                _ => Quantity::Price,
            };
            let is_required = self.rules.step.facts.contains_key(&spec.name);
            Some(Need { fact: spec.name.clone(), column, quantity, is_named: named.is_some(), is_required })
        });
        needs.collect()
    }

    /// Whether the step moves what an existing contract is worth.
    pub(super) fn changes_a_value(&self) -> bool {
        let opens = self.rules.posting.is(Mark::Award) || self.rules.posting.is(Mark::Opening);
        !opens && VALUE.iter().any(|balance| self.moves(balance))
    }

    fn moves(&self, balance: &str) -> bool {
        self.rules.posting.balances().any(|it| it.name.as_str() == balance)
    }

    fn known(&self, item: &Item, document: &Document, needs: &[Need], with_documents: bool) -> Known {
        let account = item.text("contract").and_then(|it| self.books.accounts.contracts.get(it));
        let standing = account.map(|account| {
            let money = |amount| Money { amount, currency: account.currency };
            Standing {
                contracted: money(account.totals[CONTRACTED]),
                value: money(VALUE.iter().map(|balance| account.totals[*balance]).sum()),
                certified: money(account.totals[CERTIFIED]),
            }
        });
        let owed = account.zip(item.number("certificate")).and_then(|(account, number)| {
            Some(Money { amount: account.certificate(number)?.totals[OWED], currency: account.currency })
        });
        let mut elsewhere = Vec::new();
        for sheet in item.sheets.iter().filter(|it| it.document != Some(document.file.hash)) {
            // An invoice and its order give two facts, which are the same when it is paid whole.
            let is_paying = needs.iter().any(|it| [Quantity::Billed, Quantity::Ordered].contains(&it.quantity));
            let is_relevant = |column: &Field| {
                let source = format!("{}.{column}", sheet.name);
                let mut facts = self.rules.step.facts.iter().filter(|(_, it)| it.contains(&source));
                facts.any(|(fact, _)| is_paying || needs.iter().any(|need| need.fact == *fact))
            };
            let sure = sheet.facts.iter().filter(|(column, _)| is_relevant(column) && !sheet.doubts.contains_key(*column));
            elsewhere.extend(sure.filter_map(|(_, fact)| match fact.source {
                Source::System { .. } => Some((fact.value.as_money()?, BorneBy::System)),
                Source::Pattern { .. } if with_documents => Some((fact.value.as_money()?, BorneBy::Document)),
                _ => None,
            }));
        }
        elsewhere.extend(owed.map(|owed| (owed, BorneBy::Account)));
        let stated = needs.iter().filter_map(|need| {
            let fact = item.facts.get(&need.fact).filter(|it| matches!(it.source, Source::Person { .. }))?;
            Some((need.quantity, fact.value.as_money()?))
        });
        let stated: BTreeMap<_, _> = stated.collect();
        Known { account: standing, elsewhere, stated, reprices: self.moves(REDETERMINED) }
    }
}
