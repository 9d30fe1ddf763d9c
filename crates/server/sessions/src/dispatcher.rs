//! Routes each message and notice to its session.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use futures::{StreamExt, stream};
use govexe_core::{Digest, SessionId, journal::EventKind};
use govexe_store::{EvidenceStore, Replica};
use serde_json::value::RawValue;
use sqlx::PgPool;
use tokio::{
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    HarnessError, Host, attendant::Delivery, claims, error::stopping, journal, session::Session,
    writer::Writer,
};
use govexe_runtime::{Agent, Limits, Runtime};

const RESUMED_AT_ONCE: usize = 32;
/// How long `resume` waits for one session. A slower one goes on in the background, so that it
/// holds up no other.
const RESUMING: Duration = Duration::from_secs(1);

/// A message or a notice.
#[derive(Debug, Clone)]
pub struct Input {
    /// A session takes each key once, however often it is delivered.
    pub key: String,
    pub kind: EventKind,
    pub body: Box<RawValue>,
    /// If this input may begin a new session, the official for whom that session acts.
    pub opens_for: Option<String>,
}

/// An input that is safe in the journal, or that no session is left to take.
pub struct Delivered {
    /// Whether the input is in the journal. It is also true if an earlier delivery put it there,
    /// and the session has ended since.
    pub taken: bool,
    at_rest: oneshot::Receiver<Result<(), HarnessError>>,
}

impl Delivered {
    /// Waits until the session has done all that follows from the input.
    pub async fn at_rest(self) -> Result<(), HarnessError> {
        self.at_rest.await.map_err(stopping)?
    }
}

pub(crate) struct Shared {
    pub host: Arc<dyn Host>,
    pub pool: PgPool,
    pub store: EvidenceStore,
    pub limits: Limits,
    pub writer: Writer,
    pub replica: Replica,
    runtime: Runtime,
    agents: tokio::sync::Mutex<BTreeMap<Digest, Agent>>,
    live: Mutex<BTreeMap<SessionId, mpsc::UnboundedSender<Delivery>>>,
    tasks: TaskTracker,
    pub stop: CancellationToken,
}

#[derive(Clone)]
pub struct Harness(Arc<Shared>);

impl Harness {
    /// Makes a harness. It reads each agent component from the store, by its hash.
    pub fn new(
        host: Arc<dyn Host>,
        runtime: Runtime,
        replica: Replica,
        store: EvidenceStore,
        limits: Limits,
    ) -> Self {
        let pool = replica.pool().clone();
        let writer = Writer::start(pool.clone());
        let (agents, live, tasks, stop) = Default::default();
        Self(Arc::new(Shared {
            host,
            pool,
            store,
            limits,
            writer,
            replica,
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
        self.send(id, Some(input), false).await
    }

    /// Like [`Self::deliver`], for an input that usually opens a new session. It skips reading the
    /// journal first, which saves time unless the session already exists.
    pub async fn begin(&self, id: &SessionId, input: Input) -> Result<Delivered, HarnessError> {
        let is_likely_first = input.opens_for.is_some();
        self.send(id, Some(input), is_likely_first).await
    }

    /// Carries on with every session that was cut short, and that no replica is running now.
    /// Returns how many were interrupted again. Each of those has logged why.
    pub async fn resume(&self) -> Result<usize, HarnessError> {
        let mut unfinished = claims::unfinished(&self.0.pool).await?;
        unfinished.retain(|(id, is_ours)| !(*is_ours && self.0.live().contains_key(id)));
        let resume = |(id, _)| async move {
            usize::from(matches!(timeout(RESUMING, self.send(&id, None, false)).await, Ok(Err(_))))
        };
        let failures = stream::iter(unfinished).map(resume).buffer_unordered(RESUMED_AT_ONCE);
        Ok(failures.collect::<Vec<_>>().await.into_iter().sum())
    }

    /// Ends and files a session that began on another agent component, without running it.
    pub async fn supersede(&self, id: &SessionId) -> Result<(), HarnessError> {
        let recorded = journal::read(&self.0.pool, id).await?.filter(|it| !it.closed);
        let Some(recorded) = recorded else { return Ok(()) };
        Session::supersede(&self.0, recorded).await
    }

    /// A session with its whole journal, wherever that is kept.
    pub async fn journal(&self, id: &SessionId) -> Result<Option<journal::Recorded>, HarnessError> {
        journal::read_anywhere(&self.0.pool, &self.0.store, id).await
    }

    /// Stops every session where it is, as a crash would. The journal has all that is needed.
    pub async fn stop(&self) {
        self.0.stop.cancel();
        self.0.tasks.close();
        self.0.tasks.wait().await;
    }

    async fn send(
        &self,
        id: &SessionId,
        input: Option<Input>,
        is_likely_first: bool,
    ) -> Result<Delivered, HarnessError> {
        let (taken, was_taken) = oneshot::channel();
        let (at_rest, is_at_rest) = oneshot::channel();
        {
            let mut live = self.0.live();
            let mailbox = live.entry(id.clone()).or_insert_with(|| {
                let (sender, mailbox) = mpsc::unbounded_channel();
                self.0.tasks.spawn(self.0.clone().attend(id.clone(), mailbox));
                sender
            });
            let _ = mailbox.send(Delivery {
                input,
                is_likely_first,
                taken: Some(taken),
                at_rest: Some(at_rest),
            });
        }
        Ok(Delivered { taken: was_taken.await.map_err(stopping)??, at_rest: is_at_rest })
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
        let agent = compiled.map_err(stopping)??;
        agents.insert(hash, agent.clone());
        Ok(agent)
    }

    pub fn live(&self) -> MutexGuard<'_, BTreeMap<SessionId, mpsc::UnboundedSender<Delivery>>> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
