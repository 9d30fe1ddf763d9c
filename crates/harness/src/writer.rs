//! Group commit: the steps of many sessions go to Postgres in one statement.

use std::{collections::BTreeSet, sync::Arc};

use sqlx::{PgPool, Postgres, pool::PoolConnection};
use tokio::sync::{mpsc, oneshot};

use crate::journal::State;

const MAX_BATCH: usize = 256;

const APPEND: &str = "
    WITH step AS (
        SELECT * FROM unnest(
            $1::text[], $2::int[], $3::text[], $4::text[], $5::text[], $6::text[],
            $7::text[], $8::text[], $9::text[]
        ) AS step (session, position, delivery, entry, hash, payload, state, principal, project)
    ), written AS (
        INSERT INTO journal SELECT session, position, delivery, entry, hash, payload FROM step
        ON CONFLICT DO NOTHING RETURNING session, position
    ), changed AS (
        INSERT INTO sessions (id, principal, project, state)
        SELECT session, principal, project, state FROM step JOIN written USING (session, position)
        WHERE state IS NOT NULL
        ON CONFLICT (id) DO UPDATE SET project = excluded.project, state = excluded.state
    )
    SELECT session FROM written";

pub(crate) struct Row {
    pub session: String,
    pub position: i32,
    pub delivery: Option<String>,
    pub entry: String,
    pub hash: String,
    pub payload: String,
    /// Present when the step changes the session's own row.
    pub state: Option<State>,
    pub principal: String,
    pub project: Option<String>,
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

type Request = (Row, oneshot::Sender<Result<(), WriteError>>);

/// A session waits for each of its steps, so a batch never holds two rows of one session.
pub(crate) struct Writer(mpsc::UnboundedSender<Request>);

impl Writer {
    pub fn start(pool: PgPool) -> Self {
        let (sender, requests) = mpsc::unbounded_channel();
        tokio::spawn(write_batches(pool, requests));
        Self(sender)
    }

    /// Returns once the step is on disk.
    pub async fn append(&self, row: Row) -> Result<(), WriteError> {
        let (done, outcome) = oneshot::channel();
        self.0.send((row, done)).map_err(|_| WriteError::Closed)?;
        outcome.await.map_err(|_| WriteError::Closed)?
    }
}

async fn write_batches(pool: PgPool, mut requests: mpsc::UnboundedReceiver<Request>) {
    let mut batch = Vec::new();
    // Kept between batches, since taking one from the pool costs a round trip.
    let mut connection = None;
    loop {
        let received = tokio::select! {
            count = requests.recv_many(&mut batch, MAX_BATCH) => count,
            () = pool.close_event() => 0,
        };
        if received == 0 {
            return;
        }
        let written = write(&pool, &mut connection, &batch).await.map_err(Arc::new);
        for (row, done) in batch.drain(..) {
            let _ = done.send(match &written {
                Ok(sessions) if sessions.contains(&row.session) => Ok(()),
                Ok(_) => Err(WriteError::Overtaken),
                Err(error) => Err(WriteError::Database(error.clone())),
            });
        }
    }
}

async fn write(
    pool: &PgPool,
    kept: &mut Option<PoolConnection<Postgres>>,
    batch: &[Request],
) -> sqlx::Result<BTreeSet<String>> {
    fn column<'a, T>(batch: &'a [Request], cell: impl Fn(&'a Row) -> T) -> Vec<T> {
        batch.iter().map(|(row, _)| cell(row)).collect()
    }
    let mut connection = match kept.take() {
        Some(connection) => connection,
        None => pool.acquire().await?,
    };
    let written = sqlx::query_scalar(APPEND)
        .bind(column(batch, |row| row.session.as_str()))
        .bind(column(batch, |row| row.position))
        .bind(column(batch, |row| row.delivery.as_deref()))
        .bind(column(batch, |row| row.entry.as_str()))
        .bind(column(batch, |row| row.hash.as_str()))
        .bind(column(batch, |row| row.payload.as_str()))
        .bind(column(batch, |row| row.state.map(State::name)))
        .bind(column(batch, |row| row.principal.as_str()))
        .bind(column(batch, |row| row.project.as_deref()))
        .fetch_all(&mut *connection)
        .await?;
    *kept = Some(connection);
    Ok(written.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(session: &str, position: i32, state: State) -> Row {
        Row {
            session: session.into(),
            position,
            delivery: None,
            entry: state.name().into(),
            hash: String::new(),
            payload: String::new(),
            state: Some(state),
            principal: "works".into(),
            project: None,
        }
    }

    #[tokio::test]
    async fn a_stale_writer_loses_its_step_and_the_rest_of_its_batch_is_written() {
        let pool = govexe_store::scratch_database().await.unwrap();
        let (current, stale) = (Writer::start(pool.clone()), Writer::start(pool.clone()));
        current.append(row("a", 0, State::Waiting)).await.unwrap();

        let (lost, kept) = tokio::join!(
            stale.append(row("a", 0, State::Ended)),
            stale.append(row("b", 0, State::Working))
        );
        assert!(matches!((lost, kept), (Err(WriteError::Overtaken), Ok(()))));
        let query =
            "SELECT id, state, entry FROM sessions JOIN journal ON session = id ORDER BY id";
        let rows: Vec<(String, String, String)> =
            sqlx::query_as(query).fetch_all(&pool).await.unwrap();
        let rows: Vec<_> =
            rows.iter().map(|(id, state, entry)| format!("{id} {state} {entry}")).collect();
        assert_eq!(rows, ["a waiting waiting", "b working working"]);
    }
}
