//! Where evidence comes from.

use std::io;

use bytes::Bytes;
use govexe_core::{
    Digest,
    format::{self, FormatError},
    stored::{Key, Payload},
};
use serde::de::DeserializeOwned;

/// The files of a store or a pack, given as they are. Nothing in them is trusted.
pub trait Objects: Sync {
    /// Reads an object or an order to erase.
    fn read(&self, key: &Key) -> io::Result<Option<Hashed>>;

    /// Reads the payloads of a journal of `count` entries. A malformed file gives an empty list.
    fn payloads(&self, key: &Key, count: usize) -> io::Result<Option<Vec<Hashed>>>;

    /// The keys under a folder such as [`Key::ERASURES`].
    fn list(&self, folder: &str) -> io::Result<Vec<Key>>;

    /// The path that a report gives for a file.
    fn path(&self, key: &Key) -> String {
        key.to_string()
    }
}

/// Bytes with their SHA-256, so that they are hashed once however often they are compared.
/// Cheap to clone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hashed {
    digest: Digest,
    bytes: Bytes,
}

/// Who may see an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Manifests, records, attestations and configurations.
    Public,
    /// Also documents, secrets, annexes, systems' answers, who holds which mandate, and the payloads,
    /// finished journals and components that a replay needs.
    Auditor,
}

/// What lies in the place of a payload that is not shown.
const WITHHELD: &str = "null";

impl Hashed {
    pub fn new(bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self { digest: Digest::of(&bytes), bytes }
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, FormatError> {
        format::read(&self.bytes)
    }

    pub fn is_withheld(&self) -> bool {
        self.bytes == WITHHELD
    }
}

impl From<Payload> for Hashed {
    fn from(payload: Payload) -> Self {
        match payload {
            Payload::Said(said) => Self::new(said),
            Payload::Erased(tombstone) => Self::new(tombstone.to_string()),
            Payload::Withheld => Self::new(WITHHELD),
        }
    }
}
