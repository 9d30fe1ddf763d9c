//! The evidence store as the verifier reads it.

use std::io;

use govexe_audit::{Hashed, Objects};
use govexe_core::stored::Key;
use govexe_store::{BlockingStore, EvidenceError, EvidenceStore};
use tokio::task::block_in_place;

/// Lets the verifier read the evidence store. Each read blocks the calling thread.
#[derive(Clone)]
pub struct Evidence(BlockingStore);

impl Evidence {
    pub fn new(store: EvidenceStore) -> Self {
        Self(BlockingStore::new(store))
    }

    pub fn store(&self) -> &EvidenceStore {
        self.0.store()
    }
}

impl Objects for Evidence {
    fn read(&self, key: &Key) -> io::Result<Option<Hashed>> {
        Ok(block_in_place(|| self.0.read(key)).map_err(io::Error::other)?.map(Hashed::new))
    }

    fn payloads(&self, key: &Key, _: usize) -> io::Result<Option<Vec<Hashed>>> {
        match block_in_place(|| self.0.payloads(key)) {
            Ok(payloads) => Ok(payloads.map(|all| all.into_iter().map(Hashed::from).collect())),
            Err(EvidenceError::Altered { .. }) => Ok(Some(Vec::new())),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Key>> {
        block_in_place(|| self.0.list(folder)).map_err(io::Error::other)
    }

    fn path(&self, key: &Key) -> String {
        block_in_place(|| self.0.place(key))
    }
}
