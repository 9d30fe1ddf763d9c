//! The manifest: the list of all that a decision rests on. Its hash is the evidence hash.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, Salt};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "govexe.manifest/1")]
pub struct Manifest {
    pub salt: Salt,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// `record`, `annex`, a class of document or an adapter's name. Never a file's name.
    pub label: String,
    /// The SHA-256 of the file as it is.
    pub hash: Digest,
    pub metadata: Metadata,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Metadata {
    pub nature: Nature,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Nature {
    /// The only nature that anyone may see.
    Record,
    Annex,
    Document,
    SystemAnswer,
}

impl Manifest {
    /// The hash of the first entry of a nature.
    pub fn find(&self, nature: Nature) -> Option<Digest> {
        self.entries.iter().find(|entry| entry.metadata.nature == nature).map(|entry| entry.hash)
    }
}
