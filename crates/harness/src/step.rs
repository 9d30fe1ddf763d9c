//! One step of a session: its public entry and its private payload, as the bytes that are hashed.

use govexe_core::{Digest, Salt, canonical_json, journal::Entry};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Debug, Clone)]
pub struct Step {
    pub entry: Entry,
    /// JSON that reads as a [`Payload`].
    pub payload: String,
}

/// What was said in a step. The salt keeps the entry's hash from confirming a guess at it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payload<'a> {
    pub salt: Salt,
    #[serde(borrow)]
    pub event: &'a RawValue,
    /// The input of each of the entry's calls.
    #[serde(borrow)]
    pub inputs: Vec<&'a RawValue>,
}

impl Step {
    pub fn payload(&self) -> serde_json::Result<Payload<'_>> {
        serde_json::from_str(&self.payload)
    }

    /// The entry's canonical JSON, and its hash.
    pub fn sealed(&self) -> serde_json::Result<(String, Digest)> {
        let bytes = canonical_json(&self.entry)?;
        Ok((String::from_utf8_lossy(&bytes).into_owned(), Digest::of(&bytes)))
    }
}
