//! The hourly chores of the inbox and the outbox, and how far behind the two are.

use govexe_core::Text;
use std::time::Duration;

use sqlx::{PgConnection, PgPool};

use crate::{Outbox, identities::Binding};

const HOURLY: Duration = Duration::from_secs(3_600);

/// How many seconds the oldest post has waited for its platform, and the oldest message for the agent.
pub async fn longest_waits(pool: &PgPool) -> sqlx::Result<(f64, f64)> {
    let query = sqlx::query_as(
        "SELECT (SELECT coalesce(extract(epoch FROM now() - min(created)), 0)::float8 FROM posts
                 WHERE platform IS NOT NULL AND NOT delivered AND failure IS NULL),
                (SELECT coalesce(extract(epoch FROM now() - min(received)), 0)::float8 FROM inbox
                 WHERE NOT done)",
    );
    query.fetch_one(pool).await
}

/// Drops the cards of finished sessions, which their journals hold too. It keeps news that nobody
/// has read, offers of files, and the place of each message that has a button to press.
pub async fn trim_posts(db: &mut PgConnection, sessions: &[&str]) -> sqlx::Result<()> {
    sqlx::query(include_str!("trim.sql")).bind(sessions).execute(db).await.map(drop)
}

impl Outbox {
    /// Runs on the leader, and never returns.
    pub async fn run_upkeep(&self) {
        loop {
            // Handled messages are kept only to recognise a repeat, and no platform repeats one
            // after a week.
            let trim = sqlx::query(
                "DELETE FROM inbox WHERE done AND received < now() - interval '7 days'",
            );
            if let Err(error) = trim.execute(&self.pool).await {
                tracing::warn!("chat's inbox could not be trimmed: {error}");
            }
            if let Err(error) = self.forget_topics().await {
                tracing::warn!("old questions could not be forgotten: {error}");
            }
            if let Err(error) = self.remind_of_bindings().await {
                tracing::warn!("chat identities could not be checked: {error:#}");
            }
            tokio::time::sleep(HOURLY).await;
        }
    }

    /// Tells the operator which bindings need confirming: once a day, and whenever that changes.
    async fn remind_of_bindings(&self) -> anyhow::Result<()> {
        let due = self.identities.list().await?.into_iter().filter(Binding::needs_attention);
        let due =
            Vec::from_iter(due.map(|it| format!("{} ({}, {})", it.official, it.state, it.until)));
        if due.is_empty() {
            return Ok(());
        }
        let said = format!(
            "Check that these chat accounts still belong to their officials, then run \
             `govexe identity confirm` or `revoke` on each: {}.",
            due.join(", ")
        );
        self.tell_operator(&format!("{} {said}", self.rules.today()), Text::verbatim(&said)).await
    }
}
