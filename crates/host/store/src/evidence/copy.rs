//! Going through a whole store, and copying one. It is done one key prefix at a time, so that no
//! list of millions of files is ever held.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use govexe_core::{
    Digest, SessionId,
    stored::{Key, Tombstone},
};
use serde::Serialize;
use tempfile::{NamedTempFile, TempPath};
use tokio::task::spawn_blocking;

use super::{AT_ONCE, EvidenceStore, Result, compression};

/// Where a [`Mirror`]'s files wait until they are on disk.
const INCOMING: &str = "incoming";
/// How many staged files are flushed to disk together.
const SETTLED_TOGETHER: usize = 20_000;

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Copied {
    /// How many files the receiving store lacked.
    pub files: usize,
    /// The paths of the files that were not copied, because they do not match their hash.
    pub altered: Vec<String>,
}

impl EvidenceStore {
    /// The folders that between them hold every file of payloads.
    pub fn payload_prefixes() -> impl Iterator<Item = String> {
        (0..=u8::MAX).map(|byte| Key::prefix_of(&SessionId::new([byte; 16])))
    }

    /// The dictionaries follow the payloads, so that a copy of a store in use has each one that its
    /// files name.
    fn prefixes() -> impl Iterator<Item = String> {
        let objects = (0..=u8::MAX).map(|byte| hex::encode([byte]));
        let journals = objects.clone().map(|prefix| format!("{}/{prefix}", Key::JOURNALS));
        let rest = [Key::DICTIONARIES, Key::ERASURES].map(str::to_owned);
        objects.chain(journals).chain(Self::payload_prefixes()).chain(rest)
    }

    /// Copies the files that this store lacks, and changes none. It may be in use.
    pub async fn fill_from(&self, source: &Self) -> Result<Copied> {
        let mut copied = Copied::default();
        let create = |path: String, bytes| async move {
            self.0.create(&path, bytes).await.map_err(self.at(&path))
        };
        for prefix in Self::prefixes() {
            self.fill_prefix(source, &prefix, &mut copied, create).await?;
        }
        Ok(copied)
    }

    /// Copies the missing files under one prefix with `write`, and collects its results.
    async fn fill_prefix<T, F: Future<Output = Result<T>>>(
        &self,
        source: &Self,
        prefix: &str,
        copied: &mut Copied,
        write: impl Fn(String, Bytes) -> F,
    ) -> Result<Vec<T>> {
        let (held, mut lacking) = tokio::try_join!(self.list(prefix), source.list(prefix))?;
        let (held, write) = (BTreeSet::from_iter(held), &write);
        lacking.retain(|key| !held.contains(key));
        let copy = |key: Key| async move {
            match source.bytes_of(&key).await?.filter(|bytes| fits_its_name(&key, bytes)) {
                Some(bytes) => write(key.to_string(), bytes).await.map(Ok),
                None => Ok(Err(source.place(&key))),
            }
        };
        let mut outcomes = stream::iter(lacking).map(copy).buffer_unordered(AT_ONCE);
        let mut written = Vec::new();
        while let Some(outcome) = outcomes.try_next().await? {
            match outcome {
                Ok(file) => written.push(file),
                Err(place) => copied.altered.push(place),
            }
        }
        copied.files += written.len();
        Ok(written)
    }

    async fn bytes_of(&self, key: &Key) -> Result<Option<Bytes>> {
        self.reader().stored(key).await
    }
}

/// A copy of a store in a folder, which nothing else writes to meanwhile.
pub struct Mirror {
    root: PathBuf,
    copy: EvidenceStore,
    source: EvidenceStore,
}

impl Mirror {
    pub fn open(root: &Path, source: EvidenceStore) -> Result<Self> {
        let (copy, incoming) = (EvidenceStore::folder(root)?, root.join(INCOMING));
        // The files that an interrupted run left staged are removed, since an erasure would not
        // find them there.
        match fs::remove_dir_all(&incoming) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => fs::create_dir(incoming),
        }
        .map_err(copy.at(INCOMING))?;
        Ok(Self { root: root.to_owned(), copy, source })
    }

    pub fn copy(&self) -> &EvidenceStore {
        &self.copy
    }

    pub fn source(&self) -> &EvidenceStore {
        &self.source
    }

    /// Like [`EvidenceStore::fill_from`], but it flushes to disk only once for thousands of files.
    pub async fn fill(&self) -> Result<Copied> {
        let (mut copied, mut staged) = (Copied::default(), Vec::new());
        for prefix in EvidenceStore::prefixes() {
            let stage = |path, bytes| self.stage(path, bytes);
            staged.extend(self.copy.fill_prefix(&self.source, &prefix, &mut copied, stage).await?);
            if staged.len() >= SETTLED_TOGETHER {
                self.settle(std::mem::take(&mut staged)).await?;
            }
        }
        self.settle(staged).await?;
        Ok(copied)
    }

    /// Reads the whole copy, and returns each file for which [`Self::is_in_doubt`] is true.
    pub async fn doubts(&self) -> Result<Vec<Key>> {
        let check = |key| async move { self.is_in_doubt(&key).await.map(|it| it.then_some(key)) };
        let mut doubts = Vec::new();
        for prefix in EvidenceStore::prefixes() {
            let checks = stream::iter(self.copy.list(&prefix).await?).map(check);
            let found: Vec<_> = checks.buffer_unordered(AT_ONCE).try_collect().await?;
            doubts.extend(found.into_iter().flatten());
        }
        Ok(doubts)
    }

    /// Whether it is a file that does not match the hash in its name, or another kind of file that is not
    /// as the source has it. Either side may be the damaged one.
    pub async fn is_in_doubt(&self, key: &Key) -> Result<bool> {
        let Some(kept) = self.copy.bytes_of(key).await? else { return Ok(false) };
        Ok(match key {
            Key::Object(_) | Key::Journal(_) | Key::Dictionary(_) => !fits_its_name(key, &kept),
            Key::Payloads { .. } | Key::Erasure(_) => {
                self.source.bytes_of(key).await?.is_some_and(|original| original != kept)
            }
        })
    }

    /// Puts the source's file in the place of the copy's.
    pub async fn mend(&self, key: &Key) -> Result<()> {
        let Some(original) = self.source.bytes_of(key).await? else { return Ok(()) };
        let path = key.to_string();
        self.copy.0.replace(&path, original).await.map_err(self.copy.at(&path))
    }

    async fn stage(&self, path: String, bytes: Bytes) -> Result<(TempPath, String)> {
        let stage = move |root: &Path| {
            let mut file = NamedTempFile::new_in(root.join(INCOMING))?;
            file.as_file_mut().write_all(&bytes)?;
            Ok((file.into_temp_path(), path))
        };
        self.blocking(stage).await
    }

    /// Moves staged files into place. They are flushed first, so a power cut never leaves a partial
    /// file under its final name.
    async fn settle(&self, staged: Vec<(TempPath, String)>) -> Result<()> {
        if staged.is_empty() {
            return Ok(());
        }
        let settle = |root: &Path| {
            flush(root)?;
            for (file, path) in staged {
                let path = root.join(path);
                if !path.with_file_name("").exists() {
                    fs::create_dir_all(path.with_file_name(""))?;
                }
                file.persist(path)?;
            }
            flush(root)
        };
        self.blocking(settle).await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let root = self.root.clone();
        let outcome = async { spawn_blocking(move || work(&root)).await? };
        outcome.await.map_err(self.copy.at(""))
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        let _ = fs::remove_dir(self.root.join(INCOMING));
    }
}

/// Whether a file matches its key, where that is the hash of its contents.
fn fits_its_name(key: &Key, bytes: &Bytes) -> bool {
    match key {
        Key::Object(hash) => Digest::of(bytes) == *hash || Tombstone::read(bytes).is_some(),
        Key::Journal(hash) | Key::Dictionary(hash) => {
            Digest::of(&compression::undo(key, bytes.clone(), &[])) == *hash
        }
        Key::Payloads { .. } | Key::Erasure(_) => true,
    }
}

/// Waits until the whole disk that holds a folder has been written.
fn flush(folder: &Path) -> io::Result<()> {
    let folder = File::open(folder)?;
    #[cfg(target_os = "linux")]
    nix::unistd::syncfs(&folder)?;
    #[cfg(not(target_os = "linux"))]
    nix::unistd::sync();
    folder.sync_all()
}
