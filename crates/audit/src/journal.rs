//! A journal's hash chain.

use govexe_core::{Digest, journal::Entry};

use crate::lineage::{Problem, require};

/// Gives the hash of the last entry. The first entry's `previous` is the component's hash.
pub(crate) fn head(entries: &[Entry]) -> Result<Digest, Problem> {
    let Some(first) = entries.first() else { return Err("a journal has no entry".into()) };
    let (session, mut head) = (&first.session, first.previous);
    for (position, entry) in (0..).zip(entries) {
        require!(
            (&entry.session, entry.position, entry.previous) == (session, position, head),
            "entry {position} of journal {session} does not follow the one before it"
        );
        head = Digest::of_json(entry).map_err(|error| error.to_string())?;
    }
    Ok(head)
}
