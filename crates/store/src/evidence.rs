//! The evidence store: write-once files, each named by the SHA-256 of its bytes.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use bytes::Bytes;
use govexe_core::Digest;
use tokio::sync::Mutex;

#[derive(Debug, thiserror::Error)]
pub enum EvidenceError {
    #[error("{} is missing from the evidence store. Restore it from a backup.", path.display())]
    Missing { digest: Digest, path: PathBuf },
    #[error(
        "{} has been altered: its bytes hash to {found}. Restore it from a backup.",
        path.display()
    )]
    Altered { digest: Digest, found: Digest, path: PathBuf },
    #[error("could not use {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

/// Cheap to clone.
#[derive(Clone)]
pub struct EvidenceStore(Arc<Folder>);

struct Folder {
    root: PathBuf,
    /// How many batches have been written, and how many of those are known to be on disk.
    written: AtomicU64,
    flushed: Mutex<u64>,
}

impl EvidenceStore {
    /// A store of plain files under `root`, which is made if need be.
    pub fn folder(root: &Path) -> Result<Self, EvidenceError> {
        DirBuilder::new().recursive(true).mode(0o700).create(root).map_err(at(root))?;
        let (written, flushed) = Default::default();
        Ok(Self(Arc::new(Folder { root: root.to_owned(), written, flushed })))
    }

    /// Returns once the object would survive a power cut.
    pub async fn put(&self, object: impl Into<Bytes>) -> Result<Digest, EvidenceError> {
        Ok(self.put_all([object]).await?[0])
    }

    /// Like [`Self::put`], at the price of one flush. The digests are in the objects' order.
    pub async fn put_all(
        &self,
        objects: impl IntoIterator<Item = impl Into<Bytes>>,
    ) -> Result<Vec<Digest>, EvidenceError> {
        let objects: Vec<Bytes> = objects.into_iter().map(Into::into).collect();
        let write =
            move |folder: &Folder| objects.iter().map(|bytes| folder.write(bytes)).collect();
        let digests = self.blocking(write).await?;
        self.flush().await?;
        Ok(digests)
    }

    /// The object, checked against its name.
    pub async fn get(&self, digest: Digest) -> Result<Bytes, EvidenceError> {
        self.blocking(move |folder| folder.read(digest)).await
    }

    /// Like [`Self::get`], in the digests' order.
    pub async fn get_all(&self, digests: Vec<Digest>) -> Result<Vec<Bytes>, EvidenceError> {
        self.blocking(|folder| digests.into_iter().map(|digest| folder.read(digest)).collect())
            .await
    }

    /// One flush serves every batch that was written before it began.
    async fn flush(&self) -> Result<(), EvidenceError> {
        let batch = self.0.written.fetch_add(1, Ordering::SeqCst) + 1;
        let mut flushed = self.0.flushed.lock().await;
        if *flushed < batch {
            let covered = self.0.written.load(Ordering::SeqCst);
            self.blocking(|folder| flush_file_system(&folder.root).map_err(at(&folder.root)))
                .await?;
            *flushed = covered;
        }
        Ok(())
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Folder) -> Result<T, EvidenceError> + Send + 'static,
    ) -> Result<T, EvidenceError> {
        let folder = Arc::clone(&self.0);
        let done = tokio::task::spawn_blocking(move || work(&folder)).await;
        done.map_err(io::Error::from).map_err(at(&self.0.root))?
    }
}

impl Folder {
    fn shelf(&self, digest: Digest) -> PathBuf {
        self.root.join(&digest.short()[..2])
    }

    fn path(&self, digest: Digest) -> PathBuf {
        self.shelf(digest).join(digest.to_string())
    }

    fn read(&self, digest: Digest) -> Result<Bytes, EvidenceError> {
        let path = self.path(digest);
        match fs::read(&path).map(|bytes| (Digest::of(&bytes), bytes)) {
            Ok((found, bytes)) if found == digest => Ok(bytes.into()),
            Ok((found, _)) => Err(EvidenceError::Altered { digest, found, path }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(EvidenceError::Missing { digest, path })
            }
            Err(source) => Err(EvidenceError::Io { path, source }),
        }
    }

    /// A sound file is never written again. One that a power cut tore before its flush is.
    fn write(&self, bytes: &[u8]) -> Result<Digest, EvidenceError> {
        let digest = Digest::of(bytes);
        let (shelf, path) = (self.shelf(digest), self.path(digest));
        if !fs::read(&path).is_ok_and(|stored| stored == bytes) {
            fs::create_dir_all(&shelf).map_err(at(&shelf))?;
            let mut file = tempfile::NamedTempFile::new_in(&shelf).map_err(at(&shelf))?;
            file.write_all(bytes).map_err(at(&path))?;
            file.persist(&path).map_err(io::Error::from).map_err(at(&path))?;
        }
        Ok(digest)
    }
}

/// A flush for each of many small files would cost a disk round trip each.
fn flush_file_system(root: &Path) -> io::Result<()> {
    let root = File::open(root)?;
    #[cfg(target_os = "linux")]
    return Ok(nix::unistd::syncfs(&root)?);
    #[cfg(not(target_os = "linux"))]
    return {
        nix::unistd::sync();
        root.sync_all()
    };
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> EvidenceError {
    move |source| EvidenceError::Io { path: path.to_owned(), source }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[tokio::test]
    async fn objects_come_back_by_hash_and_are_written_once() {
        let root = tempfile::tempdir().unwrap();
        let store = EvidenceStore::folder(root.path()).unwrap();
        let digests = store.put_all(["decree", "", "decree"]).await.unwrap();
        assert_eq!(digests, [Digest::of(b"decree"), Digest::of(b""), Digest::of(b"decree")]);

        let inode = || store.0.path(digests[0]).metadata().unwrap().ino();
        let first = inode();
        store.put("decree").await.unwrap();
        assert_eq!(inode(), first);

        let reopened = EvidenceStore::folder(root.path()).unwrap();
        assert_eq!(reopened.get_all(digests).await.unwrap(), ["decree", "", "decree"]);
    }

    #[tokio::test]
    async fn an_altered_or_missing_file_is_named() {
        let root = tempfile::tempdir().unwrap();
        let store = EvidenceStore::folder(root.path()).unwrap();
        let digest = store.put("100 pesos").await.unwrap();
        let path = store.0.path(digest);

        fs::write(&path, "900 pesos").unwrap();
        let error = store.get(digest).await.unwrap_err();
        assert!(matches!(error, EvidenceError::Altered { .. }));
        assert!(error.to_string().contains(path.to_str().unwrap()));

        fs::remove_file(&path).unwrap();
        assert!(matches!(store.get(digest).await, Err(EvidenceError::Missing { .. })));
    }
}
