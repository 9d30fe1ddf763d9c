//! The evidence store: write-once files in a folder or a bucket. Only erasure replaces one.

mod bucket;
mod compression;
mod copy;
mod error;
mod folder;
mod payloads;
mod reading;
mod settings;
mod upkeep;

use std::{io, sync::Arc};
use {govexe_core::format, serde::de::DeserializeOwned};

use async_trait::async_trait;
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use govexe_core::{
    Digest,
    stored::{Key, Tombstone},
};
use tokio::runtime::Handle;

pub use self::{
    copy::{Copied, Mirror},
    error::{EvidenceError, erased_notice},
    payloads::Repeats,
    reading::BlockingStore,
    settings::{Credentials, Settings, SettingsError},
};

/// How many files one call reads or writes at a time.
const AT_ONCE: usize = 16;

type Result<T> = std::result::Result<T, EvidenceError>;

/// A back end that stores files by path. A write is atomic, and is on disk when it returns.
#[async_trait]
trait Files: Send + Sync {
    async fn read(&self, path: &str) -> io::Result<Option<Bytes>>;
    /// Reads a file from a thread that is allowed to block.
    fn read_blocking(&self, path: &str, runtime: &Handle) -> io::Result<Option<Bytes>> {
        runtime.block_on(self.read(path))
    }
    /// Writes a new file. Returns false if one exists under that key, and leaves that one as it is.
    async fn create(&self, path: &str, bytes: Bytes) -> io::Result<bool>;
    async fn replace(&self, path: &str, bytes: Bytes) -> io::Result<()>;
    /// The paths of the files under a folder, at any depth.
    async fn list(&self, folder: &str) -> io::Result<Vec<String>>;
    /// The file's full path or URL, for messages to the operator.
    fn place(&self, path: &str) -> String;
}

/// A handle that is cheap to clone.
#[derive(Clone)]
pub struct EvidenceStore(Arc<dyn Files>);

impl EvidenceStore {
    /// Stores an object under its hash, unless it was erased.
    pub async fn put(&self, object: impl Into<Bytes>) -> Result<Digest> {
        let bytes = object.into();
        let digest = Digest::of(&bytes);
        let key = Key::Object(digest);
        if !self.create(&key, bytes.clone()).await? {
            match self.get(digest).await {
                // The stored file is damaged. These bytes have the right hash, so they replace it.
                Err(EvidenceError::Altered { .. } | EvidenceError::Missing { .. }) => {
                    tracing::warn!("{} was damaged, and is mended", self.place(&key));
                    self.replace(&key, bytes).await?;
                }
                outcome => drop(outcome?),
            }
        }
        Ok(digest)
    }

    /// Stores several objects, and returns their hashes in the same order.
    pub async fn put_all(
        &self,
        objects: impl IntoIterator<Item = impl Into<Bytes>>,
    ) -> Result<Vec<Digest>> {
        let puts = Vec::from_iter(objects.into_iter().map(|it| self.put(Into::<Bytes>::into(it))));
        stream::iter(puts).buffered(AT_ONCE).try_collect().await
    }

    /// The object, checked against its name.
    pub async fn get(&self, digest: Digest) -> Result<Bytes> {
        let key = Key::Object(digest);
        let Some((key, bytes)) = self.reader().read(&key).await? else {
            return Err(EvidenceError::Missing { digest, place: self.place(&key) });
        };
        if Digest::of(&bytes) == digest {
            return Ok(bytes);
        }
        Err(match Tombstone::read(&bytes) {
            Some(Tombstone { erased_by }) => EvidenceError::Erased { digest, order: erased_by },
            None => EvidenceError::Altered { place: self.place(&key) },
        })
    }

    /// Reads an object in one of our JSON formats.
    pub async fn parsed<T: DeserializeOwned>(&self, digest: Digest) -> anyhow::Result<T> {
        Ok(format::read(&self.get(digest).await?)?)
    }

    /// Stores a finished journal, and returns its hash. [`Self::get`] reads it like any object.
    pub async fn put_journal(&self, journal: String) -> Result<Digest> {
        let digest = Digest::of(journal.as_bytes());
        self.create(&Key::Journal(digest), journal).await.map(|_| digest)
    }

    /// What was stored under a key. Nothing in it has been checked.
    pub async fn read(&self, key: &Key) -> Result<Option<Bytes>> {
        Ok(self.reader().read(key).await?.map(|(_, bytes)| bytes))
    }

    /// Writes a new file. Returns false if one exists at that path, and leaves that one as it is.
    pub async fn create(&self, key: &Key, bytes: impl Into<Bytes>) -> Result<bool> {
        let path = key.to_string();
        let file = compression::apply(key, bytes.into(), &[]).map_err(self.at(&path))?;
        self.0.create(&path, file).await.map_err(self.at(&path))
    }

    /// The keys under a folder such as [`Key::ERASURES`], in order. With `""` it lists them all.
    pub async fn list(&self, folder: &str) -> Result<Vec<Key>> {
        let paths = self.0.list(folder).await.map_err(self.at(folder))?;
        let mut keys = Vec::from_iter(paths.iter().filter_map(|path| path.parse().ok()));
        keys.sort();
        Ok(keys)
    }

    pub fn place(&self, key: &Key) -> String {
        self.0.place(&key.to_string())
    }

    async fn replace(&self, key: &Key, bytes: Bytes) -> Result<()> {
        let path = key.to_string();
        let file = compression::apply(key, bytes, &[]).map_err(self.at(&path))?;
        self.0.replace(&path, file).await.map_err(self.at(&path))
    }

    fn at(&self, path: &str) -> impl FnOnce(io::Error) -> EvidenceError {
        move |cause| EvidenceError::Unavailable { place: self.0.place(path), cause }
    }
}

impl std::fmt::Display for EvidenceStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.place(""))
    }
}
