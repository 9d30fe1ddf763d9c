//! The history of the mandates, sharing rules and tables, as each attestation pins it. It shows an
//! auditor the versions under which no step was sealed, such as a mandate that lasted an hour.

use std::collections::BTreeSet;

use govexe_core::{Digest, Timestamp, canonical_json};
use serde_json::{Value, json};
use sqlx::types::{Json, Text};

use crate::Rules;

/// What this process has put in the store.
#[derive(Default)]
pub(crate) struct Stored {
    /// The id of the latest version, and the hash of the history that ends with it.
    latest: Option<(Digest, Digest)>,
    files: BTreeSet<Digest>,
}

impl Rules {
    /// Stores the list of every version with each one's files, and returns the list's hash. That
    /// waits until now, so that an outage of the store never delays a revocation.
    pub async fn history(&self) -> anyhow::Result<Option<Digest>> {
        let (Some(id), pool) = (self.latest_version().await?, self.index.replica().pool()) else {
            return Ok(None);
        };
        let mut stored = self.history.lock().await;
        if let Some((_, history)) = stored.latest.filter(|(latest, _)| *latest == id) {
            return Ok(Some(history));
        }
        let rows: Vec<(Text<Digest>, Json<Timestamp>, Value, Value)> = sqlx::query_as(
            "SELECT id, to_jsonb(adopted_at), pinned_as, files FROM deployment_files ORDER BY version",
        )
        .fetch_all(pool)
        .await?;
        let (latest, mut versions) = (rows.last().map(|(id, ..)| id.0), Vec::new());
        for (_, Json(adopted), deployment, files) in rows {
            let files = canonical_json(&files)?;
            let hash = Digest::of(&files);
            if !stored.files.contains(&hash) {
                stored.files.insert(self.store.put(files).await?);
            }
            versions.push(json!({ "adopted": adopted, "deployment": deployment, "files": hash }));
        }
        let list = json!({ "format": "govexe.history/1", "versions": versions });
        let history = self.store.put(canonical_json(&list)?).await?;
        stored.latest = latest.zip(Some(history));
        Ok(Some(history))
    }
}
