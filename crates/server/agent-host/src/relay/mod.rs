//! Brings the sessions all that no person said: notices about drafts, timers and reminders. It also
//! resumes interrupted sessions, and deals with those that another agent left open.

mod batches;
mod briefings;
mod redo;
mod reminders;
mod upgrade;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::{
    FutureExt, StreamExt,
    stream::{self, FuturesUnordered},
};
use govexe_core::{Digest, SessionId, draft::Notice};
use govexe_drafts::{Drafts, Posted};
use govexe_indexer::Index;
use govexe_messaging::{Outbox, signal};
use govexe_records::Records;
use govexe_rules::Rules;
use govexe_sessions::Harness;
use govexe_tools::signal::Signal;
use sqlx::PgPool;
use tokio::{
    select,
    time::{sleep, timeout},
};

/// The most sessions that are given notices or timers at the same time.
const AT_ONCE: usize = 128;
const PAUSE: Duration = Duration::from_secs(1);
const SWEEP: Duration = Duration::from_secs(5);

pub struct Relay {
    pub pool: PgPool,
    pub index: Index,
    pub rules: Arc<Rules>,
    pub records: Arc<Records>,
    pub drafts: Drafts,
    pub outbox: Arc<Outbox>,
    pub harness: Harness,
    /// The agent that this binary carries.
    pub component: Digest,
}

impl Relay {
    /// Gives each notice about a draft to its session. It runs on the leader, and never returns.
    pub async fn notices(&self) {
        loop {
            if let Err(error) = self.relay().await {
                tracing::warn!("news of drafts is delayed: {error:#}");
                sleep(PAUSE).await;
            }
        }
    }

    /// Each session gets its notices in order, and one that is slow holds up no other. A notice is
    /// acknowledged only once it is in its session's journal. It returns only with an error.
    async fn relay(&self) -> anyhow::Result<()> {
        let mut posted = self.drafts.posted().listen();
        let (mut busy, mut deliveries) = (BTreeSet::new(), FuturesUnordered::new());
        loop {
            self.index.recently_synced().await?;
            let mut by_session = BTreeMap::<_, Vec<_>>::new();
            for Posted { id, session, notice } in
                self.drafts.notices(AT_ONCE - busy.len(), &busy).await?
            {
                by_session.entry(session).or_default().push((id, notice));
            }
            for (session, notices) in by_session {
                busy.insert(session.clone());
                deliveries.push(self.deliver_in_order(session, notices));
            }
            let mut finished = select! {
                Some(first) = deliveries.next() => vec![first],
                () = posted.wait() => continue,
            };
            finished.extend(std::iter::from_fn(|| deliveries.next().now_or_never().flatten()));
            let (sessions, taken): (Vec<_>, Vec<_>) = finished.into_iter().unzip();
            self.drafts.acknowledge(&taken.concat()).await?;
            busy.retain(|session| !sessions.contains(session));
        }
    }

    /// Delivers one session's notices in order, and returns the ids of those that it took. The
    /// harness has logged why any other failed.
    async fn deliver_in_order(
        &self,
        session: SessionId,
        notices: Vec<(i64, Notice)>,
    ) -> (SessionId, Vec<i64>) {
        let mut taken = Vec::new();
        for (id, notice) in notices {
            let (key, news) = (format!("notice {id}"), Signal::Draft(Box::new(notice)));
            if signal(&self.harness, &session, key, &news, None).await.is_err() {
                sleep(PAUSE).await;
                break;
            }
            taken.push(id);
        }
        (session, taken)
    }

    /// Resumes interrupted sessions. Every replica runs this. It looks at once when another replica
    /// leaves, and less often during an outage.
    pub async fn resume_sessions(&self) {
        let backoff = ExponentialBuilder::new()
            .with_min_delay(PAUSE)
            .with_max_delay(SWEEP)
            .without_max_times();
        let mut pauses = backoff.build();
        loop {
            let company_changes = self.index.replica().company_changes();
            let interrupted = async {
                self.index.recently_synced().await?;
                anyhow::Ok(self.harness.resume().await?)
            };
            let interrupted = interrupted.await.inspect_err(|error| {
                tracing::warn!("interrupted sessions are delayed: {error:#}");
            });
            if matches!(interrupted, Ok(0)) {
                pauses = backoff.build();
            }
            let _ = timeout(pauses.next().unwrap_or(SWEEP), company_changes).await;
        }
    }

    /// Fires the timers that are due. It runs on the leader, and never returns.
    pub async fn timers(&self) {
        let mut approved = None;
        loop {
            if let Err(error) = self.sweep(&mut approved).await {
                tracing::warn!("timers are delayed: {error:#}");
            }
            sleep(SWEEP).await;
        }
    }

    /// Fires the due timers, and reacts if the set of approved agents differs from `approved`,
    /// which is the set that it last saw.
    async fn sweep(&self, approved: &mut Option<BTreeSet<Digest>>) -> anyhow::Result<()> {
        self.index.recently_synced().await?;
        let fire = |(session, call): (SessionId, i32)| async move {
            signal(&self.harness, &session, format!("timer {call}"), &Signal::Timer, None).await?;
            anyhow::Ok(self.outbox.end_wait(&session, call).await?)
        };
        let due = stream::iter(self.outbox.due().await?);
        let fired: Vec<_> = due.map(fire).buffer_unordered(AT_ONCE).collect().await;
        let book = self.index.book()?;
        if Some(&book.components) != approved.as_ref() {
            self.take_over().await?;
            self.redo_drafts_of_withdrawn_agents().await?;
            *approved = Some(book.components.clone());
        }
        fired.into_iter().collect()
    }
}
