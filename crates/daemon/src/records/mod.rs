//! What the anchored records say: the read model behind accounts, history and search.

mod awards;
mod latest;
mod notes;
pub(crate) mod outline;
mod page;
mod portfolio;
mod projection;
mod search;
mod tally;

use std::collections::BTreeSet;

use govexe_core::{
    ProjectId, ProjectState, Timestamp, TxHash,
    accounts::History,
    record::{Annex, ByName, Check, Facts, Light, Record},
};
use govexe_store::EvidenceStore;
use sqlx::{PgPool, types::Text};
use tokio::sync::Mutex;

pub use self::{
    notes::{Notes, Provenance, SOURCES, disclosed},
    page::{Placed, Scope},
    portfolio::{Contract, Contracts},
    tally::Tally,
};

pub struct Records {
    pool: PgPool,
    store: EvidenceStore,
    copying: Mutex<()>,
    latest: latest::Latest,
}

pub struct AnchoredStep {
    pub tx: TxHash,
    pub state: ProjectState,
    pub time: Timestamp,
    /// Absent for a step that was signed around the daemon.
    pub record: Option<Record>,
    pub annex: Option<Annex>,
    pub notes: Notes,
}

/// A step's transaction, state, time in milliseconds, record, annex and notes.
type Row = (Text<TxHash>, String, i64, Option<String>, Option<String>, Option<String>);

impl AnchoredStep {
    fn read((Text(tx), state, time, record, annex, notes): Row) -> anyhow::Result<Self> {
        Ok(Self {
            tx,
            state: serde_json::from_str(&state)?,
            time: Timestamp(jiff::Timestamp::from_millisecond(time)?),
            record: record.as_deref().map(serde_json::from_str).transpose()?,
            annex: annex.as_deref().map(serde_json::from_str).transpose()?,
            notes: notes.as_deref().map_or(Ok(Notes::default()), serde_json::from_str)?,
        })
    }

    /// The checks that were not green.
    pub fn warnings(&self) -> impl Iterator<Item = &Check> {
        let checks = self.record.iter().flat_map(|record| &record.checks);
        checks.filter(|check| check.light != Light::Green)
    }

    /// The numbers of the certificates that it names.
    pub fn certificates(&self) -> BTreeSet<i32> {
        let items = self.record.iter().flat_map(|record| &record.items);
        items.filter_map(|facts| facts.number("certificate")).collect()
    }

    fn items(&self) -> Vec<Facts> {
        self.record.iter().flat_map(|record| record.whole_items(self.annex.as_ref())).collect()
    }
}

pub(crate) fn title_of(items: &[Facts]) -> Option<String> {
    let title = items.iter().find_map(|it| it.get("title").or(it.get("corrected_title")));
    title.map(|fact| fact.value.to_string())
}

fn tender_of(record: &Record) -> Option<&str> {
    record.items.iter().find_map(|facts| facts.text("tender"))
}

/// A project's steps, oldest first, with those of the projects that it carries on from.
#[derive(Default)]
pub struct Anchored {
    pub steps: Vec<AnchoredStep>,
    pub history: History,
}

impl Records {
    pub(crate) fn new(pool: PgPool, store: EvidenceStore) -> Self {
        Self { pool, store, copying: Mutex::default(), latest: latest::Latest::default() }
    }

    pub async fn of(&self, project: &ProjectId) -> anyhow::Result<Anchored> {
        self.catch_up().await?;
        let rows: Vec<Row> = sqlx::query_as(
            "WITH RECURSIVE line (project, depth) AS (
                 SELECT $1::text, 0
                 UNION ALL
                 SELECT handover.project, depth + 1
                 FROM line JOIN records first ON (first.project, first.position) = (line.project, 1)
                 JOIN records handover ON handover.tx = first.continues)
             SELECT tx, state::text, (extract(epoch FROM time) * 1000)::bigint, record, annex, notes
             FROM line,
                  LATERAL (SELECT tx, position, record, annex, notes FROM records
                           WHERE records.project = line.project OFFSET 0) AS step,
                  LATERAL (SELECT state FROM outputs
                           WHERE (token, position) = (line.project, step.position) OFFSET 0) AS made,
                  LATERAL (SELECT time FROM transactions WHERE tx = step.tx OFFSET 0) AS entered
             ORDER BY depth DESC, position",
        )
        .bind(project.as_str())
        .fetch_all(&self.pool)
        .await?;

        let mut anchored = Anchored::default();
        for row in rows {
            let step = AnchoredStep::read(row)?;
            if let Some(record) = &step.record {
                anchored.history.push(step.tx, record, step.annex.as_ref());
            }
            anchored.steps.push(step);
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
