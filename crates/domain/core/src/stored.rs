//! What the evidence store holds besides plain objects, and where each thing lies.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Digest, ParseError, SessionId, journal::Entry};

/// A file's place in a store. It reads and parses as its path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// Named by the hash of its bytes.
    Object(Digest),
    /// Where a store keeps an object that is a finished journal, compressed.
    Journal(Digest),
    /// What many files of payloads have in common, named by the hash of its bytes.
    Dictionary(Digest),
    /// The [`Payloads`] of a journal, up to the entry whose hash is `head`.
    Payloads { session: SessionId, head: Digest },
    /// A signed order to erase, by the hash of the order.
    Erasure(Digest),
}

impl Key {
    pub const JOURNALS: &str = "journals";
    pub const DICTIONARIES: &str = "dictionaries";
    pub const PAYLOADS: &str = "payloads";
    pub const ERASURES: &str = "erasures";

    /// Of a journal that has entries.
    pub fn of_payloads(entries: &[Entry]) -> Option<Self> {
        let last = entries.last()?;
        Some(Self::Payloads { session: last.session.clone(), head: last.hash().ok()? })
    }

    /// The folder that holds all of a session's payloads, among others.
    pub fn prefix_of(session: &SessionId) -> String {
        format!("{}/{}", Self::PAYLOADS, &session.as_str()[..2])
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Object(hash) => write!(f, "{:02x}/{hash}", hash.as_bytes()[0]),
            Self::Journal(hash) => write!(f, "{}/{}", Self::JOURNALS, Self::Object(*hash)),
            Self::Dictionary(hash) => write!(f, "{}/{hash}", Self::DICTIONARIES),
            Self::Payloads { session, head } => {
                write!(f, "{}/{session}-{head}", Self::prefix_of(session))
            }
            Self::Erasure(order) => write!(f, "{}/{order}", Self::ERASURES),
        }
    }
}

impl FromStr for Key {
    type Err = ParseError;

    fn from_str(path: &str) -> Result<Self, ParseError> {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let key = match name.split_once('-') {
            Some((session, head)) => {
                Self::Payloads { session: session.parse()?, head: head.parse()? }
            }
            None if folder == Self::ERASURES => Self::Erasure(name.parse()?),
            None if folder == Self::DICTIONARIES => Self::Dictionary(name.parse()?),
            None if folder.starts_with(Self::JOURNALS) => Self::Journal(name.parse()?),
            None => Self::Object(name.parse()?),
        };
        let misplaced = || ParseError::new(path, "a path in an evidence store");
        (key.to_string() == path).then_some(key).ok_or_else(misplaced)
    }
}

/// One for each entry of a journal, in order. Each is checked against its entry, not the file
/// against a hash, so that one can be taken out and the others still hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payloads {
    pub payloads: Vec<Payload>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Payload {
    Said(String),
    Erased(Tombstone),
    Withheld,
}

/// Lies in the place of what was erased, which also keeps it from being stored again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tombstone {
    /// The hash of the committee's order.
    pub erased_by: Digest,
}

impl Tombstone {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }
}

impl fmt::Display for Tombstone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"erased_by":"{}"}}"#, self.erased_by)
    }
}
