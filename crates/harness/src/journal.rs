//! Reading journals from Postgres, and filing the finished ones in the evidence store.

use std::collections::BTreeSet;

use govexe_core::{Digest, ProjectId, SessionId, canonical_json, journal::Journal};
use govexe_store::EvidenceStore;
use sqlx::{PgPool, types::Text};

use crate::{Divergence, HarnessError, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// A call is open, so the session must be resumed after a crash.
    Working,
    Waiting,
    /// Not yet filed in the evidence store.
    Ended,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Waiting => "waiting",
            Self::Ended => "ended",
        }
    }
}

/// A session as Postgres holds it.
pub struct Recorded {
    pub principal: String,
    pub project: Option<ProjectId>,
    pub steps: Vec<Step>,
    /// The keys of the messages and notices that it has taken.
    pub deliveries: BTreeSet<String>,
    /// Once it has ended and been filed: the hash of its file in the evidence store.
    pub archive: Option<Digest>,
}

/// Reads a session, and checks each row against the hash stored beside it.
pub async fn read(pool: &PgPool, session: &SessionId) -> Result<Option<Recorded>, HarnessError> {
    type Head = (String, Option<Text<ProjectId>>, Option<Text<Digest>>);
    let head: Option<Head> =
        sqlx::query_as("SELECT principal, project, archive FROM sessions WHERE id = $1")
            .bind(session.as_str())
            .fetch_optional(pool)
            .await?;
    let Some((principal, project, archive)) = head else { return Ok(None) };
    let rows: Vec<(Option<String>, String, String, String)> = sqlx::query_as(
        "SELECT delivery, entry, hash, payload FROM journal WHERE session = $1 ORDER BY position",
    )
    .bind(session.as_str())
    .fetch_all(pool)
    .await?;

    let (project, archive) = (project.map(|it| it.0), archive.map(|it| it.0));
    let mut recorded =
        Recorded { principal, project, steps: Vec::new(), deliveries: BTreeSet::new(), archive };
    for (position, (delivery, entry, hash, payload)) in (0..).zip(rows) {
        let altered = |cause: String| Divergence { session: session.clone(), position, cause };
        if Digest::of(entry.as_bytes()).to_string() != hash {
            return Err(altered(format!("its entry is not the one hashed, {hash}")).into());
        }
        let entry = serde_json::from_str(&entry)
            .map_err(|error| altered(format!("its entry is unreadable: {error}")))?;
        recorded.steps.push(Step { entry, payload });
        recorded.deliveries.extend(delivery);
    }
    Ok(Some(recorded))
}

/// The sessions of one project or of all, oldest first.
pub async fn sessions(pool: &PgPool, project: Option<&ProjectId>) -> sqlx::Result<Vec<SessionId>> {
    let query = match project {
        Some(project) => {
            sqlx::query_scalar("SELECT id FROM sessions WHERE project = $1 ORDER BY started")
                .bind(project.as_str())
        }
        None => sqlx::query_scalar("SELECT id FROM sessions ORDER BY started"),
    };
    let ids: Vec<Text<SessionId>> = query.fetch_all(pool).await?;
    Ok(ids.into_iter().map(|id| id.0).collect())
}

/// The sessions that a crash or an outage left with work to do.
pub(crate) async fn interrupted(pool: &PgPool) -> sqlx::Result<Vec<SessionId>> {
    let ids: Vec<Text<SessionId>> = sqlx::query_scalar(
        "SELECT id FROM sessions WHERE state IN ('working', 'ended') ORDER BY started",
    )
    .fetch_all(pool)
    .await?;
    Ok(ids.into_iter().map(|id| id.0).collect())
}

/// Files a finished journal and its payloads, so that they outlive the database.
pub(crate) async fn archive(
    pool: &PgPool,
    store: &EvidenceStore,
    session: &SessionId,
    steps: Vec<Step>,
    head: Digest,
) -> Result<(), HarnessError> {
    let (entries, payloads): (Vec<_>, Vec<_>) =
        steps.into_iter().map(|step| (step.entry, step.payload.into_bytes())).unzip();
    let file = canonical_json(&Journal { entries })?;
    let archive = Digest::of(&file);
    store.put_all(payloads.into_iter().chain([file])).await?;
    sqlx::query("UPDATE sessions SET state = 'archived', head = $2, archive = $3 WHERE id = $1")
        .bind(session.as_str())
        .bind(Text(head))
        .bind(Text(archive))
        .execute(pool)
        .await?;
    Ok(())
}
