//! The awards of all projects, which the Watcher compares with one another.

use govexe_config::Tables;
use govexe_tools::watch::{Award, FindPrecedents, MAX_PRECEDENTS, Precedents, Split, SplitRule};
use serde::Serialize;
use sqlx::types::Json;

use super::Records;

#[derive(Serialize)]
pub(super) struct Indexed {
    supplier: String,
    day: i64,
    award: Award,
}

impl From<Award> for Indexed {
    fn from(award: Award) -> Self {
        Self { supplier: award.supplier.clone(), day: award.date.day_number(), award }
    }
}

impl Records {
    pub async fn precedents(&self, query: &FindPrecedents) -> anyhow::Result<Precedents> {
        self.catch_up().await?;
        let (Json(awards), shares) = sqlx::query_as(
            "SELECT (SELECT coalesce(jsonb_agg(DISTINCT award), '[]')
                     FROM jsonb_to_recordset($1) AS new (supplier text, day int),
                          LATERAL (SELECT award FROM awards
                                   WHERE supplier = new.supplier
                                     AND day BETWEEN new.day - $2 AND new.day + $2
                                   ORDER BY day DESC LIMIT $3) AS near),
                    ARRAY(SELECT percent FROM budget_shares ORDER BY ordinal DESC LIMIT $3)",
        )
        .bind(Json(query.around.iter().cloned().map(Indexed::from).collect::<Vec<_>>()))
        .bind(i64::from(query.days))
        .bind(MAX_PRECEDENTS as i64)
        .fetch_one(&self.pool)
        .await?;
        Ok(Precedents { awards, shares })
    }

    /// Every split among the anchored awards, but for those that a later one contains.
    pub async fn split_purchases(&self, tables: &Tables) -> anyhow::Result<Vec<Split>> {
        self.catch_up().await?;
        let changes = tables.0.values().flatten().filter_map(|it| SplitRule::on(tables, it.from));
        let highest = changes.map(|rule| rule.threshold.amount).max();
        let mut db = govexe_store::plan_afresh(&self.pool).await?;
        let rows: Vec<Json<Award>> = sqlx::query_scalar(
            "SELECT award FROM awards WHERE (award #>> '{amount,amount}')::numeric <= ($1::jsonb #>> '{}')::numeric
             ORDER BY supplier, day, award",
        )
        .bind(Json(highest))
        .fetch_all(&mut *db)
        .await?;
        db.commit().await?;
        let awards: Vec<_> = rows.into_iter().map(|row| row.0).collect();
        let mut splits = Vec::<Split>::new();
        for (index, award) in awards.iter().enumerate() {
            let earlier = &awards[index.saturating_sub(MAX_PRECEDENTS)..index];
            if let Some(split) =
                SplitRule::on(tables, award.date).and_then(|it| it.find(award, earlier))
            {
                splits.pop_if(|last| last.awards.iter().all(|it| split.awards.contains(it)));
                splits.push(split);
            }
        }
        Ok(splits)
    }
}
