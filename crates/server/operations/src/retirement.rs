//! Takes out of the database what it only repeats: old journals, with their cards and drafts' bytes.

use std::time::Duration;

use govexe_sessions::filing;
use govexe_store::EvidenceStore;
use sqlx::PgPool;

const AT_ONCE: u32 = 50;
const PAUSE: Duration = Duration::from_secs(2);
const PAUSE_AFTER_A_FAILURE: Duration = Duration::from_secs(60);

/// Retires every filed journal but the `recent` last. It runs on the leader, and never returns.
pub async fn run(pool: &PgPool, store: &EvidenceStore, recent: u32) {
    loop {
        match retire_some(pool, store, recent).await {
            Ok(count) if count == AT_ONCE as usize => {}
            Ok(_) => tokio::time::sleep(PAUSE).await,
            Err(error) => {
                tracing::warn!("old journals could not be retired: {error:#}");
                tokio::time::sleep(PAUSE_AFTER_A_FAILURE).await;
            }
        }
    }
}

async fn retire_some(pool: &PgPool, store: &EvidenceStore, recent: u32) -> anyhow::Result<usize> {
    let due = filing::to_retire(pool, recent, AT_ONCE).await?;
    let (mut leaving, mut staying) = (Vec::new(), Vec::new());
    for session in &due {
        let leaves = filing::may_retire(pool, store, session).await?;
        if leaves { &mut leaving } else { &mut staying }.push(session.as_str());
    }
    if !due.is_empty() {
        let mut db = pool.begin().await?;
        filing::retire(&mut db, &leaving, &staying).await?;
        govexe_messaging::trim_posts(&mut db, &leaving).await?;
        govexe_drafts::recovery::trim(&mut db, &leaving).await?;
        db.commit().await?;
    }
    Ok(due.len())
}
