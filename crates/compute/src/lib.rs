//! A thread for each core, for work that somebody waits for and that is too long for an async one.
//!
//! Tokio's blocking pool would give each job of a burst its own thread, and each thread keeps the
//! heap and the regex caches that it has grown. Rayon's own pool may be busy with a reconciliation.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

/// Without a handler, a job's panic would end the process.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().panic_handler(drop).build().ok());

#[derive(Debug, thiserror::Error)]
#[error("the work stopped unexpectedly")]
pub struct Stopped;

/// Jobs start in the order in which they come.
pub async fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stopped> {
    let (done, outcome) = oneshot::channel();
    POOL.as_ref().ok_or(Stopped)?.spawn(move || drop(done.send(work())));
    outcome.await.map_err(|_| Stopped)
}
