//! The rules in force: each published configuration, and the deployment's own as they are now.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::SystemTime,
};

use anyhow::Context;
use govexe_config::{Configuration, Folder, Official};
use govexe_core::{Date, Digest, Timestamp, attestation::DeploymentRules, canonical_json};
use govexe_indexer::Index;
use govexe_reading::{BadPattern, Extractor, Redactor};
use govexe_store::EvidenceStore;
use jiff::tz::TimeZone;

use crate::Home;

const DEPLOYMENT_FILES: [&str; 3] = ["mandates.toml", "sharing.toml", "tables.toml"];

pub struct Rules {
    home: Home,
    index: Index,
    store: EvidenceStore,
    zone: TimeZone,
    local: Mutex<(Stamps, Arc<Local>)>,
    published: Mutex<BTreeMap<Digest, Arc<Published>>>,
}

type Stamps = [Option<(SystemTime, u64)>; 3];

/// The data folder's files as last read without errors.
pub struct Local {
    pub folder: Folder,
    /// Set while the files on disk have errors.
    pub broken: bool,
    stored: tokio::sync::OnceCell<DeploymentRules>,
}

/// A configuration that the committee has published.
pub struct Published {
    pub hash: Digest,
    pub configuration: Configuration,
    extractor: OnceLock<Result<Extractor, BadPattern>>,
    redactor: OnceLock<Result<Redactor, BadPattern>>,
}

impl Rules {
    pub fn open(home: Home, index: Index, store: EvidenceStore) -> anyhow::Result<Self> {
        let stamps = stamps(&home);
        let folder = home.folder()?;
        let zone = TimeZone::get(&folder.configuration.service.time_zone)?;
        let local = Mutex::new((stamps, Local::new(folder, false)));
        Ok(Self { home, index, store, zone, local, published: Mutex::default() })
    }

    /// Reads the files again if they have changed, so that a revoked mandate ends at once.
    pub fn local(&self) -> Arc<Local> {
        let now = stamps(&self.home);
        let mut local = self.local.lock().unwrap_or_else(PoisonError::into_inner);
        if local.0 != now {
            let read = self.home.folder().inspect_err(|error| {
                tracing::error!("nothing is prepared or sent until this is put right: {error:#}");
            });
            let broken = read.is_err();
            *local = (now, Local::new(read.unwrap_or_else(|_| local.1.folder.clone()), broken));
        }
        local.1.clone()
    }

    /// The hashes of the deployment's rules, which are then in the store for an auditor.
    pub async fn attest(&self, local: &Local) -> anyhow::Result<DeploymentRules> {
        let Folder { mandates, sharing, tables, .. } = &local.folder;
        let store = || async {
            let files =
                [canonical_json(mandates)?, canonical_json(sharing)?, canonical_json(tables)?];
            let [mandates, sharing, tables] = files.each_ref().map(|file| Digest::of(file));
            self.store.put_all(files).await?;
            anyhow::Ok(DeploymentRules { mandates, sharing, tables })
        };
        local.stored.get_or_try_init(store).await.copied()
    }

    pub async fn version(&self, version: u32) -> anyhow::Result<Arc<Published>> {
        let hash = self.index.rulebook(version)?.configuration;
        let published = || self.published.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = published().get(&hash) {
            return Ok(known.clone());
        }
        let read = async { anyhow::Ok(serde_json::from_slice(&self.store.get(hash).await?)?) };
        let configuration =
            read.await.with_context(|| format!("version {version} of the rules"))?;
        let fresh = Arc::new(Published {
            hash,
            configuration,
            extractor: OnceLock::new(),
            redactor: OnceLock::new(),
        });
        Ok(published().entry(hash).or_insert(fresh).clone())
    }

    /// The version on which new projects begin.
    pub async fn current(&self) -> anyhow::Result<Arc<Published>> {
        self.version(self.index.book()?.version).await
    }

    pub fn time_zone(&self) -> &TimeZone {
        &self.zone
    }

    pub fn date_of(&self, instant: Timestamp) -> Date {
        Date(self.zone.to_datetime(instant.0).date())
    }

    pub fn today(&self) -> Date {
        self.date_of(Timestamp(jiff::Timestamp::now()))
    }
}

impl Local {
    fn new(folder: Folder, broken: bool) -> Arc<Self> {
        Arc::new(Self { folder, broken, stored: Default::default() })
    }

    pub fn official(&self, id: &str) -> Option<&Official> {
        self.folder.mandates.official(id)
    }
}

impl Published {
    pub fn redactor(&self) -> anyhow::Result<&Redactor> {
        let compiled = self.redactor.get_or_init(|| Redactor::new(&self.configuration.documents));
        compiled.as_ref().map_err(|bad| anyhow::anyhow!("{bad}"))
    }

    pub fn extractor(&self) -> anyhow::Result<&Extractor> {
        let compiled = self.extractor.get_or_init(|| Extractor::new(&self.configuration.documents));
        compiled.as_ref().map_err(|bad| anyhow::anyhow!("{bad}"))
    }
}

fn stamps(home: &Home) -> Stamps {
    DEPLOYMENT_FILES.map(|name| {
        let file = fs::metadata(home.path(Home::CONFIG).join(name)).ok()?;
        Some((file.modified().ok()?, file.len()))
    })
}
