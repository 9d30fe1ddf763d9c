//! What a restore, an erasure or the retirement of a journal does to the drafts, and how the chain
//! shows that some were forgotten.

use futures::TryStreamExt;
use govexe_core::{ProjectId, Timestamp, TxHash};
use govexe_indexer::DEEPEST_ROLLBACK;
use govexe_ledger::{Transaction, Utxo};
use sqlx::{
    PgConnection,
    types::{Json, Text},
};

use crate::{Ada, Drafts, Result, dependencies::fingerprint};

/// Withdraws every open draft of a restored database, and returns their sessions.
///
/// Submissions stay, since the operator's signature cannot be taken back. One is sent again only
/// once the index is synced and shows that it has not landed.
pub async fn withdraw_all(db: &mut PgConnection) -> sqlx::Result<Vec<String>> {
    let withdraw = sqlx::query_scalar(
        "WITH unlocked AS (DELETE FROM project_locks),
              unreserved AS (DELETE FROM reservations),
              unasked AS (UPDATE batches SET awaits_operator = false WHERE awaits_operator),
              untold AS (DELETE FROM notices),
              unproposed AS (UPDATE wallet SET proposal = NULL),
              unclaimed AS (DELETE FROM drafted_claims WHERE session NOT IN (
                  SELECT session FROM drafts WHERE progress IN ('submitted', 'on_chain')))
         UPDATE drafts SET progress = 'withdrawn' WHERE progress = 'open' RETURNING session",
    );
    withdraw.fetch_all(db).await
}

/// Drops the unsigned transactions of finished sessions. What was signed stays, to be sent again.
pub async fn trim(db: &mut PgConnection, sessions: &[&str]) -> sqlx::Result<()> {
    let trim = sqlx::query(
        "UPDATE drafts SET cbor = '' WHERE session = ANY ($1) AND progress IN ('final', 'withdrawn')",
    );
    trim.bind(sessions).execute(db).await.map(drop)
}

/// Removes the words that these sessions left with their drafts.
pub async fn erase(db: &mut PgConnection, sessions: &[&str]) -> sqlx::Result<()> {
    let erase = sqlx::query(
        "WITH untold AS (DELETE FROM notices WHERE session = ANY ($1)),
              unclaimed AS (DELETE FROM drafted_claims WHERE session = ANY ($1))
         UPDATE drafts
         SET warnings = NULL,
             ending = CASE WHEN ending ? 'reason' THEN ending || jsonb_build_object('by', '', 'reason', '')
                           ELSE ending END
         WHERE session = ANY ($1)",
    );
    erase.bind(sessions).execute(db).await.map(drop)
}

impl Drafts {
    /// Marks as final those of the drafts withdrawn by a restore that went on to reach the chain.
    pub async fn reinstate_landed(&self, sessions: &[String]) -> Result<()> {
        let reinstate = sqlx::query(
            "UPDATE drafts SET progress = 'final'
             WHERE session = ANY ($1) AND tx IN (SELECT tx FROM chain_transactions)",
        );
        reinstate.bind(sessions).execute(self.pool()).await?;
        Ok(())
    }

    /// The projects of those of these sessions whose draft is withdrawn.
    pub async fn withdrawn_projects(&self, sessions: &[String]) -> Result<Vec<ProjectId>> {
        let query = sqlx::query_scalar(
            "SELECT project FROM drafts WHERE session = ANY ($1) AND progress = 'withdrawn' ORDER BY 1",
        );
        Ok(query.bind(sessions).fetch(self.pool()).map_ok(|Text(it)| it).try_collect().await?)
    }

    /// The steps above a height, and later than a time, that this database has no record of sending.
    pub async fn unsent_steps(
        &self,
        height: i64,
        after: Option<Timestamp>,
    ) -> Result<Vec<(ProjectId, TxHash)>> {
        let query = sqlx::query_as(
            "SELECT project, tx FROM transitions
             WHERE height > $1 AND time > coalesce($2::timestamptz, '-infinity')
               AND NOT EXISTS (SELECT FROM submissions WHERE tx = transitions.tx)",
        );
        let rows = query.bind(height).bind(after.map(Text)).fetch(self.pool());
        Ok(rows.map_ok(|(Text(project), Text(tx))| (project, tx)).try_collect().await?)
    }

    /// Whether the operator's key signed a step above a height that this database has no record of.
    pub async fn has_forgotten_a_step(&self, height: i64) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT cbor FROM transitions
             WHERE height > $1 AND NOT EXISTS (SELECT FROM submissions WHERE tx = transitions.tx)
             ORDER BY height DESC LIMIT 100",
        );
        let unknown: Vec<Vec<u8>> = query.bind(height).fetch_all(self.pool()).await?;
        Ok(unknown.into_iter().flat_map(Transaction::from_bytes).any(|tx| self.has_signed(&tx)))
    }

    /// The steps of the last so many days for which there is no draft, by project.
    pub async fn steps_without_drafts(&self, days: u16) -> Result<Vec<(ProjectId, Vec<TxHash>)>> {
        let query = sqlx::query_as(
            "SELECT project, jsonb_agg(tx) FROM transitions
             WHERE time > now() - make_interval(days => $1 + 1)
               AND NOT EXISTS (SELECT FROM drafts WHERE tx = transitions.tx AND progress <> 'withdrawn')
             GROUP BY project",
        );
        let rows = query.bind(i32::from(days)).fetch(self.pool());
        Ok(rows.map_ok(|(Text(project), Json(steps))| (project, steps)).try_collect().await?)
    }

    /// Records again what the operator's key signed lately. A restore then neither lifts the hourly
    /// limit, nor forgets a transaction that a rollback could still take.
    pub async fn recount_spending(&self) -> Result<()> {
        // It is not known which parameters they were built on. With any but the present ones, a node's
        // refusal of one that it already has would count as proof that it cannot land.
        let parameters = fingerprint(&self.node().params().await?);
        let mut forgotten =
            sqlx::query_as::<_, (Vec<u8>, Option<String>, Option<String>)>(
                "SELECT DISTINCT ON (ordinal) cbor, kind, project
             FROM chain_transactions LEFT JOIN project_outputs USING (tx)
             WHERE (time > now() - interval '1 hour' OR height >= $1)
               AND NOT EXISTS (SELECT FROM submissions WHERE tx = chain_transactions.tx)
             ORDER BY ordinal, kind",
            )
            .bind(self.0.index.tip().map_or(0, |tip| tip.height.saturating_sub(DEEPEST_ROLLBACK))
                as i64)
            .fetch(self.pool());
        while let Some((cbor, kind, project)) = forgotten.try_next().await? {
            let transaction = Transaction::from_bytes(cbor)?;
            if !self.has_signed(&transaction) {
                continue;
            }
            let (purpose, cost) = self.purpose_and_cost(&transaction, kind.as_deref());
            // It is recorded as not yet final, so that it is sent again if its block is abandoned.
            sqlx::query(
                "INSERT INTO submissions (tx, purpose, progress, project, cbor, coins, cost, parameters, signed_at)
                 SELECT tx, $2, 'on_chain', $3, cbor, '{}', $4, $5, least(time, now())
                 FROM chain_transactions WHERE tx = $1 ON CONFLICT DO NOTHING",
            )
            .bind(Text(transaction.id()))
            .bind(purpose)
            .bind(project)
            .bind(cost as i64)
            .bind(Text(parameters))
            .execute(self.pool())
            .await?;
        }
        Ok(())
    }

    /// `kind` is that of the project's output that the transaction makes, if it makes one.
    fn purpose_and_cost(&self, tx: &Transaction, kind: Option<&str>) -> (&'static str, u64) {
        let (Ada(reserve), wallet) = (Ada::whole(self.0.settings.reserve_ada), self.address());
        let paid_out = tx.outputs().iter().filter(|it| *it.address() != wallet).map(Utxo::lovelace);
        match kind {
            // A step pays its own fee. A second input is the wallet's top-up.
            Some("transition") => ("transition", if tx.inputs().len() > 1 { reserve } else { 0 }),
            Some(_) => ("mint", reserve + tx.fee()),
            None if self.0.index.deployment().observe(tx).is_empty() => {
                ("payment", tx.fee() + paid_out.sum::<u64>())
            }
            None => ("governance", tx.fee()),
        }
    }

    fn has_signed(&self, transaction: &Transaction) -> bool {
        transaction.witnesses().iter().any(|it| it.public == self.0.operator.public())
    }
}
