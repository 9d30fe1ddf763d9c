//! The pack: one zip with a project's transactions and the objects behind them.

mod payloads;
mod read;
mod unzip;
#[cfg(not(target_arch = "wasm32"))]
mod write;

use std::{collections::BTreeMap, io};

use govexe_core::{
    Digest, ProjectId, TxHash, canonical_json,
    format::{Format, Version},
    stored::Key,
};
pub use read::Pack;
use serde::{Deserialize, Serialize};
#[cfg(not(target_arch = "wasm32"))]
pub use write::write;

const INDEX: &str = "pack.json";
const DEPLOYMENT: &str = "deployment.json";

/// The largest document that the daemon takes in.
const MAX_MEMBER_BYTES: u64 = 256 << 20;
/// A pack is read into memory whole.
const MAX_BYTES: u64 = 4 << 30;
/// Each payload counts as a member too.
const MAX_MEMBERS: usize = 1_000_000;

/// The list of a pack's members. It guards against accidents only: a forger can rewrite it, and is caught by the hashes on chain.
#[derive(Debug, Serialize, Deserialize)]
struct Index {
    format: Version<Self>,
    /// The hash of every other member.
    members: BTreeMap<String, Digest>,
    project: ProjectId,
    /// In the order of the chain.
    transactions: Vec<TxHash>,
}

impl Format for Index {
    const NAME: &'static str = "pack";
}

impl Index {
    fn canonical(&self) -> Vec<u8> {
        // Nothing in it can fail to serialize.
        canonical_json(self).unwrap_or_default()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("a pack holds at most 4 GiB, 256 MiB in one file, and a million files and payloads")]
    TooLarge,
    #[error("this history has no project {0}")]
    UnknownProject(ProjectId),
    #[error(transparent)]
    Zip(#[from] rawzip::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn transaction_name(id: TxHash) -> String {
    format!("transactions/{id}.cbor")
}

fn member_name(key: &Key) -> String {
    match key {
        Key::Object(hash) | Key::Journal(hash) => format!("objects/{hash}"),
        Key::Payloads { session, head } => format!("{}/{session}-{head}", Key::PAYLOADS),
        Key::Dictionary(_) | Key::Erasure(_) => key.to_string(),
    }
}

/// Keeps count of a pack's size against the limits.
#[derive(Default)]
struct Size {
    members: usize,
    bytes: u64,
}

impl Size {
    fn add(&mut self, members: usize, bytes: u64) -> Result<(), PackError> {
        (self.members, self.bytes) = (self.members + members, self.bytes.saturating_add(bytes));
        let fits =
            bytes <= MAX_MEMBER_BYTES && self.bytes <= MAX_BYTES && self.members <= MAX_MEMBERS;
        fits.then_some(()).ok_or(PackError::TooLarge)
    }
}
