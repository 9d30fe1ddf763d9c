//! Erasing from a store, probing it, and leaving notes in it.

use std::io;

use bytes::Bytes;
use govexe_core::{
    Digest,
    stored::{Key, Tombstone},
};

use super::{EvidenceError, EvidenceStore, Result};

const PROBE: &str = "notes/probe";

impl EvidenceStore {
    /// Puts a tombstone in an object's place, whether or not the object is there.
    pub async fn erase(&self, digest: Digest, tombstone: Tombstone) -> Result<()> {
        match self.get(digest).await {
            Err(EvidenceError::Erased { .. }) => Ok(()),
            Err(outage @ EvidenceError::Unavailable { .. }) => Err(outage),
            _ => self.replace(&Key::Object(digest), tombstone.to_string().into()).await,
        }
    }

    /// A small file of the daemon's own, which is no evidence and is neither listed nor copied.
    pub async fn note(&self, name: &str) -> Result<Option<Bytes>> {
        let path = format!("notes/{name}");
        self.0.read(&path).await.map_err(self.at(&path))
    }

    pub async fn leave_note(&self, name: &str, text: String) -> Result<()> {
        let path = format!("notes/{name}");
        self.0.replace(&path, text.into()).await.map_err(self.at(&path))
    }

    /// Checks that the store answers.
    pub async fn ping(&self) -> Result<()> {
        self.0.read(PROBE).await.map(drop).map_err(self.at(PROBE))
    }

    /// Whether it can be written, read and listed, and keeps a file from being written twice.
    pub async fn probe(&self) -> Result<String> {
        let probe = async {
            self.0.replace(PROBE, "first".into()).await?;
            self.0.create(PROBE, "second".into()).await?;
            self.0.list("notes").await?;
            match self.0.read(PROBE).await? {
                Some(kept) if kept == "first" => Ok(format!("{self} takes each file once")),
                _ => Err(io::Error::new(io::ErrorKind::Unsupported, "it lets a file be replaced")),
            }
        };
        probe.await.map_err(self.at(PROBE))
    }
}
