//! Which questions a skipped row would have changed the answer to.

use std::collections::BTreeMap;

use crate::{Key, Problem, SourceError};

/// A total that lacks a row is worse than no total, so such a question gets the row's problem.
#[derive(Debug, Default)]
pub struct Faults(BTreeMap<Key, Problem>);

impl Faults {
    pub fn add(&mut self, key: Key, problem: &Problem) {
        self.0.entry(key).or_insert_with(|| problem.clone());
    }

    pub fn check(&self, key: &Key) -> Result<(), SourceError> {
        self.0.get(key).map_or(Ok(()), |problem| Err(SourceError::Unreadable(problem.clone())))
    }
}
