//! Keeps the mandates, sharing rules and tables the same on every replica.
//!
//! An edit in any replica's folder becomes a new version in Postgres, and the others write it into
//! theirs. Each folder notes which version it has, so that an old copy is never taken for an edit.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::Path,
    sync::{Arc, PoisonError},
    time::Duration,
};

use govexe_config::Sources;
use govexe_core::{Digest, canonical_json};
use sqlx::{
    PgPool,
    types::{Json, Text},
};
use tokio::time::{sleep, timeout};

use crate::{DEPLOYMENT_FILES, Local, Rules, hashes, stamps};

/// The file in the folder that holds the id of its version.
const MARK: &str = ".version";
/// How often the folder is looked at.
const TICK: Duration = Duration::from_millis(250);
/// How long a changed file must stay as it is, so that a half-written one is not shared.
const SETTLING: Duration = Duration::from_millis(50);

/// The text of each file, by its name.
type Files = BTreeMap<String, String>;

#[derive(Clone)]
pub(crate) struct Version {
    number: i32,
    id: Digest,
    files: Files,
}

/// For each file that could not be written, its outdated text and the text that is in force.
pub(crate) type Overlay = BTreeMap<String, (String, String)>;

impl Rules {
    /// Shares this folder's edits and takes those of other replicas. It never returns.
    pub async fn keep_in_step(&self) {
        let (mut others, mut is_failing) = (self.adopted.listen(), false);
        let mut seen = None;
        for round in 0_u64.. {
            let is_notified = timeout(TICK, others.wait()).await.is_ok();
            let now = Some(stamps(&self.folder));
            // A notification can be lost, so the database is also asked every second.
            if is_notified || now != seen || round % 4 == 0 {
                seen = now;
                let failure = self.in_force().await.err();
                if let Some(error) = failure.as_ref().filter(|_| !is_failing) {
                    tracing::warn!("cannot compare the mandates with other replicas': {error:#}");
                }
                is_failing = failure.is_some();
            }
        }
    }

    /// Like [`Self::local`], after it has been brought into agreement with the other replicas.
    pub async fn in_force(&self) -> anyhow::Result<Arc<Local>> {
        let known = self.base.borrow().clone();
        let (local, pool) = (self.local(), self.index.replica().pool());
        let last = self.latest_version().await?;
        if known.is_some_and(|it| Some(it.id) == last && it.files == local.files()) {
            return Ok(local);
        }
        let _alone = self.agreeing.lock().await;
        while !self.agree(pool).await? {}
        Ok(self.local())
    }

    /// The id of the version that is in force.
    pub(crate) async fn latest_version(&self) -> sqlx::Result<Option<Digest>> {
        let last =
            sqlx::query_scalar("SELECT id FROM deployment_files ORDER BY version DESC LIMIT 1");
        Ok(last.fetch_optional(self.index.replica().pool()).await?.map(|Text(id)| id))
    }

    /// Returns false if the folder or the database changed meanwhile.
    async fn agree(&self, pool: &PgPool) -> anyhow::Result<bool> {
        let (before, local) = (stamps(&self.folder), self.local());
        if local.broken {
            return Ok(true);
        }
        let (own, latest) = (local.files(), Version::read(pool, None).await?);
        let mut merged = own.clone();
        if let Some(latest) = &latest {
            let base = self.base_of(pool, &own).await?;
            let unedited = latest.files.clone().into_iter();
            merged.extend(unedited.filter(|(name, _)| base.get(name) == own.get(name)));
        }
        if latest.is_some() && latest.as_ref().map(|it| &it.files) != Some(&own) {
            sleep(SETTLING).await;
            if stamps(&self.folder) != before {
                return Ok(false);
            }
        }
        for (name, text) in merged.iter().filter(|(name, text)| own.get(*name) != Some(text)) {
            tracing::info!("{name}.toml is replaced by the version that is in force");
            self.take(name, text)?;
        }
        let version = match latest {
            Some(latest) if latest.files == merged => latest,
            latest => {
                let local = self.local();
                if local.broken {
                    return Ok(true);
                }
                let Some(next) = Version::add(pool, latest, &local).await? else {
                    return Ok(false);
                };
                tracing::info!(
                    version = next.number,
                    "the mandates, sharing rules and tables are adopted"
                );
                self.adopted.notify();
                next
            }
        };
        // In a read-only folder the version is known only for as long as the process runs.
        let _ = replace(&self.folder.join(MARK), &version.id.to_string());
        self.base.send_replace(Some(version));
        Ok(true)
    }

    /// The files as they were before any edit in this folder. A file that is missing from the
    /// answer counts as edited, as all do if a restored database has forgotten the folder's version.
    async fn base_of(&self, pool: &PgPool, own: &Files) -> anyhow::Result<Files> {
        let (known, mark) = (self.base.borrow().as_ref().map(|it| it.id), self.folder.join(MARK));
        if let Some(id) = known.or_else(|| fs::read_to_string(&mark).ok()?.trim().parse().ok()) {
            return Ok(Version::read(pool, Some(id)).await?.map(|it| it.files).unwrap_or_default());
        }
        // Whatever keeps a read-only folder, such as Kubernetes, gives every replica the newest files.
        if tempfile::tempfile_in(&self.folder).is_err() {
            return Ok(Files::new());
        }
        // A new replica's folder may be a copy of any earlier version.
        let copied = sqlx::query_as(
            "SELECT key, value FROM jsonb_each_text($1)
             WHERE EXISTS (SELECT FROM deployment_files WHERE files ->> key = value)",
        );
        Ok(copied.bind(Json(own)).fetch_all(pool).await?.into_iter().collect())
    }

    /// Puts another replica's text in the folder or, if that is read-only, in its place.
    fn take(&self, name: &str, text: &str) -> io::Result<()> {
        let path = self.folder.join(Sources::path(name));
        if replace(&path, text).is_err() {
            let entry = (fs::read_to_string(&path)?, text.to_owned());
            self.overlay
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(name.to_owned(), entry);
        }
        self.local.lock().unwrap_or_else(PoisonError::into_inner).0 = Default::default();
        Ok(())
    }

    pub(crate) fn overlaid(&self, mut on_disk: Sources) -> Sources {
        let mut overlay = self.overlay.lock().unwrap_or_else(PoisonError::into_inner);
        overlay.retain(|name, (outdated, _)| on_disk.0.get(name) == Some(outdated));
        on_disk.0.extend(overlay.iter().map(|(name, (_, text))| (name.clone(), text.clone())));
        on_disk
    }
}

impl Local {
    fn files(&self) -> Files {
        let shared =
            self.sources.0.iter().filter(|(name, _)| DEPLOYMENT_FILES.contains(&name.as_str()));
        shared.map(|(name, text)| (name.clone(), text.clone())).collect()
    }
}

impl Version {
    /// The version with this id, or else the latest.
    async fn read(pool: &PgPool, id: Option<Digest>) -> sqlx::Result<Option<Self>> {
        let query = sqlx::query_as(
            "SELECT version, id, files FROM deployment_files WHERE $1::text IS NULL OR id = $1
             ORDER BY version DESC LIMIT 1",
        );
        let row = query.bind(id.map(Text)).fetch_optional(pool).await?;
        Ok(row.map(|(number, Text(id), Json(files))| Self { number, id, files }))
    }

    /// Returns `None` if another replica added a version first.
    async fn add(pool: &PgPool, last: Option<Self>, local: &Local) -> anyhow::Result<Option<Self>> {
        let (number, files) = (last.as_ref().map_or(1, |it| it.number + 1), local.files());
        let id = Digest::of(&canonical_json(&(last.map(|it| it.id), &files))?);
        let added = sqlx::query(
            "INSERT INTO deployment_files (version, id, files, pinned_as) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
        )
        .bind(number)
        .bind(Text(id))
        .bind(Json(&files))
        .bind(Json(hashes(&local.canonical()?)))
        .execute(pool)
        .await?;
        Ok((added.rows_affected() == 1).then_some(Self { number, id, files }))
    }
}

/// Replaces a file in one step, and keeps its permissions.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
