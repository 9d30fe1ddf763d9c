//! Reading journals: from Postgres, or from the evidence store once they are retired.

use std::collections::BTreeSet;

use govexe_core::{
    Digest, ProjectId, SessionId, format,
    journal::{Entry, Journal},
    stored::{Payload, Tombstone},
};
use govexe_store::{EvidenceError, EvidenceStore};
use sqlx::{PgConnection, PgPool, types::Text};

use crate::HarnessError;
use govexe_runtime::{Divergence, JournalRow};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// A call is open, so the session must be resumed after a crash.
    Working,
    Waiting,
    /// The session has ended, and is not yet filed in the evidence store.
    Ended,
    Archived,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Working => "working",
            Self::Waiting => "waiting",
            Self::Ended => "ended",
            Self::Archived => "archived",
        }
    }
}

/// A session as Postgres holds it.
pub struct Recorded {
    pub principal: String,
    pub project: Option<ProjectId>,
    pub steps: Vec<JournalRow>,
    /// The keys of the messages and notices that it has taken.
    pub deliveries: BTreeSet<String>,
    /// Whether the session is archived, so that nothing more is to be done for it.
    pub closed: bool,
    /// The hash of its file in the evidence store, once a session of a project is closed.
    pub filed: Option<Digest>,
    /// Whether that file is the only copy, so that [`read`] finds no steps.
    pub is_retired: bool,
}

impl Recorded {
    /// The component that it runs on.
    pub fn component(&self) -> Option<Digest> {
        self.steps.first().map(|first| first.entry.previous)
    }
}

/// Reads a session with the rows that Postgres has, and checks each against the hash beside it.
pub async fn read(pool: &PgPool, session: &SessionId) -> Result<Option<Recorded>, HarnessError> {
    let Some(mut recorded) = without_steps(pool, session).await? else { return Ok(None) };
    let rows: Vec<(Option<String>, String, String, String)> = sqlx::query_as(
        "SELECT delivery, entry, hash, payload FROM journal WHERE session = $1 ORDER BY position",
    )
    .bind(session.as_str())
    .fetch_all(pool)
    .await?;
    if rows.is_empty() && !recorded.is_retired {
        // It may have been retired between the two statements.
        return Ok(without_steps(pool, session).await?);
    }
    for (position, (delivery, entry, hash, payload)) in (0..).zip(rows) {
        let altered = |cause: String| Divergence { session: session.clone(), position, cause };
        if Digest::of(entry.as_bytes()).to_string() != hash {
            return Err(altered(format!("its entry is not the one hashed, {hash}")).into());
        }
        let entry = serde_json::from_str(&entry)
            .map_err(|error| altered(format!("its entry is unreadable: {error}")))?;
        recorded.steps.push(JournalRow { entry, payload });
        recorded.deliveries.extend(delivery);
    }
    Ok(Some(recorded))
}

async fn without_steps(pool: &PgPool, session: &SessionId) -> sqlx::Result<Option<Recorded>> {
    type Head = (String, Option<Text<ProjectId>>, Option<Text<Digest>>, bool, Option<Vec<String>>);
    let head: Option<Head> = sqlx::query_as(
        "SELECT principal, project, archive, state = 'archived', deliveries FROM sessions WHERE id = $1",
    )
    .bind(session.as_str())
    .fetch_optional(pool)
    .await?;
    Ok(head.map(|(principal, project, filed, closed, deliveries)| Recorded {
        principal,
        project: project.map(|it| it.0),
        steps: Vec::new(),
        closed,
        filed: filed.map(|it| it.0),
        is_retired: deliveries.is_some(),
        deliveries: deliveries.into_iter().flatten().collect(),
    }))
}

/// Like [`read`], with the steps of a retired journal too.
pub async fn read_anywhere(
    pool: &PgPool,
    store: &EvidenceStore,
    session: &SessionId,
) -> Result<Option<Recorded>, HarnessError> {
    let mut recorded = read(pool, session).await?;
    if let Some(Recorded { steps, filed: Some(file), is_retired: true, .. }) = &mut recorded {
        *steps = in_store(store, session, *file).await?;
    }
    Ok(recorded)
}

/// Reads a finished journal from the store. One that is damaged or incomplete counts as diverged.
pub(crate) async fn in_store(
    store: &EvidenceStore,
    session: &SessionId,
    file: Digest,
) -> Result<Vec<JournalRow>, HarnessError> {
    let diverged = |position, cause| {
        HarnessError::from(Divergence { session: session.clone(), position, cause })
    };
    let damaged = |error: EvidenceError| match error.is_outage() {
        true => error.into(),
        false => diverged(0, error.to_string()),
    };
    let journal = format::read(&store.get(file).await.map_err(damaged)?).ok();
    let is_its_own = |it: &Journal| it.entries.first().is_some_and(|it| it.session == *session);
    let other = || diverged(0, format!("{file} is not its journal"));
    let entries = journal.filter(is_its_own).ok_or_else(other)?.entries;
    let payloads = store.payloads(&entries).await.map_err(damaged)?;
    let step = |(entry, payload): (Entry, _)| match payload {
        Payload::Said(payload) => Ok(JournalRow { entry, payload }),
        Payload::Erased(tombstone) => Ok(JournalRow { entry, payload: tombstone.to_string() }),
        Payload::Withheld => {
            Err(diverged(entry.position, "its payload is missing from the evidence store".into()))
        }
    };
    entries.into_iter().zip(payloads).map(step).collect()
}

/// A project's sessions, oldest first, but for those that were [`cut_short`].
pub async fn sessions(pool: &PgPool, project: &ProjectId) -> sqlx::Result<Vec<SessionId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM sessions
         WHERE project = $1 AND (state <> 'archived' OR head IS NOT NULL) ORDER BY started",
    );
    let ids: Vec<Text<SessionId>> = query.bind(project.as_str()).fetch_all(pool).await?;
    Ok(ids.into_iter().map(|id| id.0).collect())
}

/// The open sessions that began on another component than this one, oldest first.
pub async fn left_by_others(pool: &PgPool, component: Digest) -> sqlx::Result<Vec<SessionId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM sessions WHERE state <> 'archived' AND (
             SELECT entry::json ->> 'previous' FROM journal WHERE (session, position) = (id, 0)) <> $1
         ORDER BY started",
    );
    let ids: Vec<Text<SessionId>> = query.bind(Text(component)).fetch_all(pool).await?;
    Ok(ids.into_iter().map(|id| id.0).collect())
}

/// Closes every open session of a restored database as it stands. Each may have gone further than
/// its rows show, so resuming it could repeat something that was done or refused.
pub async fn cut_short(db: &mut PgConnection) -> sqlx::Result<()> {
    let close = sqlx::query("UPDATE sessions SET state = 'archived' WHERE state <> 'archived'");
    close.execute(db).await.map(drop)
}

/// Puts a tombstone in the place of those of a session's payloads that have these hashes.
pub async fn erase(
    db: &mut PgConnection,
    session: &SessionId,
    hashes: &BTreeSet<Digest>,
    tombstone: Tombstone,
) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE journal SET payload = $3
         WHERE session = $1 AND entry::json ->> 'payload' = ANY ($2) AND payload <> $3",
    )
    .bind(session.as_str())
    .bind(Vec::from_iter(hashes.iter().map(Digest::to_string)))
    .bind(tombstone.to_string())
    .execute(db)
    .await
    .map(drop)
}
