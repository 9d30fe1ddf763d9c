//! Keeps a pipeline running, finds where to resume, and knows how fresh the index is.

use std::time::Duration;

use govexe_cardano::Point;
use govexe_core::Digest;
use sqlx::types::Text;
use tokio::{
    select,
    time::{Instant, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{DEEPEST_ROLLBACK, Index, IndexError, pipeline::Pipeline};

/// How often the node is asked for its tip, and the longest pause between attempts to connect.
const PROBE: Duration = Duration::from_secs(5);
/// A stream that says nothing for this long, while the node is ahead, is opened again.
const SILENCE: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(20);

enum Ending {
    /// The node does not know the block that we asked to resume from.
    NoIntersection,
    Interrupted,
}

impl Index {
    /// Follows the node until cancelled, through outages, restarts and forks.
    pub async fn follow(&self, cancel: CancellationToken) {
        cancel
            .run_until_cancelled(async { tokio::join!(self.stay_connected(), self.probe()) })
            .await;
    }

    /// How long ago the index last held the node's tip. The age of the last block says nothing,
    /// since a healthy chain has long gaps.
    pub fn lag(&self) -> Option<Duration> {
        self.0.level_at.borrow().map(|at| at.elapsed())
    }

    /// Waits until the index holds a block that was the node's tip after this call began.
    pub async fn level(&self) -> Result<(), IndexError> {
        let mut changes = self.changes();
        loop {
            let (asked, goal) = (Instant::now(), self.node().tip().await?);
            let caught_up =
                changes.wait_for(|head| head.tip.is_some_and(|tip| tip.slot >= goal.slot));
            if timeout(PROBE, caught_up).await.is_err() {
                continue;
            }
            // Being past the goal may also mean that the node has rolled back and we have not.
            let tip = changes.borrow_and_update().tip;
            if tip.is_some_and(|tip| tip.hash == goal.hash)
                || (self.holds(goal.hash).await?
                    && self.node().tip().await?.slot >= tip.map_or(0, |tip| tip.slot))
            {
                self.0.level_at.send_replace(Some(asked));
                return Ok(());
            }
            let _ = timeout(PROBE, changes.changed()).await;
        }
    }

    async fn probe(&self) {
        loop {
            // An outage is reported by `stay_connected`, and shows as lag.
            let _ = self.level().await;
            sleep(PROBE).await;
        }
    }

    /// Oura offers the node one block to resume from, so a fork is found by stepping back.
    async fn stay_connected(&self) {
        let (mut depth, mut pause) = (0, FIRST_PAUSE);
        loop {
            let before = self.tip();
            match self.connect(depth).await {
                Ok(Ending::NoIntersection) if depth < DEEPEST_ROLLBACK => {
                    depth = (depth * 4 + 1).min(DEEPEST_ROLLBACK);
                    continue;
                }
                Ok(Ending::NoIntersection) => tracing::warn!(
                    "the node knows none of the index's recent blocks: either it is still \
                     syncing, or it follows another chain than this deployment's"
                ),
                Ok(Ending::Interrupted) => {}
                Err(error) => tracing::warn!("cannot follow the chain: {error}"),
            }
            pause = if self.tip() == before { (pause * 2).min(PROBE) } else { FIRST_PAUSE };
            depth = 0;
            sleep(pause).await;
        }
    }

    async fn connect(&self, depth: u64) -> Result<Ending, IndexError> {
        // Oura does not say why a stream failed, so first rule out a node that is down.
        self.node().tip().await?;
        let from = self.resume_point(depth).await?;
        let Ok(mut pipeline) = Pipeline::start(self, from) else { return Ok(Ending::Interrupted) };
        if !matches!(timeout(SILENCE, pipeline.position.changed()).await, Ok(Ok(()))) {
            return Ok(Ending::NoIntersection);
        }
        loop {
            let position = *pipeline.position.borrow_and_update();
            // A reset that no block follows is a rollback only if the node's chain ends there.
            if let Some(position) = position
                && self.tip().is_some_and(|tip| tip.slot > position.slot)
                && self.node().tip().await? == position
            {
                self.drop_after(position).await?;
            }
            select! {
                moved = pipeline.position.changed() => if moved.is_err() {
                    return Ok(Ending::Interrupted);
                },
                () = sleep(SILENCE) => if self.lag().is_none_or(|lag| lag > SILENCE) {
                    return Ok(Ending::Interrupted);
                },
            }
        }
    }

    /// The block `depth` below the tip, or the deployment's start if there is none.
    async fn resume_point(&self, depth: u64) -> Result<Option<Point>, IndexError> {
        let _writing = self.0.writer.lock().await;
        self.reload().await?;
        let block: Option<(i64, Text<Digest>)> =
            sqlx::query_as("SELECT slot, hash FROM blocks ORDER BY height DESC OFFSET $1 LIMIT 1")
                .bind(depth as i64)
                .fetch_optional(&self.0.pool)
                .await?;
        let block = block.map(|(slot, Text(hash))| Point { slot: slot as u64, hash });
        Ok(block.or(self.deployment().start))
    }
}
