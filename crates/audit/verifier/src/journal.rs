//! A journal's hash chain.

use std::collections::BTreeMap;

use govexe_core::{
    Digest, SessionId,
    attestation::Attestation,
    journal::{Entry, Journal},
};

use crate::problem::{Problem, require};

/// Gives the hash of the last entry. The first entry's `previous` is the component's hash.
pub(crate) fn head(entries: &[Entry]) -> Result<Digest, Problem> {
    let Some(first) = entries.first() else { return Err("a journal has no entry".into()) };
    let (session, mut head) = (&first.session, first.previous);
    for (position, entry) in (0..).zip(entries) {
        require!(
            (&entry.session, entry.position, entry.previous) == (session, position, head),
            "entry {position} of journal {session} does not follow the one before it"
        );
        head = entry.hash().map_err(|error| error.to_string())?;
    }
    Ok(head)
}

/// The entries that a project's earlier attestations hold, by session. A journal that is pinned
/// later must begin with them.
pub(crate) struct Attested<'a> {
    entries: BTreeMap<&'a SessionId, &'a [Entry]>,
    /// Those that an earlier run read, by the hash of the last.
    heads: Option<&'a BTreeMap<SessionId, Digest>>,
}

impl<'a> Attested<'a> {
    pub fn after(heads: Option<&'a BTreeMap<SessionId, Digest>>) -> Self {
        Self { entries: BTreeMap::new(), heads }
    }

    pub fn add(&mut self, attestation: Option<&'a Attestation>) {
        if let Some(entries @ [first, ..]) = attestation.map(|it| it.journal.as_slice()) {
            self.entries.insert(&first.session, entries);
        }
    }

    /// The journal's own chain of hashes must have been checked.
    pub fn check(&self, Journal { entries, .. }: &Journal) -> Result<(), Problem> {
        let Some(Entry { session, .. }) = entries.first() else { return Ok(()) };
        let has = |head: &Digest| entries.iter().flat_map(Entry::hash).any(|it| it == *head);
        let is_kept = match self.entries.get(session) {
            Some(attested) => entries.starts_with(attested),
            None => self.heads.and_then(|heads| heads.get(session)).is_none_or(has),
        };
        require!(is_kept, "journal {session} was rewritten after it was attested");
        Ok(())
    }
}
