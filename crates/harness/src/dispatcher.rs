//! Routes each message and notice to its session, waking the session by replay if it sleeps.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures::{StreamExt, stream};
use govexe_core::{Digest, SessionId, journal::EventKind};
use govexe_store::{EvidenceError, EvidenceStore};
use serde_json::value::RawValue;
use sqlx::PgPool;
use tokio::sync::{mpsc, oneshot};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    Agent, Divergence, Host, Limits, Runtime, RuntimeError, journal,
    session::Session,
    writer::{WriteError, Writer},
};

/// A session that has just begun to wait keeps its instance this long, since the next event often
/// follows at once. After that it holds nothing.
const LINGER: Duration = Duration::from_secs(5);
/// With more live sessions than this, none lingers.
const MAX_LINGERING: usize = 128;
const RESUMED_AT_ONCE: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum HarnessError {
    #[error(transparent)]
    Diverged(#[from] Divergence),
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("the journal cannot be read: {0}")]
    Database(#[from] sqlx::Error),
    #[error(transparent)]
    Store(#[from] EvidenceError),
    #[error("a step is not JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the session's journal has no steps")]
    EmptyJournal,
    #[error("{0:#}")]
    Host(anyhow::Error),
    #[error("the session was interrupted, and will be resumed; the daemon's log says why")]
    Interrupted,
}

/// A message or a notice.
#[derive(Debug, Clone)]
pub struct Input {
    /// A session takes each key once, however often it is delivered.
    pub key: String,
    pub kind: EventKind,
    pub body: Box<RawValue>,
    /// The principal of the session, if this input may begin it.
    pub opens_for: Option<String>,
}

/// An input that is safe in the journal, or that no session is left to take.
pub struct Delivered {
    pub taken: bool,
    at_rest: oneshot::Receiver<()>,
}

impl Delivered {
    /// Waits until the session has done all that follows from the input.
    pub async fn at_rest(self) -> Result<(), HarnessError> {
        self.at_rest.await.map_err(|_| HarnessError::Interrupted)
    }
}

struct Delivery {
    /// Absent when the session is only to be resumed.
    input: Option<Input>,
    taken: oneshot::Sender<bool>,
    at_rest: oneshot::Sender<()>,
}

type Mailbox = mpsc::UnboundedReceiver<Delivery>;

pub(crate) struct Shared {
    pub host: Arc<dyn Host>,
    pub pool: PgPool,
    pub store: EvidenceStore,
    pub limits: Limits,
    pub writer: Writer,
    runtime: Runtime,
    agents: tokio::sync::Mutex<BTreeMap<Digest, Agent>>,
    live: Mutex<BTreeMap<SessionId, mpsc::UnboundedSender<Delivery>>>,
    tasks: TaskTracker,
    stop: CancellationToken,
}

#[derive(Clone)]
pub struct Harness(Arc<Shared>);

impl Harness {
    /// Components are read from the store by hash.
    pub fn new(
        host: Arc<dyn Host>,
        runtime: Runtime,
        pool: PgPool,
        store: EvidenceStore,
        limits: Limits,
    ) -> Self {
        let writer = Writer::start(pool.clone());
        let (agents, live, tasks, stop) = Default::default();
        Self(Arc::new(Shared {
            host,
            pool,
            store,
            limits,
            writer,
            runtime,
            agents,
            live,
            tasks,
            stop,
        }))
    }

    /// Compiles a component ahead of its first session.
    pub async fn prepare(&self, component: Digest) -> Result<Agent, HarnessError> {
        self.0.agent(component).await
    }

    pub async fn deliver(&self, id: &SessionId, input: Input) -> Result<Delivered, HarnessError> {
        self.send(id, Some(input)).await
    }

    /// Carries on with every session that was cut short, and is not running now.
    pub async fn resume(&self) -> Result<(), HarnessError> {
        let mut interrupted = journal::interrupted(&self.0.pool).await?;
        interrupted.retain(|id| !self.0.live().contains_key(id));
        // A session that fails again has logged why, and is tried at the next call.
        let resume = |id| async move { drop(self.send(&id, None).await) };
        stream::iter(interrupted).for_each_concurrent(RESUMED_AT_ONCE, resume).await;
        Ok(())
    }

    /// Stops every session where it is, as a crash would. The journal has all that is needed.
    pub async fn stop(&self) {
        self.0.stop.cancel();
        self.0.tasks.close();
        self.0.tasks.wait().await;
    }

    async fn send(&self, id: &SessionId, input: Option<Input>) -> Result<Delivered, HarnessError> {
        let (taken, was_taken) = oneshot::channel();
        let (at_rest, is_at_rest) = oneshot::channel();
        {
            let mut live = self.0.live();
            let mailbox = live.entry(id.clone()).or_insert_with(|| {
                let (sender, mailbox) = mpsc::unbounded_channel();
                self.0.tasks.spawn(self.0.clone().attend(id.clone(), mailbox));
                sender
            });
            let _ = mailbox.send(Delivery { input, taken, at_rest });
        }
        let taken = was_taken.await.map_err(|_| HarnessError::Interrupted)?;
        Ok(Delivered { taken, at_rest: is_at_rest })
    }
}

impl Shared {
    pub async fn agent(&self, hash: Digest) -> Result<Agent, HarnessError> {
        let mut agents = self.agents.lock().await;
        if let Some(agent) = agents.get(&hash) {
            return Ok(agent.clone());
        }
        let (runtime, bytes) = (self.runtime.clone(), self.store.get(hash).await?);
        let compiled = tokio::task::spawn_blocking(move || runtime.compile(&bytes)).await;
        let agent = compiled.map_err(|_| HarnessError::Interrupted)??;
        agents.insert(hash, agent.clone());
        Ok(agent)
    }

    fn live(&self) -> MutexGuard<'_, BTreeMap<SessionId, mpsc::UnboundedSender<Delivery>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The one task of a session in this process.
    async fn attend(self: Arc<Self>, id: SessionId, mut mailbox: Mailbox) {
        while let Some(first) = mailbox.recv().await {
            let outcome = self.stop.run_until_cancelled(self.serve(&id, first, &mut mailbox)).await;
            if let Some(Err(error)) = outcome {
                tracing::warn!(session = %id, %error, "an agent session was interrupted");
            }
            // Senders hold this lock, so nothing can arrive between the look and the removal.
            let mut live = self.live();
            if mailbox.is_empty() {
                live.remove(&id);
                return;
            }
        }
    }

    /// Holds an instance for as long as inputs keep coming.
    async fn serve(
        &self,
        id: &SessionId,
        mut delivery: Delivery,
        mailbox: &mut Mailbox,
    ) -> Result<(), HarnessError> {
        let Some(mut session) = self.wake(id, delivery.input.as_ref()).await? else {
            let _ = (delivery.taken.send(false), delivery.at_rest.send(()));
            return Ok(());
        };
        session.work().await?;
        loop {
            let open = session.end().is_none();
            if let Some(input) = delivery.input.filter(|_| open) {
                session.take(input).await?;
            }
            let _ = delivery.taken.send(open);
            if open {
                session.work().await?;
            }
            let _ = delivery.at_rest.send(());
            if session.end().is_some() {
                return session.archive().await;
            }
            let linger = if self.live().len() > MAX_LINGERING { Duration::ZERO } else { LINGER };
            match tokio::time::timeout(linger, mailbox.recv()).await {
                Ok(Some(next)) => delivery = next,
                _ => return Ok(()),
            }
        }
    }

    async fn wake(
        &self,
        id: &SessionId,
        input: Option<&Input>,
    ) -> Result<Option<Session<'_>>, HarnessError> {
        match (journal::read(&self.pool, id).await?, input.and_then(|it| it.opens_for.clone())) {
            (Some(recorded), _) if recorded.archive.is_some() => Ok(None),
            (Some(recorded), _) => Session::recover(self, recorded).await.map(Some),
            (None, Some(principal)) => Session::open(self, id.clone(), principal).await.map(Some),
            (None, None) => Ok(None),
        }
    }
}
