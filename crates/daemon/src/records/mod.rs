//! What the anchored records say: the read model behind accounts, history and search.

mod awards;
mod projection;
mod search;

use govexe_core::{
    Digest, ProjectId, ProjectState, Timestamp, TxHash,
    accounts::History,
    record::{Annex, Record},
};
use govexe_indexer::Index;
use govexe_store::EvidenceStore;
use sqlx::{
    PgPool,
    types::{Json, Text},
};
use tokio::sync::Mutex;

pub struct Records {
    pool: PgPool,
    index: Index,
    store: EvidenceStore,
    cursor: Mutex<Cursor>,
}

/// How far the index has been read.
#[derive(Default)]
struct Cursor {
    ordinal: i64,
    block: Option<Digest>,
}

pub struct AnchoredStep {
    pub tx: TxHash,
    pub state: ProjectState,
    pub time: Timestamp,
    /// Absent for a step that was signed around the daemon.
    pub record: Option<Record>,
    pub annex: Option<Annex>,
}

/// A project's steps, oldest first, with those of the projects that it carries on from.
#[derive(Default)]
pub struct Anchored {
    pub steps: Vec<AnchoredStep>,
    pub history: History,
}

impl Records {
    pub(crate) async fn open(
        pool: PgPool,
        index: Index,
        store: EvidenceStore,
    ) -> sqlx::Result<Self> {
        // A record that was missing may have been put back.
        sqlx::query("DELETE FROM records WHERE record IS NULL").execute(&pool).await?;
        Ok(Self { pool, index, store, cursor: Mutex::default() })
    }

    pub async fn of(&self, project: &ProjectId) -> anyhow::Result<Anchored> {
        self.catch_up().await?;
        type Row = (Text<TxHash>, Json<ProjectState>, i64, Option<String>, Option<String>);
        let rows: Vec<Row> = sqlx::query_as(
            "WITH RECURSIVE line (project, depth) AS (
                 SELECT $1::text, 0
                 UNION ALL
                 SELECT handover.project, depth + 1
                 FROM line JOIN records first ON (first.project, first.position) = (line.project, 1)
                 JOIN records handover ON handover.tx = first.continues)
             SELECT records.tx, state, (extract(epoch FROM time) * 1000)::bigint, record, annex
             FROM line JOIN records USING (project)
             JOIN outputs ON (token, outputs.position) = (records.project, records.position)
             JOIN transactions ON transactions.tx = records.tx
             ORDER BY depth DESC, records.position",
        )
        .bind(project.as_str())
        .fetch_all(&self.pool)
        .await?;

        let mut anchored = Anchored::default();
        for (Text(tx), Json(state), time, record, annex) in rows {
            let record = record.as_deref().map(serde_json::from_str).transpose()?;
            let annex = annex.as_deref().map(serde_json::from_str).transpose()?;
            record.iter().for_each(|record| anchored.history.push(tx, record, annex.as_ref()));
            let time = Timestamp(jiff::Timestamp::from_millisecond(time)?);
            anchored.steps.push(AnchoredStep { tx, state, time, record, annex });
        }
        Ok(anchored)
    }

    /// The project that carries on from a handover.
    pub async fn successor(&self, handover: TxHash) -> anyhow::Result<Option<ProjectId>> {
        self.catch_up().await?;
        let project: Option<Text<ProjectId>> =
            sqlx::query_scalar("SELECT project FROM records WHERE continues = $1 LIMIT 1")
                .bind(Text(handover))
                .fetch_optional(&self.pool)
                .await?;
        Ok(project.map(|project| project.0))
    }
}
