//! Finds the anchored contracts and invoices, in any project, that a new one may duplicate.

use govexe_core::{
    PartyId, ProjectId, TxHash,
    accounts::{History, ItemRef, Posted},
    claims::{Claim, Likeness, Number, Paper, Party, Rival, tax_key},
    record::{ByName, Facts, Record},
};
use govexe_tools::audit::FindRivals;
use serde::Serialize;
use sqlx::types::{Json, Text};

use crate::{Anchored, Records, projection::Among};

/// A row of `claims`.
#[derive(Serialize)]
pub(crate) struct Row {
    bucket: String,
    tx: TxHash,
    item: i32,
    step: i32,
    party: Option<PartyId>,
    tax_id: Option<String>,
    issuer: Option<String>,
    claim: String,
}

/// A claim that some project has anchored or drafted.
pub struct KnownClaim {
    pub project: ProjectId,
    /// The anchored item, or the one that a drafted correction would replace.
    pub at: Option<ItemRef>,
    /// Absent for a draft.
    pub step: Option<i32>,
    pub claim: Claim,
}

impl KnownClaim {
    /// The stops in force that a claim concerns. A stop holds from the moment it is drafted, and a
    /// lifting only once it is anchored.
    pub fn stops_on(claim: &Claim, known: &[Self]) -> Vec<Rival> {
        let of = |paper| {
            known.iter().filter(move |it| it.claim.paper == paper && claim.concerns(&it.claim))
        };
        let mut stops = Vec::from_iter(of(Paper::Stop));
        for lifting in of(Paper::Lifting).filter(|it| it.step.is_some()) {
            let lifted = stops.iter().position(|stop| lifting.claim.concerns(&stop.claim));
            lifted.map(|at| stops.remove(at));
        }
        let rival = |it: &Self| it.claim.as_rival(Likeness::Same, Some(&it.project), it.step);
        let mut rivals = Vec::from_iter(stops.into_iter().map(rival));
        rivals.sort();
        rivals
    }
}

pub(crate) fn rows(history: &History, posted: &Posted) -> serde_json::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (ItemRef { tx, item }, step, claim) in history.claims(posted) {
        for bucket in claim.buckets() {
            let (party, tax_id) = (claim.contractor.id, claim.contractor.tax_id.clone());
            let (issuer, claim) = (claim.issuer.clone(), serde_json::to_string(&claim)?);
            rows.push(Row { bucket, tx, item, step, party, tax_id, issuer, claim });
        }
    }
    Ok(rows)
}

impl Records {
    /// The anchored claims that may be the same as the query's. `own` has the steps of its project.
    pub async fn claims_like(
        &self,
        query: &FindRivals,
        own: &Anchored,
    ) -> anyhow::Result<Vec<KnownClaim>> {
        let mut known = self.anchored_elsewhere(query, own).await?;
        if let Some(project) = &query.project {
            known.extend(own.claims().iter().cloned().map(|(at, step, claim)| KnownClaim {
                project: project.clone(),
                at: Some(at),
                step: Some(step),
                claim,
            }));
        }
        Ok(known)
    }

    /// The anchored stops on whoever a record pays, but for the case that a payment itself serves.
    pub async fn stops_on_payees(&self, record: &Record) -> anyhow::Result<Vec<Rival>> {
        if !record.posting().is_some_and(|it| it.pays()) {
            return Ok(Vec::new());
        }
        let own = self.recent(&record.project).await?;
        let payee = |item: &Facts| {
            let award = own.history.award(item.text("contract").unwrap_or_default());
            let contractor = award.map(|it| {
                let mut facts = it.facts.clone();
                facts.values_mut().for_each(|fact| own.secrets.open_fact(fact));
                Party::of(&facts, it.party)
            });
            Claim::payee(&record.kind, item, &contractor.unwrap_or_default())
        };
        let claims = record.items.iter().map(payee).collect();
        let query = FindRivals { project: Some(record.project.clone()), claims, instead_of: None };
        let known = self.claims_like(&query, &own).await?;
        let stops = query.claims.iter().zip(&record.items).flat_map(|(claim, item)| {
            let stops = KnownClaim::stops_on(claim, &known);
            let serves = |it: &Rival| {
                it.number
                    .as_deref()
                    .zip(item.text("case"))
                    .is_some_and(|(a, b)| Number::are_same(a, b))
            };
            if stops.iter().any(serves) { Vec::new() } else { stops }
        });
        Ok(stops.collect())
    }

    /// For each tax id, the party id that some project has already given that contractor.
    pub async fn parties(&self, tax_ids: &[String]) -> anyhow::Result<Vec<Option<PartyId>>> {
        if tax_ids.iter().all(String::is_empty) {
            return Ok(vec![None; tax_ids.len()]);
        }
        self.project(Among::AllBut(None)).await?;
        let found = sqlx::query_scalar(
            "SELECT (SELECT party FROM claims WHERE tax_id = wanted AND party IS NOT NULL LIMIT 1)
             FROM unnest($1::text[]) WITH ORDINALITY AS wanted ORDER BY ordinality",
        );
        let keys = Vec::from_iter(tax_ids.iter().map(|it| tax_key(it)));
        let found: Vec<Option<Text<PartyId>>> = found.bind(keys).fetch_all(&self.pool).await?;
        Ok(found.into_iter().map(|party| party.map(|it| it.0)).collect())
    }

    async fn anchored_elsewhere(
        &self,
        query: &FindRivals,
        own: &Anchored,
    ) -> anyhow::Result<Vec<KnownClaim>> {
        #[derive(Serialize)]
        struct Wanted<'a> {
            bucket: String,
            party: Option<PartyId>,
            /// An invoice is compared only with those of these tax ids. For a contract the list is
            /// empty, and all are compared.
            tax_ids: Vec<&'a String>,
        }
        let mut wanted = Vec::new();
        for claim in &query.claims {
            let tax_ids = claim.issuer.iter().chain(&claim.contractor.tax_id);
            let tax_ids = Vec::from_iter(tax_ids.filter(|_| claim.paper == Paper::Invoice));
            let party = claim.contractor.id;
            let buckets = claim.rival_buckets().into_iter();
            wanted.extend(buckets.map(|bucket| Wanted { bucket, party, tax_ids: tax_ids.clone() }));
        }
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        // The asking project's projection may be out of date, so the projects that it voids are
        // read from its steps.
        self.project(Among::AllBut(query.project.as_ref())).await?;
        let ignored = query.project.iter().chain(own.history.voided());
        type Row = (Text<ProjectId>, Text<TxHash>, i32, i32, String);
        let rows: Vec<Row> = sqlx::query_as(
            "SELECT (SELECT project FROM projections WHERE serial = found.serial AND through IS NOT NULL),
                    tx, item, step, claim
             FROM (SELECT DISTINCT serial, tx, item, step, claim
                   FROM jsonb_to_recordset($1) AS wanted (bucket text, party text, tax_ids text[])
                   JOIN claims USING (bucket)
                   WHERE bucket = ANY ($3)
                     AND (tax_ids = '{}' OR coalesce(issuer, tax_id) IS NULL OR issuer = ANY (tax_ids)
                          OR tax_id = ANY (tax_ids) OR claims.party = wanted.party)
                     AND serial <> ALL ($2) AND serial NOT IN (TABLE uncounted)) AS found",
        )
        .bind(Json(&wanted))
        .bind(Vec::from_iter(ignored.map(|it| it.serial().cast_signed())))
        .bind(Vec::from_iter(wanted.iter().map(|it| it.bucket.as_str())))
        .fetch_all(&self.pool)
        .await?;
        let held = rows.into_iter().map(|(Text(project), Text(tx), item, step, claim)| {
            let (at, claim) = (Some(ItemRef { tx, item }), serde_json::from_str(&claim)?);
            Ok(KnownClaim { project, at, step: Some(step), claim })
        });
        held.collect()
    }
}
