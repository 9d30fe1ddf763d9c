//! Reading a file as it was given to the store, from a task or from a thread that may block.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use bytes::Bytes;
use futures::executor::block_on;
use govexe_core::{
    Digest,
    stored::{Key, Payload},
};
use tokio::runtime::Handle;

use super::{EvidenceStore, Result, compression};

/// A dictionary has about 50 KB.
const MOST_DICTIONARIES: usize = 128;

/// A store whose reads block the calling thread. It keeps the dictionaries that it has read.
#[derive(Clone)]
pub struct BlockingStore {
    store: EvidenceStore,
    runtime: Handle,
    dictionaries: Arc<Mutex<BTreeMap<Digest, Bytes>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub store: &'a EvidenceStore,
    blocking: Option<&'a BlockingStore>,
}

impl EvidenceStore {
    pub(super) fn reader(&self) -> Reader<'_> {
        Reader { store: self, blocking: None }
    }
}

impl BlockingStore {
    pub fn new(store: EvidenceStore) -> Self {
        Self { store, runtime: Handle::current(), dictionaries: Arc::default() }
    }

    pub fn store(&self) -> &EvidenceStore {
        &self.store
    }

    /// What was stored under a key. Nothing in it has been checked.
    pub fn read(&self, key: &Key) -> Result<Option<Bytes>> {
        Ok(block_on(self.reader().read(key))?.map(|(_, bytes)| bytes))
    }

    /// All the payloads of a journal, unchecked.
    pub fn payloads(&self, key: &Key) -> Result<Option<Vec<Payload>>> {
        block_on(self.reader().payloads(key))
    }

    pub fn list(&self, folder: &str) -> Result<Vec<Key>> {
        self.runtime.block_on(self.store.list(folder))
    }

    /// Where a file is, for a message that says what is wrong with it.
    pub fn place(&self, key: &Key) -> String {
        block_on(self.reader().place(key))
    }

    fn reader(&self) -> Reader<'_> {
        Reader { store: &self.store, blocking: Some(self) }
    }
}

impl Reader<'_> {
    /// A file's contents and the key that they were found under, which for an object may be a
    /// journal's.
    pub async fn read(self, key: &Key) -> Result<Option<(Key, Bytes)>> {
        let Some((key, file)) = self.find(key).await? else { return Ok(None) };
        let dictionary = match compression::dictionary_of(&key, &file) {
            Some(hash) => self.dictionary(hash).await?.unwrap_or_default(),
            None => Bytes::new(),
        };
        let bytes = compression::undo(&key, file, &dictionary);
        Ok(Some((key, bytes)))
    }

    /// The file's place, and that of its dictionary if that is what keeps it from being read.
    pub async fn place(self, key: &Key) -> String {
        let Ok(Some((key, file))) = self.find(key).await else { return self.store.place(key) };
        let place = self.store.place(&key);
        match compression::dictionary_of(&key, &file) {
            Some(hash) if matches!(self.dictionary(hash).await, Ok(None)) => {
                format!("{place}, or its dictionary {}", self.store.place(&Key::Dictionary(hash)))
            }
            _ => place,
        }
    }

    /// Gives `None` for one that is missing or altered.
    pub async fn dictionary(self, hash: Digest) -> Result<Option<Bytes>> {
        let kept =
            || Some(self.blocking?.dictionaries.lock().unwrap_or_else(PoisonError::into_inner));
        let known = kept().and_then(|kept| kept.get(&hash).cloned());
        if known.is_some() {
            return Ok(known);
        }
        let found = self.stored(&Key::Dictionary(hash)).await?.filter(|it| Digest::of(it) == hash);
        if let Some((mut kept, found)) = kept().zip(found.clone()) {
            if kept.len() == MOST_DICTIONARIES {
                kept.pop_first();
            }
            kept.insert(hash, found);
        }
        Ok(found)
    }

    async fn find(self, key: &Key) -> Result<Option<(Key, Bytes)>> {
        Ok(match (self.stored(key).await?, key) {
            (None, Key::Object(hash)) => {
                let key = Key::Journal(*hash);
                self.stored(&key).await?.map(|file| (key, file))
            }
            (file, _) => file.map(|file| (key.clone(), file)),
        })
    }

    /// A file's bytes as they are stored, without decompressing them.
    pub async fn stored(self, key: &Key) -> Result<Option<Bytes>> {
        let (files, path) = (&self.store.0, key.to_string());
        let file = match self.blocking {
            Some(BlockingStore { runtime, .. }) => files.read_blocking(&path, runtime),
            None => files.read(&path).await,
        };
        file.map_err(self.store.at(&path))
    }
}
