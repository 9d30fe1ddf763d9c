//! Keeps each project's outline, tallies and balances level with its records.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures::{StreamExt, stream};
use govexe_core::{
    Currency, Date, ProjectId, TxHash,
    accounts::{AnchoredItem, Totals},
    record::Effect,
    text::fold,
};
use serde::Serialize;
use sqlx::types::{Json, Text};

use super::{Anchored, Records};
use crate::Services;

/// The `until` of a balance that still stands.
pub(super) const OPEN_ENDED: i64 = i32::MAX as i64;
/// A question does what is left, so this only keeps that short.
const EVERY: Duration = Duration::from_secs(30);
const AT_ONCE: usize = 4;

#[derive(Serialize)]
struct Balance {
    contract: String,
    currency: Currency,
    since: i64,
    until: i64,
    amended_by: Vec<TxHash>,
    #[serde(flatten)]
    totals: Totals,
}

pub(crate) async fn in_the_background(services: Arc<Services>) {
    loop {
        tokio::time::sleep(EVERY).await;
        if let Err(error) = services.records.outline(None).await {
            tracing::warn!("the projects' outlines are behind: {error:#}");
        }
    }
}

impl Records {
    /// Outlines one project, or all, as far as their records have changed. One that fails holds up
    /// no other.
    pub(super) async fn outline(&self, only: Option<&ProjectId>) -> anyhow::Result<()> {
        self.catch_up().await?;
        let behind: Vec<(Text<ProjectId>, i64)> = sqlx::query_as(
            "SELECT project, changes FROM outlines
             WHERE changes <> outlined AND project = coalesce($1, project)",
        )
        .bind(only.map(ProjectId::as_str))
        .fetch_all(&self.pool)
        .await?;
        let each = stream::iter(behind).map(|(Text(id), changes)| self.rewrite(id, changes));
        each.buffer_unordered(AT_ONCE).collect::<Vec<_>>().await.into_iter().collect()
    }

    async fn rewrite(&self, project: ProjectId, changes: i64) -> anyhow::Result<()> {
        let anchored = self.of(&project).await?;
        let Anchored { steps, history } = &anchored;
        let balances = history.balances()?.into_iter().map(|it| Balance {
            since: it.since.day_number(),
            until: it.until.map_or(OPEN_ENDED, Date::day_number),
            amended_by: match it.until {
                Some(_) => Vec::new(),
                None => anchored.changes_of_scope(&it.contract),
            },
            contract: it.contract,
            currency: it.currency,
            totals: it.totals,
        });
        let own = || steps.iter().rev().filter(|step| step.state.id == project);
        let title = own().find_map(|step| super::title_of(&step.items())).unwrap_or_default();
        let inherited = steps.iter().filter(|step| step.state.id != project);
        sqlx::query("SELECT write_outline($1, $2, $3, $4, $5, $6, $7, $8, $9)")
            .bind(project.as_str())
            .bind(changes)
            .bind(own().next().map(|last| Text(last.tx)))
            .bind(own().next().map(|last| Json(&last.state)))
            .bind(&title)
            .bind(fold(&title))
            .bind(Vec::from_iter(inherited.map(|step| step.tx.to_string())))
            .bind(Json(anchored.tallies()))
            .bind(Json(balances.collect::<Vec<_>>()))
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}

impl Anchored {
    /// The steps that amended a contract, and the corrections of those.
    fn changes_of_scope(&self, contract: &str) -> Vec<TxHash> {
        let amends = |item: &&AnchoredItem| {
            (item.effect == Effect::Amendment || item.facts.contains_key("amended"))
                && item.facts.get("contract").and_then(|it| it.value.as_text()) == Some(contract)
        };
        let own: BTreeSet<_> =
            self.history.items().iter().filter(amends).map(|it| it.at.tx).collect();
        let steps = self.steps.iter().filter(|step| {
            let cited = step.record.as_ref().and_then(|record| record.cites);
            own.contains(&step.tx) || cited.is_some_and(|tx| own.contains(&tx))
        });
        steps.map(|step| step.tx).collect()
    }
}
