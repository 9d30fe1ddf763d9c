//! Which questions a skipped row would have changed the answer to.

use std::collections::BTreeMap;

use crate::{Key, Problem, SourceError, text::fold};

/// A total that lacks a row is worse than no total, so such a question gets the row's problem.
#[derive(Debug, Default)]
pub struct Faults(BTreeMap<Key, Fault>);

#[derive(Debug)]
struct Fault {
    problem: Problem,
    /// The skipped rows, folded, for a search to run into.
    text: String,
}

impl Faults {
    pub fn add(&mut self, key: Key, problem: &Problem, text: &str) {
        let new = || Fault { problem: problem.clone(), text: String::new() };
        self.0.entry(key).or_insert_with(new).text += &fold(text);
    }

    pub fn check(&self, key: &Key) -> Result<(), SourceError> {
        refuse(self.0.get(key))
    }

    pub(crate) fn check_search(&self, folded_words: &[String]) -> Result<(), SourceError> {
        refuse(self.0.values().find(|it| folded_words.iter().all(|word| it.text.contains(word))))
    }
}

fn refuse(fault: Option<&Fault>) -> Result<(), SourceError> {
    fault.map_or(Ok(()), |fault| Err(SourceError::Unreadable(fault.problem.clone())))
}
