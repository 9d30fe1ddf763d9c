//! Objects by hash, as a replay needs them.

use govexe_audit::Objects;
use govexe_core::{Digest, journal::Entry};
use govexe_harness::Step;
use serde::de::DeserializeOwned;

use crate::outcome::{Stop, require};

#[derive(Clone, Copy)]
pub(crate) struct Source<'a>(pub &'a dyn Objects);

impl Source<'_> {
    pub fn bytes(self, hash: Digest) -> Result<Vec<u8>, Stop> {
        let read = self.0.get(hash).map_err(|error| Stop::Unreadable(error.to_string()))?;
        let bytes = read
            .ok_or_else(|| Stop::Skipped(format!("{} is withheld or erased", self.0.path(hash))))?;
        require!(Digest::of(&bytes) == hash, "{} has been altered", self.0.path(hash));
        Ok(bytes)
    }

    pub fn json<T: DeserializeOwned>(self, hash: Digest) -> Result<T, Stop> {
        serde_json::from_slice(&self.bytes(hash)?)
            .map_err(|error| Stop::Differs(format!("{} is unreadable: {error}", self.0.path(hash))))
    }

    /// The entries with their payloads.
    pub fn steps(self, entries: &[Entry]) -> Result<Vec<Step>, Stop> {
        let step = |entry: &Entry| {
            let payload = String::from_utf8(self.bytes(entry.payload)?).map_err(Stop::differs)?;
            Ok(Step { entry: entry.clone(), payload })
        };
        entries.iter().map(step).collect()
    }
}
