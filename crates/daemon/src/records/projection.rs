//! Copies the record of each newly anchored transition from the evidence store into Postgres.

use govexe_core::{
    Digest, ProjectState, TxHash,
    adapter::{Answer, Query},
    attestation::Attestation,
    evidence::{Manifest, Nature},
    record::{Annex, Effect, Record},
    rules::CONTINUE,
};
use govexe_store::EvidenceError;
use govexe_tools::watch::{Award, budget_share};
use serde::{Deserialize, Serialize};
use sqlx::types::{Json, Text};

use super::{Notes, Provenance, Records, awards, search, tender_of, title_of};

const BATCH: usize = 100;

#[derive(Serialize, Default)]
struct Row {
    tx: String,
    project: String,
    position: i32,
    record: Option<String>,
    annex: Option<String>,
    notes: Option<String>,
    title: Option<String>,
    continues: Option<TxHash>,
    keys: Vec<search::Key>,
    invoices: Vec<search::PaidInvoice>,
    awarded: Vec<awards::Indexed>,
    budget_share: Option<i32>,
}

impl Records {
    /// Makes the records as recent as the index. Other replicas copy them too.
    pub(super) async fn catch_up(&self) -> anyhow::Result<()> {
        if self.uncopied().await?.is_empty() {
            return Ok(());
        }
        let _copying = self.copying.lock().await;
        loop {
            let new = self.uncopied().await?;
            let rows = new.iter().map(|(tx, position, state)| self.row(tx.0, *position, state));
            self.insert(&futures::future::try_join_all(rows).await?).await?;
            if new.len() < BATCH {
                return Ok(());
            }
        }
    }

    /// Has the steps whose record or annex was missing read again, since it may have been put back.
    pub(crate) async fn look_again(&self) -> sqlx::Result<()> {
        let forget = sqlx::query(
            "WITH forgotten AS (DELETE FROM records WHERE annex IS NULL RETURNING tx)
             INSERT INTO uncopied SELECT tx, ordinal FROM forgotten JOIN transactions USING (tx)
             ON CONFLICT DO NOTHING",
        );
        forget.execute(&self.pool).await.map(drop)
    }

    async fn uncopied(&self) -> sqlx::Result<Vec<(Text<TxHash>, i32, Json<ProjectState>)>> {
        let oldest = sqlx::query_as(
            // The offset keeps the look-up by key, in a plan made while the tables were small too.
            "SELECT tx, position, state FROM uncopied,
                 LATERAL (SELECT position, state FROM outputs
                          WHERE tx = uncopied.tx AND kind = 'transition' OFFSET 0) AS made
             ORDER BY ordinal LIMIT $1",
        );
        oldest.bind(BATCH as i64).fetch_all(&self.pool).await
    }

    async fn row(&self, tx: TxHash, position: i32, state: &ProjectState) -> anyhow::Result<Row> {
        let row =
            Row { tx: tx.to_string(), project: state.id.to_string(), position, ..Row::default() };
        let Some((record, annex, notes)) = self.attested(state).await? else { return Ok(row) };
        let items = record.whole_items(annex.as_ref());

        let awarded = if record.effect == Effect::Award { &items[..] } else { &[] };
        Ok(Row {
            awarded: Award::among(awarded, &state.id, Some(tx))
                .into_iter()
                .map(Into::into)
                .collect(),
            budget_share: budget_share(awarded),
            title: title_of(&items),
            notes: Some(serde_json::to_string(&notes)?),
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
    ) -> anyhow::Result<Option<(Record, Option<Annex>, Notes)>> {
        let sealed = self.read::<Attestation>(Some(state.attestation.into())).await?;
        let sealed =
            sealed.filter(|it| (it.state, it.evidence) == (state.previous, state.evidence));
        let manifest = self.read::<Manifest>(sealed.as_ref().map(|it| it.evidence.into())).await?;
        let Some((sealed, manifest)) = sealed.zip(manifest) else { return Ok(None) };
        let record = self.read::<Record>(manifest.find(Nature::Record)).await?;
        let fits =
            |it: &Record| (&it.project, &it.kind, it.to) == (&state.id, &state.kind, state.stage);
        let Some(record) = record.filter(fits) else { return Ok(None) };
        let annex = self.read(manifest.find(Nature::Annex)).await?;
        let mut notes = Notes {
            exhibits: manifest.entries.iter().map(|entry| entry.hash).collect(),
            bidders: self.bidders(&record, &manifest).await?,
            ..Notes::default()
        };
        notes.count(&Provenance::of_each(&record, annex.as_ref(), &sealed));
        Ok(Some((record, annex, notes)))
    }

    /// The count in a step's evidence, and the hash of the answer that gave it.
    async fn bidders(
        &self,
        record: &Record,
        manifest: &Manifest,
    ) -> anyhow::Result<Option<(u32, Digest)>> {
        #[derive(Deserialize)]
        struct Stored {
            query: Query,
            answer: Answer,
        }
        let Some(tender) = tender_of(record) else { return Ok(None) };
        for entry in &manifest.entries {
            if entry.metadata.nature == Nature::SystemAnswer
                && let Some(Stored {
                    query: Query::Tender { number },
                    answer: Answer::Tender(found),
                }) = self.read(Some(entry.hash)).await?
                && let Some(count) = found.bidders.filter(|_| number.eq_ignore_ascii_case(tender))
            {
                return Ok(Some((count, entry.hash)));
            }
        }
        Ok(None)
    }

    async fn read<T: serde::de::DeserializeOwned>(
        &self,
        hash: Option<Digest>,
    ) -> anyhow::Result<Option<T>> {
        let Some(hash) = hash else { return Ok(None) };
        match self.store.get(hash).await {
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).ok()),
            Err(EvidenceError::Missing { .. }) => Ok(None),
            Err(error @ (EvidenceError::Altered { .. } | EvidenceError::Erased { .. })) => {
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
                          budget_share int, notes text)) WITH ORDINALITY AS new
                 WHERE EXISTS (SELECT FROM transactions WHERE tx = new.tx OFFSET 0 FOR KEY SHARE)
             ), done AS (
                 DELETE FROM uncopied WHERE tx = ANY (ARRAY(SELECT tx FROM new))
             ), copied AS (
                 INSERT INTO records SELECT tx, project, position, record, annex, title, continues, notes FROM new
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
