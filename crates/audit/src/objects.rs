//! Where evidence comes from, and the one place where its bytes are compared with their hash.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, ErrorKind},
    path::PathBuf,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use govexe_core::Digest;

use crate::lineage::Problem;

/// Files by their SHA-256, given as they are. Nothing in them is trusted.
pub trait Objects: Sync {
    fn get(&self, hash: Digest) -> io::Result<Option<Vec<u8>>>;

    /// Where a reader would look for one.
    fn path(&self, hash: Digest) -> String {
        hash.to_string()
    }

    /// All of them, if they can be listed.
    fn list(&self) -> io::Result<Vec<Digest>> {
        Ok(Vec::new())
    }
}

impl<F: Fn(Digest) -> Option<Vec<u8>> + Sync> Objects for F {
    fn get(&self, hash: Digest) -> io::Result<Option<Vec<u8>>> {
        Ok(self(hash))
    }
}

/// An evidence store's folder, in which a file lies under the first two digits of its name.
#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    fn file(&self, hash: Digest) -> PathBuf {
        let name = hash.to_string();
        self.0.join(&name[..2]).join(name)
    }
}

impl Objects for Folder {
    fn get(&self, hash: Digest) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.file(hash)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => {
                Err(io::Error::other(format!("cannot read {}: {error}", self.path(hash))))
            }
        }
    }

    fn path(&self, hash: Digest) -> String {
        self.file(hash).display().to_string()
    }

    fn list(&self) -> io::Result<Vec<Digest>> {
        let mut hashes = Vec::new();
        for folder in
            (0..=u8::MAX).map(|byte| self.0.join(format!("{byte:02x}"))).filter(|it| it.is_dir())
        {
            for file in fs::read_dir(folder)? {
                hashes.extend(file?.file_name().to_string_lossy().parse::<Digest>());
            }
        }
        Ok(hashes)
    }
}

/// Who may see an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Manifests, records, attestations, journals, components and configurations.
    Public,
    /// Also documents, annexes, systems' answers, payloads and who holds which mandate.
    Auditor,
}

/// Opens objects for one verification, and remembers which.
pub(crate) struct Shelf<'a> {
    objects: &'a dyn Objects,
    audience: Audience,
    /// What each object that was opened really hashes to.
    opened: Mutex<BTreeMap<Digest, Digest>>,
    failure: OnceLock<io::Error>,
}

impl<'a> Shelf<'a> {
    pub fn new(objects: &'a dyn Objects, audience: Audience) -> Self {
        Self { objects, audience, opened: Mutex::default(), failure: OnceLock::new() }
    }

    pub fn read(&self, what: &str, hash: Digest) -> Result<Option<Vec<u8>>, Problem> {
        let read = self.objects.get(hash).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            None
        });
        let Some(bytes) = read else { return Ok(None) };
        let found = Digest::of(&bytes);
        self.opened().insert(hash, found);
        self.compare(what, hash, found).map(|()| Some(bytes))
    }

    /// Whether it is there. Many steps share a component or a document, which is hashed once.
    pub fn holds(&self, what: &str, hash: Digest, audience: Audience) -> Result<bool, Problem> {
        let known = self.opened().get(&hash).copied();
        match known {
            _ if audience > self.audience => Ok(false),
            Some(found) => self.compare(what, hash, found).map(|()| true),
            None => self.read(what, hash).map(|bytes| bytes.is_some()),
        }
    }

    /// Those that nothing has asked for yet.
    pub fn unopened(&self) -> io::Result<Vec<Digest>> {
        let (all, opened) = (self.objects.list()?, self.opened());
        Ok(all.into_iter().filter(|hash| !opened.contains_key(hash)).collect())
    }

    pub fn path(&self, hash: Digest) -> String {
        self.objects.path(hash)
    }

    /// What was opened. A file that could not be read voids the whole verification.
    pub fn close(mut self) -> io::Result<BTreeSet<Digest>> {
        self.failure.take().map_or_else(|| Ok(self.opened().keys().copied().collect()), Err)
    }

    fn compare(&self, what: &str, hash: Digest, found: Digest) -> Result<(), Problem> {
        if found == hash {
            return Ok(());
        }
        Err(format!("{what} has been altered: {} hashes to {found}", self.path(hash)))
    }

    fn opened(&self) -> MutexGuard<'_, BTreeMap<Digest, Digest>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
