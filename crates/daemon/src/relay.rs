//! Brings the desk's notices and due timers to their sessions, and resumes interrupted ones.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, stream};
use govexe_core::{Digest, SessionId, journal::EventKind};
use govexe_desk::Posted;
use govexe_harness::{Delivered, Input};
use govexe_tools::chat::Signal;
use serde_json::value::to_raw_value;
use tokio::time::sleep;

use crate::{Services, redo};

const BATCH: u32 = 512;
const AT_ONCE: usize = 64;
const PAUSE: Duration = Duration::from_secs(1);
const SWEEP: Duration = Duration::from_secs(5);

pub(crate) async fn notices(services: Arc<Services>) {
    loop {
        if let Err(error) = relay_batch(&services).await {
            tracing::warn!("news of drafts is delayed: {error:#}");
            sleep(PAUSE).await;
        }
    }
}

/// A notice is acknowledged only once it is in its session's journal.
async fn relay_batch(services: &Services) -> anyhow::Result<()> {
    let mut by_session = BTreeMap::<_, Vec<_>>::new();
    for Posted { id, session, notice } in services.desk.notices(BATCH).await? {
        by_session.entry(session).or_default().push((id, notice));
    }
    wait_until_level(services).await?;
    let in_order = |(session, notices): (SessionId, Vec<_>)| async move {
        let mut taken = Vec::new();
        for (id, notice) in notices {
            let (key, news) = (format!("notice {id}"), Signal::Draft(Box::new(notice)));
            signal(services, &session, key, &news, None).await?;
            taken.push(id);
        }
        anyhow::Ok(taken)
    };
    let outcomes: Vec<_> =
        stream::iter(by_session).map(in_order).buffer_unordered(AT_ONCE).collect().await;
    services
        .desk
        .acknowledge(&outcomes.iter().flatten().flatten().copied().collect::<Vec<_>>())
        .await?;
    outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
}

pub(crate) async fn timers(services: Arc<Services>) {
    let mut approved = BTreeSet::new();
    loop {
        if let Err(error) = sweep(&services, &mut approved).await {
            tracing::warn!("timers are delayed: {error:#}");
        }
        sleep(SWEEP).await;
    }
}

/// `approved` holds the agents that were approved at the last sweep.
async fn sweep(services: &Services, approved: &mut BTreeSet<Digest>) -> anyhow::Result<()> {
    wait_until_level(services).await?;
    services.harness()?.resume().await?;
    for (session, call) in services.outbox.due().await? {
        signal(services, &session, format!("timer {call}"), &Signal::Timer, None).await?;
        services.outbox.rang(&session, call).await?;
    }
    let book = services.index.book()?;
    if book.components != *approved {
        redo::drafts_of_withdrawn_agents(services).await?;
        approved.clone_from(&book.components);
    }
    Ok(())
}

/// A session woken while the index is behind would only be denied by the gate.
pub(crate) async fn wait_until_level(services: &Services) -> anyhow::Result<()> {
    if services.index.lag().is_none_or(|lag| lag > Duration::from_secs(60)) {
        services.index.level().await?;
    }
    Ok(())
}

pub(crate) async fn signal(
    services: &Services,
    session: &SessionId,
    key: String,
    signal: &Signal,
    opens_for: Option<String>,
) -> anyhow::Result<Delivered> {
    let input = Input { key, kind: EventKind::Notice, body: to_raw_value(signal)?, opens_for };
    Ok(services.harness()?.deliver(session, input).await?)
}
