//! The data folder: what is kept where in it, its settings, and the chain and database that it names.

mod access;
pub mod adapters;
mod chain;
mod evidence;
mod live;
mod settings;
mod settings_file;

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::Write,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use govexe_config::{Folder, Sources};
use govexe_keys::Load;
use govexe_ledger::Deployment;
use govexe_process::secret::{ExposeSecret, SecretString};
use govexe_store::{Database, EvidenceStore};
use serde::{Deserialize, Serialize};
use {govexe_process::secret::SecretFile, jiff::tz::TimeZone, std::env, url::Url};

use govexe_rules::config;

pub use self::{
    access::Access,
    chain::Chain,
    evidence::Evidence,
    live::{Live, Outside},
    settings::{AuditSettings, GateSettings, Settings},
    settings_file::SettingsFile,
};

const SHORTEST_TOKEN: usize = 32;

#[derive(Debug, Clone)]
pub struct Home {
    root: PathBuf,
    remote: Option<Remote>,
}

/// A daemon that does not run on this data folder, as the environment names it.
#[derive(Debug, Clone)]
pub struct Remote {
    pub url: String,
    pub token_file: Option<SecretFile>,
}

impl Remote {
    pub fn from_environment() -> Option<Self> {
        let url = env::var("GOVEXE_URL").ok().filter(|url| !url.is_empty())?;
        Some(Self { url, token_file: env::var_os("GOVEXE_TOKEN_FILE").map(Into::into) })
    }
}

/// How to reach a running daemon. Only the data folder's owner can read it.
#[derive(Serialize, Deserialize)]
pub struct Contact {
    pub url: String,
    pub token: String,
    /// The URL of the daemon's private Postgres. An outside database's URL is never copied here.
    pub database: Option<String>,
    /// The Blockfrost API of the embedded devnet, if the daemon runs one.
    pub blockfrost: Option<String>,
    pub node: Option<String>,
    /// Where people open the pages.
    pub web: Option<String>,
}

/// A lock on the data folder. Only its holder may run the folder's Postgres and devnet.
pub struct Claim(#[expect(dead_code, reason = "closing it is what unlocks")] File);

impl Home {
    pub const SETTINGS: &str = "govexe.toml";
    pub const DEPLOYMENT: &str = "deployment.json";
    pub const OPERATOR_KEY: &str = "operator.skey";
    pub const CONFIG: &str = "config";
    pub const DEVNET: &str = "devnet";
    pub const POSTGRES: &str = "postgres";
    const CONTACT: &str = "daemon.json";

    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { root: folder.into(), remote: None }
    }

    /// Sends the commands for the daemon to a remote one, instead of the one on this folder.
    pub fn with_remote(self, remote: Option<Remote>) -> Self {
        Self { remote, ..self }
    }

    pub fn remote(&self) -> Option<&Remote> {
        self.remote.as_ref()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    /// Where the demo keeps the key of its fictional holder of a role.
    pub fn key_of(&self, role: &str) -> PathBuf {
        self.root.join("keys").join(format!("{role}.skey"))
    }

    /// Makes the folder, for its owner alone, since it holds documents and the operator's key.
    pub fn create(&self) -> anyhow::Result<()> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&self.root);
        made.with_context(|| format!("cannot make {}", self.root.display()))
    }

    pub fn require(&self) -> anyhow::Result<()> {
        let (folder, settings) = (self.root.display(), Self::SETTINGS);
        let found = self.path(settings).try_exists();
        if found
            .with_context(|| format!("cannot open {folder}. Run this as the user who owns it"))?
        {
            return Ok(());
        }
        if self.remote.is_some() {
            bail!("this command does not go through GOVEXE_URL. Run it where the daemon runs");
        }
        bail!(
            "{folder} is not a data folder: it has no {settings}. Name one with --data, or make one \
             with `govexe demo --keep` or `govexe init`"
        )
    }

    pub fn settings(&self) -> anyhow::Result<Settings> {
        self.require()?;
        Settings::load(&self.path(Self::SETTINGS))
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
        Ok(self.settings()?.store.open(self.root())?)
    }

    /// What the adapters of government systems need to know of this folder.
    pub fn source_context(&self, time_zone: TimeZone) -> govexe_sources::Context {
        govexe_sources::Context { base: self.root.clone(), cache: self.path("cache"), time_zone }
    }

    /// The operator's lasting token, if the settings name one.
    pub fn admin_token(&self, settings: &Settings) -> anyhow::Result<Option<SecretString>> {
        let file = settings.admin_token_file.as_ref();
        file.map(|file| self.token(file, "admin_token_file")).transpose()
    }

    /// Reads a token, and refuses one that is short enough to guess.
    pub fn token(&self, file: &SecretFile, setting: &str) -> anyhow::Result<SecretString> {
        let token = file.read(&self.root)?;
        anyhow::ensure!(
            token.expose_secret().len() >= SHORTEST_TOKEN,
            "the token in `{setting}` needs {SHORTEST_TOKEN} characters or more. \
             `openssl rand -hex 32` makes one"
        );
        Ok(token)
    }

    /// Opens the database that the settings name, or else starts the folder's own, which needs the
    /// [`Claim`].
    pub async fn database(&self, settings: &Settings) -> anyhow::Result<Database> {
        Ok(match self.database_url(settings)? {
            Some(url) => Database::connect(url.expose_secret()).await?,
            None => Database::private(&self.path(Self::POSTGRES)).await?,
        })
    }

    pub fn database_url(&self, settings: &Settings) -> anyhow::Result<Option<SecretString>> {
        let Some(file) = &settings.database_url_file else { return Ok(None) };
        let url = file.read(&self.root)?;
        if let Some(password) =
            Url::parse(url.expose_secret()).ok().as_ref().and_then(Url::password)
        {
            govexe_process::secret::conceal(password);
        }
        Ok(Some(url))
    }

    /// Locks the data folder until this process ends. Returns `None` if another process has it.
    pub fn claim(&self) -> anyhow::Result<Option<Claim>> {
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

    /// Where the running daemon serves the portal and the viewer.
    pub fn pages_url(&self) -> Option<String> {
        self.contact()?.web
    }

    pub fn contact(&self) -> Option<Contact> {
        serde_json::from_slice(&fs::read(self.path(Self::CONTACT)).ok()?).ok()
    }

    pub fn publish_contact(&self, contact: &Contact) -> anyhow::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.root)?;
        file.write_all(&serde_json::to_vec(contact)?)?;
        file.persist(self.path(Self::CONTACT))?;
        Ok(())
    }

    pub fn withdraw_contact(&self) {
        let _ = fs::remove_file(self.path(Self::CONTACT));
    }
}
