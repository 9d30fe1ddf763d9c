//! The read model: projects, their histories, blanks and the committee's transactions.

use govexe_cardano::Transaction;
use govexe_core::{ProjectId, ProjectState, Stage, Timestamp, TxHash, draft::Blank};
use serde::Serialize;
use sqlx::{
    Row,
    postgres::PgRow,
    types::{Json, Text},
};

use crate::{Index, IndexError};

/// Where a project stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Project {
    pub state: ProjectState,
    /// The transaction that holds the state.
    pub tx: TxHash,
    /// How many transitions it has had.
    pub position: u32,
    pub time: Timestamp,
}

/// One transition.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// A Create is 1.
    pub position: u32,
    pub tx: TxHash,
    pub from: Option<Stage>,
    pub state: ProjectState,
    pub time: Timestamp,
    pub height: u64,
    /// In lovelace.
    pub fee: u64,
    pub cbor: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChainTx {
    pub tx: TxHash,
    pub time: Timestamp,
    pub height: u64,
    pub cbor: Vec<u8>,
}

macro_rules! select {
    ($columns:literal, $rest:literal) => {
        sqlx::query(concat!("SELECT tx, to_jsonb(time) AS time, ", $columns, " ", $rest))
    };
}

impl Index {
    /// A blank is no project.
    pub async fn project(&self, id: &ProjectId) -> Result<Option<Project>, IndexError> {
        let query = select!(
            "state, position",
            "FROM transitions WHERE project = $1 ORDER BY position DESC LIMIT 1"
        );
        Ok(query.bind(id.as_str()).try_map(Project::read).fetch_optional(&self.0.pool).await?)
    }

    /// In the order of their serials.
    pub async fn projects(&self) -> Result<Vec<Project>, IndexError> {
        let query = select!(
            "state, position",
            "FROM latest_outputs JOIN transactions USING (tx) WHERE kind = 'transition'"
        );
        let mut projects = query.try_map(Project::read).fetch_all(&self.0.pool).await?;
        projects.sort_by_cached_key(|project| project.state.id.serial());
        Ok(projects)
    }

    /// Oldest first. Empty for a blank or an unknown id.
    pub async fn history(&self, id: &ProjectId) -> Result<Vec<Step>, IndexError> {
        let query = select!(
            "state, position, from_stage, height, fee, cbor",
            "FROM transitions WHERE project = $1 ORDER BY position"
        );
        Ok(query.bind(id.as_str()).try_map(Step::read).fetch_all(&self.0.pool).await?)
    }

    /// The pages of the book that no Create has used, in the order of their serials.
    pub async fn blanks(&self) -> Result<Vec<Blank>, IndexError> {
        let query = sqlx::query_scalar("SELECT state FROM latest_outputs WHERE kind = 'blank'");
        let blanks: Vec<Json<Blank>> = query.fetch_all(&self.0.pool).await?;
        let mut blanks: Vec<_> = blanks.into_iter().map(|Json(blank)| blank).collect();
        blanks.sort_by_cached_key(|blank| blank.project.serial());
        Ok(blanks)
    }

    /// The blank that a project began as, whether or not a Create has used it.
    pub async fn blank(&self, id: &ProjectId) -> Result<Option<Blank>, IndexError> {
        let query =
            sqlx::query_scalar("SELECT state FROM outputs WHERE token = $1 AND position = 0");
        let blank: Option<Json<Blank>> =
            query.bind(id.as_str()).fetch_optional(&self.0.pool).await?;
        Ok(blank.map(|Json(blank)| blank))
    }

    /// The genesis and every change of the registry or the book, in the chain's order.
    pub async fn governance(&self) -> Result<Vec<ChainTx>, IndexError> {
        let query = select!(
            "height, cbor",
            "FROM transactions WHERE tx IN (SELECT tx FROM outputs WHERE kind = 'governance')
             ORDER BY ordinal"
        );
        Ok(query.try_map(ChainTx::read).fetch_all(&self.0.pool).await?)
    }

    /// Any transaction that moved one of the deployment's tokens, or that the operator signed.
    pub async fn transaction(&self, tx: TxHash) -> Result<Option<ChainTx>, IndexError> {
        let query = select!("height, cbor", "FROM transactions WHERE tx = $1");
        Ok(query.bind(Text(tx)).try_map(ChainTx::read).fetch_optional(&self.0.pool).await?)
    }

    /// Those of our transactions whose outputs `tx` spends or reads, which its signers need.
    pub async fn sources(&self, tx: &Transaction) -> Result<Vec<Transaction>, IndexError> {
        let ids = tx.inputs().iter().chain(tx.reference_inputs()).map(|at| at.tx.to_string());
        let query = sqlx::query_scalar(
            "SELECT cbor FROM transactions
             WHERE tx = ANY ($1) AND EXISTS (SELECT FROM outputs WHERE tx = transactions.tx)
             ORDER BY ordinal",
        );
        let sources = query.bind(ids.collect::<Vec<_>>()).fetch_all(&self.0.pool).await?;
        Ok(sources.into_iter().map(Transaction::from_bytes).collect::<Result<_, _>>()?)
    }
}

impl Project {
    fn read(row: PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            state: row.try_get::<Json<_>, _>("state")?.0,
            tx: row.try_get::<Text<_>, _>("tx")?.0,
            position: row.try_get::<i32, _>("position")? as u32,
            time: row.try_get::<Json<_>, _>("time")?.0,
        })
    }
}

impl ChainTx {
    fn read(row: PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            tx: row.try_get::<Text<_>, _>("tx")?.0,
            time: row.try_get::<Json<_>, _>("time")?.0,
            height: row.try_get::<i64, _>("height")? as u64,
            cbor: row.try_get("cbor")?,
        })
    }
}

impl Step {
    fn read(row: PgRow) -> sqlx::Result<Self> {
        let from = row.try_get::<Option<Text<_>>, _>("from_stage")?.map(|Text(stage)| stage);
        let height = row.try_get::<i64, _>("height")? as u64;
        let fee = row.try_get::<i64, _>("fee")? as u64;
        let cbor = row.try_get("cbor")?;
        let Project { state, tx, position, time } = Project::read(row)?;
        Ok(Self { position, tx, from, state, time, height, fee, cbor })
    }
}
