//! Cards waiting to be shown, and the sessions waiting for an answer or for a time.
//!
//! These writes do not wait for the disk. The journal entry that follows each of them flushes it,
//! and without that entry the call is made again.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use govexe_core::SessionId;
use govexe_tools::chat::Card;
use sqlx::{PgPool, types::Text};
use tokio::sync::broadcast;

pub struct Outbox {
    pool: PgPool,
    /// The recipient and the thread of each new post.
    posted: broadcast::Sender<(String, String)>,
    reserved: Mutex<Vec<(String, String)>>,
}

/// Keeps a thread's cards for the request that is waiting for them.
pub struct Reservation<'a> {
    outbox: &'a Outbox,
    addressed: (String, String),
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let mut reserved = self.outbox.reserved();
        reserved.iter().position(|it| *it == self.addressed).map(|at| reserved.swap_remove(at));
        let _ = self.outbox.posted.send(self.addressed.clone());
    }
}

/// Which of a recipient's posts are wanted.
#[derive(Clone, Copy)]
pub enum Filter<'a> {
    All,
    Thread(&'a str),
    Sessions(&'a [SessionId]),
}

/// What a session waits for after a call.
pub struct Wait<'a> {
    pub at_most: Duration,
    /// The official and the thread whose next message is the session's.
    pub answer: Option<(&'a str, &'a str)>,
}

impl Outbox {
    pub(crate) fn new(pool: PgPool) -> Self {
        Self { pool, posted: broadcast::Sender::new(1_024), reserved: Mutex::default() }
    }

    /// While this lives, another window of the same official does not take the replies.
    pub fn reserve(&self, recipient: &str, thread: &str) -> Reservation<'_> {
        let addressed = (recipient.to_owned(), thread.to_owned());
        self.reserved().push(addressed.clone());
        Reservation { outbox: self, addressed }
    }

    fn reserved(&self) -> MutexGuard<'_, Vec<(String, String)>> {
        self.reserved.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `to` gives each recipient's thread.
    pub async fn post(
        &self,
        session: &SessionId,
        call: u32,
        to: BTreeMap<String, String>,
        card: &Card,
        wait: Option<Wait<'_>>,
    ) -> anyhow::Result<()> {
        // Before the question can be seen, so that no answer is too quick for it.
        if let Some(wait) = wait {
            self.wait(session, call, wait).await?;
        }
        let (recipients, threads): (Vec<_>, Vec<_>) = to.clone().into_iter().unzip();
        sqlx::query(
            "INSERT INTO posts (session, call, recipient, thread, card)
             SELECT $1, $2, recipient, thread, $5
             FROM unnest($3::text[], $4::text[]) AS addressed (recipient, thread),
                  set_config('synchronous_commit', 'off', true)
             ON CONFLICT DO NOTHING",
        )
        .bind(session.as_str())
        .bind(call.cast_signed())
        .bind(recipients)
        .bind(threads)
        .bind(serde_json::to_string(card)?)
        .execute(&self.pool)
        .await?;
        to.into_iter().for_each(|addressed| drop(self.posted.send(addressed)));
        Ok(())
    }

    /// Takes the cards that a recipient has not been shown, oldest first.
    pub async fn take(&self, recipient: &str, filter: Filter<'_>) -> anyhow::Result<Vec<Card>> {
        let query = match filter {
            Filter::All => {
                let reserved =
                    self.reserved().clone().into_iter().filter(|(to, _)| to == recipient);
                let threads: Vec<_> = reserved.map(|(_, thread)| thread).collect();
                sqlx::query_as(TAKE_ALL).bind(recipient).bind(threads)
            }
            Filter::Thread(thread) => sqlx::query_as(TAKE_THREAD).bind(recipient).bind(thread),
            Filter::Sessions(sessions) => {
                let sessions: Vec<_> = sessions.iter().map(SessionId::as_str).collect();
                sqlx::query_as(TAKE_SESSIONS).bind(recipient).bind(sessions)
            }
        };
        let mut rows: Vec<(i64, String)> = query.fetch_all(&self.pool).await?;
        rows.sort();
        Ok(rows.iter().map(|(_, card)| serde_json::from_str(card)).collect::<Result<_, _>>()?)
    }

    /// Like [`Self::take`], but waits a while for the first card.
    pub async fn take_next(
        &self,
        recipient: &str,
        filter: Filter<'_>,
        patience: Duration,
    ) -> anyhow::Result<Vec<Card>> {
        let mut posted = self.posted.subscribe();
        let cards = self.take(recipient, filter).await?;
        if !cards.is_empty() {
            return Ok(cards);
        }
        let is_other = |(to, thread): (String, String)| {
            to != recipient || matches!(filter, Filter::Thread(wanted) if wanted != thread)
        };
        let _ = tokio::time::timeout(patience, async {
            while posted.recv().await.is_ok_and(is_other) {}
        })
        .await;
        self.take(recipient, filter).await
    }

    pub(crate) async fn wait(
        &self,
        session: &SessionId,
        call: u32,
        wait: Wait<'_>,
    ) -> sqlx::Result<()> {
        let (official, thread) = wait.answer.unzip();
        sqlx::query(
            "INSERT INTO waits SELECT $1, $2, now() + make_interval(secs => $3), $4, $5
             FROM set_config('synchronous_commit', 'off', true)
             ON CONFLICT (session) DO UPDATE SET (call, due, official, thread) = ($2, excluded.due, $4, $5)",
        )
        .bind(session.as_str())
        .bind(call.cast_signed())
        .bind(wait.at_most.as_secs_f64())
        .bind(official)
        .bind(thread)
        .execute(&self.pool)
        .await
        .map(drop)
    }

    pub(crate) async fn stop_waiting(&self, session: &SessionId) -> sqlx::Result<()> {
        let query = sqlx::query("DELETE FROM waits WHERE session = $1").bind(session.as_str());
        query.execute(&self.pool).await.map(drop)
    }

    /// The session that last asked this official something in this thread.
    pub(crate) async fn listener(
        &self,
        official: &str,
        thread: &str,
    ) -> sqlx::Result<Option<SessionId>> {
        let session: Option<Text<SessionId>> = sqlx::query_scalar(
            "SELECT session FROM waits WHERE official = $1 AND thread = $2 ORDER BY due DESC LIMIT 1",
        )
        .bind(official)
        .bind(thread)
        .fetch_optional(&self.pool)
        .await?;
        Ok(session.map(|session| session.0))
    }

    /// The waits that have run out, each with the call that began it.
    pub(crate) async fn due(&self) -> sqlx::Result<Vec<(SessionId, i32)>> {
        let due: Vec<(Text<SessionId>, i32)> =
            sqlx::query_as("SELECT session, call FROM waits WHERE due <= now() ORDER BY due")
                .fetch_all(&self.pool)
                .await?;
        Ok(due.into_iter().map(|(session, call)| (session.0, call)).collect())
    }

    /// Ends a wait, unless the session has already begun another.
    pub(crate) async fn rang(&self, session: &SessionId, call: i32) -> sqlx::Result<()> {
        let query = sqlx::query("DELETE FROM waits WHERE session = $1 AND call = $2");
        query.bind(session.as_str()).bind(call).execute(&self.pool).await.map(drop)
    }
}

macro_rules! take {
    ($condition:literal) => {
        concat!(
            "UPDATE posts SET delivered = true FROM set_config('synchronous_commit', 'off', true)
             WHERE recipient = $1 AND NOT delivered ",
            $condition,
            " RETURNING id, card"
        )
    };
}

const TAKE_ALL: &str = take!("AND thread <> ALL ($2)");
const TAKE_THREAD: &str = take!("AND thread = $2");
const TAKE_SESSIONS: &str = take!("AND session = ANY ($2)");
