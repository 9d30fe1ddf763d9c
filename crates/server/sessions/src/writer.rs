//! Group commit: the steps of many sessions go to Postgres in one statement.

use std::{slice, sync::Arc};

use sqlx::{PgPool, Postgres, pool::PoolConnection};
use tokio::sync::{mpsc, oneshot};

use crate::journal::State;

const MAX_BATCH: usize = 256;

/// The statement for a batch that only adds steps. It has no `ON CONFLICT`, which would slow every
/// row for the sake of a rare case.
const APPEND: &str = "
    INSERT INTO journal
    SELECT unnest($1::text[]), unnest($2::int[]), unnest($3::text[]), unnest($4::text[]),
           unnest($5::text[]), unnest($6::text[])";

const APPEND_AND_CHANGE: &str = "
    WITH written AS (
        INSERT INTO journal
        SELECT unnest($1::text[]), unnest($2::int[]), unnest($3::text[]), unnest($4::text[]),
               unnest($5::text[]), unnest($6::text[])
    )
    INSERT INTO sessions (id, principal, project, state, head, archive)
    SELECT unnest($7::text[]), unnest($8::text[]), unnest($9::text[]), unnest($10::text[]),
           unnest($11::text[]), unnest($12::text[])
    ON CONFLICT (id) DO UPDATE
    SET (project, state, head, archive, replica)
        = (excluded.project, excluded.state, excluded.head, excluded.archive, DEFAULT)";

/// A step of a session, a change to the session's own row, or both at once.
pub(crate) struct Write {
    pub session: String,
    pub step: Option<Row>,
    pub change: Option<Change>,
}

pub(crate) struct Row {
    pub position: i32,
    pub delivery: Option<String>,
    pub entry: String,
    pub hash: String,
    pub payload: String,
}

pub(crate) struct Change {
    pub state: State,
    pub principal: String,
    pub project: Option<String>,
    /// Set once the session is archived: `head` is the hash of its last entry, and `archive` that
    /// of its file in the evidence store.
    pub head: Option<String>,
    pub archive: Option<String>,
}

#[derive(Debug, Clone, thiserror::Error)]
pub enum WriteError {
    #[error("another process has already written this step")]
    Overtaken,
    #[error("the journal cannot be written: {0}")]
    Database(Arc<sqlx::Error>),
    #[error("the journal is closed")]
    Closed,
}

type Request = (Write, oneshot::Sender<Result<(), WriteError>>);

/// Writes steps in batches. A session waits for each of its steps, so a batch never holds two rows
/// of one session.
pub(crate) struct Writer(mpsc::UnboundedSender<Request>);

impl Writer {
    pub fn start(pool: PgPool) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        tokio::spawn(write_batches(pool, requests));
        Self(sender)
    }

    /// Returns once it is on disk.
    pub async fn write(&self, write: Write) -> Result<(), WriteError> {
        let (done, outcome) = oneshot::channel();
        self.0.send((write, done)).map_err(|_| WriteError::Closed)?;
        outcome.await.map_err(|_| WriteError::Closed)?
    }
}

async fn write_batches(pool: PgPool, mut requests: mpsc::UnboundedReceiver<Request>) {
    let mut batch = Vec::new();
    // The connection is kept between batches, since taking one from the pool costs a round trip.
    let mut connection = None;
    loop {
        let received = tokio::select! {
            count = requests.recv_many(&mut batch, MAX_BATCH) => count,
            () = pool.close_event() => 0,
        };
        if received == 0 {
            return;
        }
        let outcome = write(&pool, &mut connection, &batch).await;
        // One row that another replica has already written fails the whole statement, so each row
        // is then written by itself.
        let one_by_one = batch.len() > 1 && matches!(outcome, Err(WriteError::Overtaken));
        for request in batch.drain(..) {
            let outcome = match one_by_one {
                true => write(&pool, &mut connection, slice::from_ref(&request)).await,
                false => outcome.clone(),
            };
            let _ = request.1.send(outcome);
        }
    }
}

async fn write(
    pool: &PgPool,
    kept: &mut Option<PoolConnection<Postgres>>,
    batch: &[Request],
) -> Result<(), WriteError> {
    let writes = || batch.iter().map(|(write, _)| write);
    let steps = || writes().filter_map(|it| Some((it.session.as_str(), it.step.as_ref()?)));
    let changes = || writes().filter_map(|it| Some((it.session.as_str(), it.change.as_ref()?)));
    let has_changes = changes().next().is_some();
    let mut query = sqlx::query(if has_changes { APPEND_AND_CHANGE } else { APPEND })
        .bind(Vec::from_iter(steps().map(|(session, _)| session)))
        .bind(Vec::from_iter(steps().map(|(_, it)| it.position)))
        .bind(Vec::from_iter(steps().map(|(_, it)| it.delivery.as_deref())))
        .bind(Vec::from_iter(steps().map(|(_, it)| it.entry.as_str())))
        .bind(Vec::from_iter(steps().map(|(_, it)| it.hash.as_str())))
        .bind(Vec::from_iter(steps().map(|(_, it)| it.payload.as_str())));
    if has_changes {
        query = query
            .bind(Vec::from_iter(changes().map(|(session, _)| session)))
            .bind(Vec::from_iter(changes().map(|(_, it)| it.principal.as_str())))
            .bind(Vec::from_iter(changes().map(|(_, it)| it.project.as_deref())))
            .bind(Vec::from_iter(changes().map(|(_, it)| it.state.name())))
            .bind(Vec::from_iter(changes().map(|(_, it)| it.head.as_deref())))
            .bind(Vec::from_iter(changes().map(|(_, it)| it.archive.as_deref())));
    }
    let mut connection = match kept.take() {
        Some(connection) => connection,
        None => pool.acquire().await?,
    };
    query.execute(&mut *connection).await?;
    *kept = Some(connection);
    Ok(())
}

impl From<sqlx::Error> for WriteError {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error() {
            Some(cause) if cause.is_unique_violation() || cause.is_check_violation() => {
                Self::Overtaken
            }
            _ => Self::Database(Arc::new(error)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(session: &str, position: i32, state: State) -> Write {
        let (hash, payload, project, head, archive) = Default::default();
        Write {
            session: session.into(),
            step: Some(Row { position, delivery: None, entry: state.name().into(), hash, payload }),
            change: Some(Change { state, principal: "works".into(), project, head, archive }),
        }
    }

    #[tokio::test]
    async fn a_stale_writer_loses_its_step_and_the_rest_of_its_batch_is_written() {
        let pool = govexe_store::scratch_database().await.unwrap();
        let (current, stale) = (Writer::start(pool.clone()), Writer::start(pool.clone()));
        current.write(row("a", 0, State::Waiting)).await.unwrap();

        let (lost, kept) = tokio::join!(
            stale.write(row("a", 0, State::Ended)),
            stale.write(row("b", 0, State::Working))
        );
        assert!(matches!((lost, kept), (Err(WriteError::Overtaken), Ok(()))));
        let query =
            "SELECT id, state, entry FROM sessions JOIN journal ON session = id ORDER BY id";
        let rows: Vec<(String, String, String)> =
            sqlx::query_as(query).fetch_all(&pool).await.unwrap();
        let rows: Vec<_> =
            rows.iter().map(|(id, state, entry)| format!("{id} {state} {entry}")).collect();
        assert_eq!(rows, ["a waiting waiting", "b working working"]);

        let retire = "WITH gone AS (DELETE FROM journal)
                      UPDATE sessions SET (state, deliveries) = ('archived', '{}')";
        sqlx::query(retire).execute(&pool).await.unwrap();
        let again = stale.write(row("a", 0, State::Working)).await;
        assert!(matches!(again, Err(WriteError::Overtaken)));
    }
}
