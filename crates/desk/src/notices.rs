//! The outbox: news for sessions, written in the same transaction as its cause.

use std::time::Duration;

use govexe_core::{SessionId, draft::Notice};
use sqlx::{
    PgConnection,
    types::{Json, Text},
};

use crate::{Desk, Result};

/// How soon a notice is seen if its writer could not say so, as when a commit's reply is lost.
const RECHECK: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Posted {
    pub id: i64,
    pub session: SessionId,
    pub notice: Notice,
}

impl Desk {
    /// Waits until there are notices, and gives the oldest. Each is given until it is acknowledged.
    pub async fn notices(&self, limit: u32) -> Result<Vec<Posted>> {
        let mut posted = self.0.posted.subscribe();
        loop {
            let notices =
                sqlx::query_as("SELECT id, session, notice FROM notices ORDER BY id LIMIT $1")
                    .bind(i64::from(limit))
                    .fetch_all(self.pool())
                    .await?;
            if !notices.is_empty() {
                let posted = |(id, Text(session), Json(notice))| Posted { id, session, notice };
                return Ok(notices.into_iter().map(posted).collect());
            }
            let _ = tokio::time::timeout(RECHECK, posted.changed()).await;
        }
    }

    pub async fn acknowledge(&self, ids: &[i64]) -> Result<()> {
        // One that a power cut undoes only has its notices given again, so it need not wait for the disk.
        sqlx::query(
            "WITH done AS (DELETE FROM notices WHERE id = ANY ($1))
             SELECT set_config('synchronous_commit', 'off', true)",
        )
        .bind(ids)
        .execute(self.pool())
        .await?;
        Ok(())
    }

    /// To be called after a commit that wrote notices.
    pub(crate) fn ring(&self) {
        self.0.posted.send_replace(());
    }
}

pub(crate) async fn post(
    db: &mut PgConnection,
    session: &SessionId,
    notice: &Notice,
) -> Result<()> {
    sqlx::query("INSERT INTO notices (session, notice) VALUES ($1, $2)")
        .bind(session.as_str())
        .bind(Json(notice))
        .execute(db)
        .await?;
    Ok(())
}
