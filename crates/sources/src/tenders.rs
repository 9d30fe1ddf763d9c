//! Procedures by number, and the search over them.

use std::collections::BTreeMap;

use govexe_core::adapter::{Answer, MAX_MATCHES, Query, Tender};
use itertools::Itertools;

use crate::{Faults, Index, Key, SourceError, text::fold};

pub struct TenderIndex {
    entries: BTreeMap<Key, Entry>,
    faults: Faults,
}

struct Entry {
    tender: Box<Tender>,
    /// Each identifier folded, between line ends.
    identifiers: Box<str>,
    /// The title's and the suppliers' words, folded.
    words: Box<str>,
}

impl TenderIndex {
    pub fn new(tenders: impl IntoIterator<Item = (Key, Box<Tender>)>, faults: Faults) -> Self {
        let entries = tenders.into_iter().map(|(key, tender)| (key, Entry::new(tender))).collect();
        Self { entries, faults }
    }

    fn tender(&self, number: &str) -> Result<Answer, SourceError> {
        let key = Key::of(number);
        self.faults.check(&key)?;
        Ok(self.entries.get(&key).map_or(Answer::NotFound, |it| Answer::Tender(it.tender.clone())))
    }

    /// What matches an identifier, or failing that, what has all the words.
    fn search(&self, text: &str) -> Result<Answer, SourceError> {
        let words = folded_words(text).collect_vec();
        if words.is_empty() {
            return Ok(Answer::NotFound);
        }
        let identifier = format!("\n{}\n", words.concat());
        let mut found = self.matching(|entry| entry.identifiers.contains(&identifier));
        if found.is_empty() {
            self.faults.check_search(&words)?;
            found = self.matching(|entry| words.iter().all(|word| entry.words.contains(word)));
        } else {
            self.faults.check_search(&[words.concat()])?;
        }
        if found.is_empty() {
            return Ok(Answer::NotFound);
        }
        let tenders = found
            .iter()
            .take(MAX_MATCHES)
            .map(|(key, entry)| self.faults.check(key).map(|()| Tender::clone(&entry.tender)))
            .try_collect()?;
        Ok(Answer::Matches { tenders, total: found.len().try_into().unwrap_or(u32::MAX) })
    }

    fn matching(&self, test: impl Fn(&Entry) -> bool) -> Vec<(&Key, &Entry)> {
        self.entries.iter().filter(|(_, entry)| test(entry)).collect()
    }
}

impl Entry {
    fn new(mut tender: Box<Tender>) -> Self {
        tender.contracts.shrink_to_fit();
        let of_contracts = tender.contracts.iter().flat_map(|contract| {
            [
                Some(&contract.number),
                contract.file_number.as_ref(),
                contract.supplier_tax_id.as_ref(),
            ]
        });
        let identifiers = [Some(&tender.number), tender.file_number.as_ref()]
            .into_iter()
            .chain(of_contracts)
            .flatten()
            .map(|identifier| fold(identifier))
            .join("\n");
        let suppliers = tender.contracts.iter().filter_map(|contract| contract.supplier.as_ref());
        let words = suppliers.chain([&tender.title]).flat_map(|name| folded_words(name)).join(" ");
        Self { identifiers: format!("\n{identifiers}\n").into(), words: words.into(), tender }
    }
}

fn folded_words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(fold).filter(|word| !word.is_empty())
}

impl Index for TenderIndex {
    fn answers(query: &Query) -> bool {
        matches!(query, Query::Tender { .. } | Query::Search { .. })
    }

    fn answer(&self, query: &Query) -> Result<Answer, SourceError> {
        match query {
            Query::Tender { number } => self.tender(number),
            Query::Search { text } => self.search(text),
            Query::Payments { .. } | Query::Document { .. } => Err(SourceError::Unsupported),
        }
    }

    fn tenders(&self) -> Result<Vec<Tender>, SourceError> {
        let whole = self.entries.iter().filter(|(key, _)| self.faults.check(key).is_ok());
        Ok(whole.map(|(_, entry)| Tender::clone(&entry.tender)).collect())
    }
}
