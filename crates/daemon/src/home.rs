//! The data folder, and what is kept where in it.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::Write,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use govexe_cardano::Deployment;
use govexe_config::{Folder, Sources};
use govexe_store::{Database, EvidenceStore};
use serde::{Deserialize, Serialize};

use crate::{Settings, config};

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

/// How to reach a running daemon. Only the data folder's owner can read it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Contact {
    pub url: String,
    pub token: String,
    /// Of the private server. A given one's URL stays in its own file.
    pub database: Option<String>,
    /// Of the embedded devnet.
    pub blockfrost: Option<String>,
}

/// Held by the one process that may run the folder's database and devnet.
pub(crate) struct Claim(#[expect(dead_code, reason = "closing it is what unlocks")] File);

impl Home {
    pub const SETTINGS: &str = "govexe.toml";
    pub const DEPLOYMENT: &str = "deployment.json";
    pub const OPERATOR_KEY: &str = "operator.skey";
    pub const CONFIG: &str = "config";
    pub const DEVNET: &str = "devnet";
    const CONTACT: &str = "daemon.json";

    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// Where the demo keeps the key of its fictional holder of a role.
    pub fn key_of(&self, role: &str) -> PathBuf {
        self.0.join("keys").join(format!("{role}.skey"))
    }

    /// Makes the folder, for its owner alone, since it holds documents and the operator's key.
    pub fn create(&self) -> anyhow::Result<()> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&self.0);
        made.with_context(|| format!("cannot make {}", self.0.display()))
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        let path = self.path(Self::SETTINGS);
        if !path.exists() {
            bail!(
                "{} is not a data folder: it has no {}. Name one with --data, or make one with \
                 `govexe demo --keep` or `govexe init`",
                self.0.display(),
                Self::SETTINGS
            );
        }
        let read = || anyhow::Ok(toml::from_str(&fs::read_to_string(&path)?)?);
        read().with_context(|| path.display().to_string())
    }

    pub fn folder(&self) -> anyhow::Result<Folder> {
        config::load(&config::read_folder(&self.path(Self::CONFIG))?)
    }

    pub fn write_config(&self, sources: &Sources) -> anyhow::Result<()> {
        config::write_folder(&self.path(Self::CONFIG), sources)
    }

    pub fn deployment(&self) -> anyhow::Result<Deployment> {
        Ok(Deployment::load(&self.path(Self::DEPLOYMENT))?)
    }

    pub fn store(&self) -> anyhow::Result<EvidenceStore> {
        Ok(EvidenceStore::folder(&self.path("store"))?)
    }

    /// The given database, or else the folder's own, which needs the [`Claim`].
    pub(crate) async fn database(&self, settings: &Settings) -> anyhow::Result<Database> {
        let Some(file) = &settings.database_url_file else {
            return Ok(Database::private(&self.path("postgres")).await?);
        };
        let path = self.path(file);
        let url =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Database::connect(url.trim()).await?)
    }

    /// Nothing if another process holds it. The system frees it when its holder dies.
    pub(crate) fn claim(&self) -> anyhow::Result<Option<Claim>> {
        let lock = File::create(self.path("daemon.lock"))?;
        match lock.try_lock() {
            Ok(()) => {
                self.withdraw_contact();
                Ok(Some(Claim(lock)))
            }
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub(crate) fn contact(&self) -> Option<Contact> {
        serde_json::from_slice(&fs::read(self.path(Self::CONTACT)).ok()?).ok()
    }

    pub(crate) fn publish_contact(&self, contact: &Contact) -> anyhow::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(&serde_json::to_vec(contact)?)?;
        file.persist(self.path(Self::CONTACT))?;
        Ok(())
    }

    pub(crate) fn withdraw_contact(&self) {
        let _ = fs::remove_file(self.path(Self::CONTACT));
    }
}
