//! The rules in force: each configuration that the committee has published, and the mandates,
//! sharing rules and tables in the data folder.

pub mod config;
mod history;
mod shared;

use govexe_core::Locale;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError},
    time::SystemTime,
};

use anyhow::Context;
use govexe_config::{Columns, Configuration, FILES, Folder, Official, Sources};
use govexe_core::{
    Date, Digest, Kind, Role, Timestamp, attestation::DeploymentRules, canonical_json,
    rules::Rulebook,
};
use govexe_extraction::{BadPattern, Extractor, Redactor, Surveyor};
use govexe_indexer::Index;
use govexe_reading::Documents;
use govexe_store::{EvidenceStore, Notifier};
use jiff::tz::TimeZone;

const DEPLOYMENT_FILES: [&str; 3] = ["mandates", "sharing", "tables"];

pub struct Rules {
    /// The data folder's `config`.
    folder: PathBuf,
    index: Index,
    store: EvidenceStore,
    zone: TimeZone,
    local: Mutex<(Stamps, Arc<Local>)>,
    published: Mutex<BTreeMap<Digest, Arc<Published>>>,
    /// The shared version that the folder last agreed with.
    base: tokio::sync::watch::Sender<Option<shared::Version>>,
    overlay: Mutex<shared::Overlay>,
    agreeing: tokio::sync::Mutex<()>,
    adopted: Notifier,
    history: tokio::sync::Mutex<history::Stored>,
}

type Stamps = [Option<(SystemTime, u64)>; FILES.len()];

/// The data folder's files as last read without errors.
pub struct Local {
    pub folder: Folder,
    /// Set while the files on disk have errors.
    pub broken: bool,
    sources: Sources,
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
    pub fn open(folder: PathBuf, index: Index, store: EvidenceStore) -> anyhow::Result<Self> {
        let stamps = stamps(&folder);
        let sources = config::read_folder(&folder)?;
        let loaded = config::load(&sources)?;
        let zone = TimeZone::get(&loaded.configuration.service.time_zone)?;
        let local = Mutex::new((stamps, Local::new(loaded, sources, false)));
        let adopted = index.replica().notifier("mandates");
        let (published, base, overlay, agreeing, history) = Default::default();
        Ok(Self {
            folder,
            index,
            store,
            zone,
            local,
            published,
            base,
            overlay,
            agreeing,
            adopted,
            history,
        })
    }

    /// Reads the files again if they have changed, so that a revoked mandate ends at once.
    pub fn local(&self) -> Arc<Local> {
        let now = stamps(&self.folder);
        let mut local = self.local.lock().unwrap_or_else(PoisonError::into_inner);
        if local.0 != now {
            let last = &local.1;
            let fresh = self.read_again(&last.sources).unwrap_or_else(|error| {
                tracing::error!("nothing is prepared or sent until this is put right: {error:#}");
                Local::new(last.folder.clone(), last.sources.clone(), true)
            });
            *local = (now, fresh);
        }
        local.1.clone()
    }

    /// Reads the folder again. If only the files of the next, unpublished configuration have
    /// errors, their last good version is used, so that work goes on while they are edited.
    fn read_again(&self, last: &Sources) -> anyhow::Result<Arc<Local>> {
        let load =
            |sources: Sources| config::load(&sources).map(|it| Local::new(it, sources, false));
        let on_disk = self.overlaid(config::read_folder(&self.folder)?);
        let mut mixed = last.clone();
        mixed.0.extend(
            on_disk
                .0
                .clone()
                .into_iter()
                .filter(|(name, _)| DEPLOYMENT_FILES.contains(&name.as_str())),
        );
        load(on_disk).or_else(|_| load(mixed))
    }

    /// Stores the mandates, sharing rules and tables for auditors, and returns their hashes.
    pub async fn attest(&self, local: &Local) -> anyhow::Result<DeploymentRules> {
        let store = || async {
            let files = local.canonical()?;
            let pinned = hashes(&files);
            self.store.put_all(files).await?;
            anyhow::Ok(pinned)
        };
        local.stored.get_or_try_init(store).await.copied()
    }

    pub async fn version(&self, version: u32) -> anyhow::Result<Arc<Published>> {
        let hash = self.index.rulebook(version)?.configuration;
        let published = || self.published.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = published().get(&hash) {
            return Ok(known.clone());
        }
        let configuration = self
            .store
            .parsed(hash)
            .await
            .with_context(|| format!("version {version} of the rules"))?;
        let fresh = Arc::new(Published {
            hash,
            configuration,
            extractor: OnceLock::new(),
            redactor: OnceLock::new(),
        });
        Ok(published().entry(hash).or_insert(fresh).clone())
    }

    /// Every published version, oldest first.
    pub async fn versions(&self) -> anyhow::Result<Vec<Arc<Published>>> {
        let mut published = Vec::new();
        for version in 1..=self.index.book()?.version {
            published.push(self.version(version).await?);
        }
        Ok(published)
    }

    /// The version on which new projects begin.
    pub async fn current(&self) -> anyhow::Result<Arc<Published>> {
        self.version(self.index.book()?.version).await
    }

    /// The languages in which people are answered: those of the rules that were published last or,
    /// before any are, those of the data folder.
    pub async fn locale(&self) -> Locale {
        match self.current().await {
            Ok(published) => published.configuration.locale(),
            Err(_) => self.local().folder.configuration.locale(),
        }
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
    fn new(folder: Folder, sources: Sources, broken: bool) -> Arc<Self> {
        Arc::new(Self { folder, broken, sources, stored: Default::default() })
    }

    fn canonical(&self) -> anyhow::Result<[Vec<u8>; 3]> {
        let Folder { mandates, sharing, tables, .. } = &self.folder;
        Ok([canonical_json(mandates)?, canonical_json(sharing)?, canonical_json(tables)?])
    }

    pub fn official(&self, id: &str) -> Option<&Official> {
        self.folder.mandates.official(id)
    }

    /// Whether these roles may see the private part of a kind of step. The roles that sign it may,
    /// and so may the overseers, which sign nothing. With no kind, only overseers may.
    pub fn sees_private(&self, rulebook: &Rulebook, roles: &[Role], kind: Option<&Kind>) -> bool {
        let kinds = &self.folder.configuration.states.kinds;
        let sees = |role: &Role| {
            let mut signed = rulebook.edges.iter().filter(|it| it.quorums.contains_key(role));
            // A signing role that is newer than this rulebook has no edge in it, yet is no overseer.
            let oversees = signed.clone().next().is_none()
                && !kinds.values().any(|it| it.quorums.contains_key(role));
            oversees || signed.any(|edge| Some(&edge.kind) == kind)
        };
        // Mandates with errors may be a half-made revocation of this very official.
        !self.broken && roles.iter().any(sees)
    }
}

impl Published {
    pub fn redactor(&self) -> anyhow::Result<&Redactor> {
        let compiled = self.redactor.get_or_init(|| {
            let mut redactor = Redactor::new(&self.configuration.documents)?;
            redactor.learn_words(&serde_json::json!(self.configuration));
            Ok(redactor)
        });
        compiled.as_ref().map_err(|bad| anyhow::anyhow!("{bad}"))
    }

    /// The surveyor that tells which amount in a document is which. If these rules define no roles
    /// for amounts, it borrows those of the current rules, or else those of a shipped configuration
    /// with the same language and currency. With no roles at all, the official is asked to confirm
    /// more.
    pub fn surveyor<'a>(&'a self, current: &'a Self) -> anyhow::Result<&'a Surveyor> {
        static SHIPPED: LazyLock<Vec<(Documents, Surveyor)>> = LazyLock::new(|| {
            let folders = [config::shipped(), config::larkspur()].map(|it| it.check().0);
            let documents = folders.into_iter().flatten().map(|it| it.configuration.documents);
            documents.map(|it| (it.clone(), Surveyor::new(it.amounts, it.notation))).collect()
        });
        let is_alike = |other: &Documents| self.writes_like(other);
        let has_roles = |it: &&Self| {
            !it.configuration.documents.amounts.is_empty() && is_alike(&it.configuration.documents)
        };
        if let Some(rules) = [self, current].into_iter().find(has_roles) {
            return Ok(rules.extractor()?.surveyor());
        }
        match SHIPPED.iter().find(|(documents, _)| is_alike(documents)) {
            Some((_, surveyor)) => Ok(surveyor),
            None => Ok(self.extractor()?.surveyor()),
        }
    }

    /// The words for the columns of a list of works. Rules that have none borrow those of a shipped
    /// configuration with the same language and currency.
    pub fn columns(&self) -> Columns {
        let own = &self.configuration;
        if !own.columns.is_empty() {
            return own.columns.clone();
        }
        let shipped =
            [config::shipped(), config::larkspur()].into_iter().filter_map(|it| it.check().0);
        let mut shipped = shipped.map(|folder| folder.configuration);
        shipped.find(|it| self.writes_like(&it.documents)).map(|it| it.columns).unwrap_or_default()
    }

    fn writes_like(&self, other: &Documents) -> bool {
        let own = &self.configuration.documents;
        (&other.ocr_language, other.notation.currency) == (&own.ocr_language, own.notation.currency)
    }

    pub fn extractor(&self) -> anyhow::Result<&Extractor> {
        let compiled = self.extractor.get_or_init(|| Extractor::new(&self.configuration.documents));
        compiled.as_ref().map_err(|bad| anyhow::anyhow!("{bad}"))
    }
}

fn hashes(files: &[Vec<u8>; 3]) -> DeploymentRules {
    let [mandates, sharing, tables] = files.each_ref().map(|file| Digest::of(file));
    DeploymentRules { mandates, sharing, tables }
}

fn stamps(folder: &Path) -> Stamps {
    FILES.map(|name| {
        let file = fs::metadata(folder.join(name).with_extension("toml")).ok()?;
        Some((file.modified().ok()?, file.len()))
    })
}
