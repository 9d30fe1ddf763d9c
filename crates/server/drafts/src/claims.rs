//! The contracts and invoices that drafts claim. Holding them stops two projects from each drafting
//! a payment of the same invoice before either is on chain.

use govexe_core::{ProjectId, SessionId, TxHash, accounts::ItemRef, claims::Claim};
use serde_json::{Value, json};
use sqlx::types::Json;

use crate::{Drafts, Result};

/// A claim of a draft that has not reached the chain.
pub struct DraftedClaim {
    pub project: ProjectId,
    /// The anchored item that the draft would correct.
    pub corrects: Option<ItemRef>,
    /// Absent while the draft is still being composed.
    pub tx: Option<TxHash>,
    pub claim: Claim,
}

impl Drafts {
    /// The claims of other sessions' drafts that may be the same as these. The number is the id of
    /// the latest claim of all, for [`Self::hold_claims`].
    pub async fn claims_like(
        &self,
        session: &SessionId,
        claims: &[Claim],
    ) -> Result<(i64, Vec<DraftedClaim>)> {
        let buckets = rival_buckets(claims);
        if buckets.is_empty() {
            return Ok((0, Vec::new()));
        }
        // The type `json`, unlike `jsonb`, can hold every character of a user's text.
        let read = sqlx::query_as(
            "SELECT (SELECT coalesce(max(id), 0) FROM drafted_claims),
                    coalesce(json_agg(json_build_array(held.project, corrects, tx, claim::json)), '[]')
             FROM drafted_claims held
             LEFT JOIN drafts ON drafts.session = held.session AND progress <> 'withdrawn'
             WHERE buckets && $1 AND held.session <> $2
               AND (progress IN ('submitted', 'on_chain')
                    OR EXISTS (SELECT FROM project_locks WHERE session = held.session AND holder))
               AND NOT EXISTS (SELECT FROM chain_transactions WHERE tx = drafts.tx)",
        );
        let (latest, Json::<Vec<_>>(rows)) =
            read.bind(buckets).bind(session.as_str()).fetch_one(self.pool()).await?;
        let drafted =
            |(project, corrects, tx, claim)| DraftedClaim { project, corrects, tx, claim };
        Ok((latest, rows.into_iter().map(drafted).collect()))
    }

    /// Holds a draft's claims in place of its session's earlier ones. If `checked_up_to` is given and
    /// another draft has made a similar claim since that id, it holds nothing and returns false.
    pub async fn hold_claims(
        &self,
        session: &SessionId,
        project: &ProjectId,
        claims: &[Claim],
        corrects: Option<ItemRef>,
        checked_up_to: Option<i64>,
    ) -> Result<bool> {
        let buckets = rival_buckets(claims);
        if buckets.is_empty() {
            return Ok(true);
        }
        // The commit does not wait for the disk, because the journal's next entry flushes it.
        let begin = "BEGIN; SET LOCAL synchronous_commit = off; \
                     SELECT pg_advisory_xact_lock(hashtextextended('drafted claims', 0))";
        let mut db = self.pool().begin_with(begin).await?;
        if let Some(checked) = checked_up_to {
            let has_new_rival = sqlx::query_scalar(
                "SELECT EXISTS (SELECT FROM drafted_claims WHERE id > $1 AND buckets && $2 AND session <> $3)",
            );
            if has_new_rival
                .bind(checked)
                .bind(buckets)
                .bind(session.as_str())
                .fetch_one(&mut *db)
                .await?
            {
                return Ok(false);
            }
        }
        let row = |claim: &Claim| json!({ "buckets": claim.buckets(), "claim": json!(claim).to_string() });
        sqlx::query(
            "WITH replaced AS (DELETE FROM drafted_claims WHERE session = $1)
             INSERT INTO drafted_claims (session, project, corrects, buckets, claim)
             SELECT $1, $2, $3, buckets, claim FROM jsonb_to_recordset($4) AS new (buckets text[], claim text)",
        )
        .bind(session.as_str())
        .bind(project.as_str())
        .bind(corrects.map(Json))
        .bind(Value::from_iter(claims.iter().filter(|it| it.paper.crosses_works()).map(row)))
        .execute(&mut *db)
        .await?;
        db.commit().await?;
        Ok(true)
    }

    /// Frees the claims of a session that has ended, unless it has submitted its draft.
    pub async fn release_claims(&self, session: &SessionId) -> Result<()> {
        let release = sqlx::query(
            "DELETE FROM drafted_claims WHERE session = $1 AND NOT EXISTS (
                 SELECT FROM drafts WHERE session = $1 AND progress IN ('submitted', 'on_chain'))",
        );
        release.bind(session.as_str()).execute(self.pool()).await?;
        Ok(())
    }
}

fn rival_buckets(claims: &[Claim]) -> Vec<String> {
    claims.iter().flat_map(Claim::rival_buckets).collect()
}
