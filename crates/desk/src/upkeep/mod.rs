//! The work that nobody asks for: following what was sent, and withdrawing what can no longer be.
//!
//! The work for a block grows with what is in flight or has just moved, never with the open drafts.

mod resend;
mod track;

use std::time::Duration;

use govexe_core::{
    SessionId, TxHash,
    draft::{Notice, StaleCause},
};
use govexe_indexer::{Head, Tip};
use sqlx::types::{Json, Text};
use tokio::{select, time::sleep};
use tokio_util::sync::CancellationToken;

use crate::{Desk, Result, drafts::Outdated, terms::Footing};

/// The trouble of a transaction that the node accepts and yet puts in no block.
pub(crate) const NO_COMPLAINT: &str = "the node accepts it, but no block has included it";

const TICK: Duration = Duration::from_secs(1);

#[derive(sqlx::FromRow)]
struct Lapsed {
    session: Text<SessionId>,
    tx: Text<TxHash>,
    footing: Json<Footing>,
    expired: bool,
}

impl Desk {
    /// Runs until cancelled. A chore that fails is logged, and tried again.
    pub async fn run(&self, cancel: CancellationToken) {
        let chores = async { tokio::join!(self.follow_index(), self.tick()) };
        cancel.run_until_cancelled(chores).await;
    }

    async fn follow_index(&self) {
        let (mut changes, mut seen, mut log) = (self.0.index.changes(), 0, Log::default());
        loop {
            log.report(self.reconcile(&mut seen).await);
            select! {
                _ = changes.changed() => {}
                () = self.0.chores.notified() => {}
            }
        }
    }

    async fn tick(&self) {
        let (mut refreshed_at, mut logs) = (None, <[Log; 2]>::default());
        loop {
            sleep(TICK).await;
            logs[0].report(self.report_stuck().await);
            let tip = self.0.index.tip();
            if tip != refreshed_at && logs[1].report(self.refresh_terms().await.map(drop)) {
                refreshed_at = tip;
            }
            self.0.chores.notify_one();
        }
    }

    /// `seen` is the height up to which open drafts have been compared with the chain.
    async fn reconcile(&self, seen: &mut u64) -> Result<()> {
        let (head, tip) = self.present().await?;
        self.track(tip).await?;
        self.withdraw_lapsed(&head, tip, *seen).await?;
        *seen = tip.height.saturating_sub(u64::from(self.0.settings.final_depth) + 1);
        self.resend(tip).await
    }

    async fn withdraw_lapsed(&self, head: &Head, tip: Tip, seen: u64) -> Result<()> {
        let footing = self.known_terms().map(|terms| terms.footing(head)).transpose()?;
        let lapsed: Vec<Lapsed> = sqlx::query_as(include_str!("lapsed.sql"))
            .bind(Text(tip.time))
            .bind(footing.map(Json))
            .bind(seen as i64)
            .fetch_all(self.pool())
            .await?;
        let mut outdated = Vec::new();
        for Lapsed { session: Text(session), tx: Text(tx), footing: then, expired } in lapsed {
            if expired {
                self.dismiss(&session, Some(&Notice::Expired)).await?;
            } else {
                let cause = footing.and_then(|now| then.lost_in(&now));
                outdated.push(Outdated {
                    session,
                    tx,
                    cause: cause.unwrap_or(StaleCause::ProjectMoved),
                });
            }
        }
        if outdated.is_empty() { Ok(()) } else { self.mark_stale(&outdated).await }
    }
}

/// Says a failure once, rather than every second for as long as it lasts.
#[derive(Default)]
struct Log(Option<String>);

impl Log {
    /// Whether the chore succeeded.
    fn report(&mut self, outcome: Result<()>) -> bool {
        let failure = outcome.err().map(|error| error.to_string());
        if let Some(failure) = failure.as_ref().filter(|_| failure != self.0) {
            tracing::warn!("{failure}");
        }
        self.0 = failure;
        self.0.is_none()
    }
}
