//! Copies the record of each newly anchored transition from the evidence store into Postgres.

use govexe_core::{
    Digest, EvidenceHash, ProjectState, TxHash,
    evidence::{Manifest, Nature},
    record::{Annex, Effect, Record},
    rules::CONTINUE,
};
use govexe_store::EvidenceError;
use govexe_tools::watch::{Award, budget_share};
use serde::{Deserialize, Serialize};
use sqlx::types::{Json, Text};

use super::{Records, awards, search};

const BATCH: i64 = 500;

#[derive(Serialize, Default)]
struct Row {
    tx: String,
    project: String,
    position: i32,
    record: Option<String>,
    annex: Option<String>,
    title: Option<String>,
    continues: Option<TxHash>,
    keys: Vec<search::Key>,
    invoices: Vec<search::PaidInvoice>,
    awarded: Vec<awards::Indexed>,
    budget_share: Option<i32>,
}

impl Records {
    /// Makes the records as recent as the index.
    pub(super) async fn catch_up(&self) -> anyhow::Result<()> {
        let asked_at = self.index.tip().map(|tip| tip.hash);
        let mut cursor = self.cursor.lock().await;
        let block = self.index.tip().map(|tip| tip.hash);
        if [asked_at, block].contains(&cursor.block) {
            return Ok(());
        }
        loop {
            let new: Vec<(i64, Text<TxHash>, i32, Json<ProjectState>)> = sqlx::query_as(
                "SELECT ordinal, tx, position, state FROM transactions JOIN outputs USING (tx)
                 WHERE ordinal > $1 AND kind = 'transition'
                   AND NOT EXISTS (SELECT FROM records WHERE records.tx = transactions.tx)
                 ORDER BY ordinal LIMIT $2",
            )
            .bind(cursor.ordinal)
            .bind(BATCH)
            .fetch_all(&self.pool)
            .await?;
            let rows = new.iter().map(|(_, tx, position, state)| self.row(tx.0, *position, state));
            self.insert(&futures::future::try_join_all(rows).await?).await?;
            cursor.ordinal = new.last().map_or(cursor.ordinal, |(ordinal, ..)| *ordinal);
            if (new.len() as i64) < BATCH {
                cursor.block = block;
                return Ok(());
            }
        }
    }

    async fn row(&self, tx: TxHash, position: i32, state: &ProjectState) -> anyhow::Result<Row> {
        let row =
            Row { tx: tx.to_string(), project: state.id.to_string(), position, ..Row::default() };
        let Some((record, annex)) = self.attested(state).await? else { return Ok(row) };
        let items = record.whole_items(annex.as_ref());
        let title = items.iter().find_map(|it| it.get("title").or(it.get("corrected_title")));
        let awarded = if record.effect == Effect::Award { &items[..] } else { &[] };
        Ok(Row {
            awarded: Award::among(awarded, &state.id, Some(tx))
                .into_iter()
                .map(Into::into)
                .collect(),
            budget_share: budget_share(awarded),
            title: title.map(|fact| fact.value.to_string()),
            continues: record.cites.filter(|_| record.kind.as_str() == CONTINUE),
            keys: items.iter().flat_map(search::keys).collect(),
            invoices: items.iter().filter_map(search::paid_invoice).collect(),
            record: Some(serde_json::to_string(&record)?),
            annex: annex.as_ref().map(serde_json::to_string).transpose()?,
            ..row
        })
    }

    /// The record, if the daemon sealed it for this very step. A quorum could anchor an old one.
    async fn attested(
        &self,
        state: &ProjectState,
    ) -> anyhow::Result<Option<(Record, Option<Annex>)>> {
        #[derive(Deserialize)]
        struct Sealed {
            state: TxHash,
            evidence: EvidenceHash,
        }
        let sealed = self.read::<Sealed>(Some(state.attestation.into())).await?;
        let fits =
            sealed.is_some_and(|it| (it.state, it.evidence) == (state.previous, state.evidence));
        let manifest = self.read::<Manifest>(fits.then(|| state.evidence.into())).await?;
        let part = |nature| manifest.as_ref().and_then(|manifest| manifest.find(nature));
        let record = self.read::<Record>(part(Nature::Record)).await?;
        let record = record
            .filter(|it| (&it.project, &it.kind, it.to) == (&state.id, &state.kind, state.stage));
        let annex = self.read(part(Nature::Annex)).await?;
        Ok(record.map(|record| (record, annex)))
    }

    async fn read<T: serde::de::DeserializeOwned>(
        &self,
        hash: Option<Digest>,
    ) -> anyhow::Result<Option<T>> {
        let Some(hash) = hash else { return Ok(None) };
        match self.store.get(hash).await {
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).ok()),
            Err(EvidenceError::Missing { .. }) => Ok(None),
            Err(error @ EvidenceError::Altered { .. }) => {
                tracing::error!("{error}");
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Does not wait for the disk: what a crash loses is copied again.
    async fn insert(&self, rows: &[Row]) -> sqlx::Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        sqlx::query(
            "WITH new AS (
                 SELECT new.* FROM set_config('synchronous_commit', 'off', true),
                      ROWS FROM (jsonb_to_recordset($1) AS (
                          tx text, project text, position int, record text, annex text, title text,
                          continues text, keys jsonb, invoices jsonb, awarded jsonb,
                          budget_share int)) WITH ORDINALITY AS new
                 JOIN transactions USING (tx) FOR KEY SHARE OF transactions
             ), copied AS (
                 INSERT INTO records SELECT tx, project, position, record, annex, title, continues FROM new
                 ON CONFLICT DO NOTHING
             ), awarded AS (
                 INSERT INTO awards SELECT tx, supplier, day, award
                 FROM new, jsonb_to_recordset(awarded) AS it (supplier text, day int, award jsonb)
                 ON CONFLICT DO NOTHING
             ), compared AS (
                 INSERT INTO budget_shares (tx, percent) SELECT tx, budget_share FROM new
                 WHERE budget_share IS NOT NULL ORDER BY ordinality ON CONFLICT DO NOTHING
             ), found AS (
                 INSERT INTO search_keys SELECT project, nature, key, tx
                 FROM new, jsonb_to_recordset(keys) AS it (nature text, key text) ORDER BY ordinality
                 ON CONFLICT DO NOTHING
             )
             INSERT INTO paid_invoices SELECT supplier, invoice, project, contract, tx
             FROM new, jsonb_to_recordset(invoices) AS it (supplier text, invoice text, contract text)
             ORDER BY ordinality ON CONFLICT DO NOTHING",
        )
        .bind(Json(rows))
        .execute(&self.pool)
        .await
        .map(drop)
    }
}
