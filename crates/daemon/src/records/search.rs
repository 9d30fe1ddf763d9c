//! Finding projects by their names and numbers, and invoices wherever they were paid.

use govexe_core::{
    EvidenceHash, ProjectId, ProjectState, SessionId,
    accounts::serial_key,
    record::{ByName, Facts},
    text::fold,
};
use govexe_tools::audit::{FindInvoice, Found, MAX_ROWS, Summary};
use serde::Serialize;
use sqlx::types::{Json, Text};

use super::Records;

const WORDS: [&str; 3] = ["title", "corrected_title", "supplier"];
const CODES: [&str; 5] = ["file_number", "tender", "contract", "supplier_tax_id", "act_number"];
/// A shorter piece of a number would match half of all projects.
const SHORTEST_CODE: usize = 4;

#[derive(Serialize)]
pub(super) struct Key {
    nature: &'static str,
    key: String,
}

#[derive(Serialize)]
pub(super) struct PaidInvoice {
    supplier: String,
    invoice: String,
    contract: String,
}

pub(super) fn keys(facts: &Facts) -> Vec<Key> {
    let text = |name: &&str| facts.text(name);
    let titles = WORDS
        .iter()
        .filter_map(text)
        .map(|it| Key { nature: "words", key: format!(" {} ", words(it).join(" ")) });
    titles
        .chain(CODES.iter().filter_map(text).map(|it| Key { nature: "code", key: code(it) }))
        .collect()
}

pub(super) fn paid_invoice(facts: &Facts) -> Option<PaidInvoice> {
    Some(PaidInvoice {
        supplier: code(facts.text("supplier_tax_id")?),
        invoice: serial_key(facts.text("invoice")?),
        contract: facts.text("contract")?.to_owned(),
    })
}

/// Letters and digits alone, in lower case and without accents.
fn words(text: &str) -> Vec<String> {
    fold(text)
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn code(text: &str) -> String {
    words(text).concat()
}

macro_rules! find {
    ($projects:literal) => {
        concat!(
            "SELECT count(*) OVER (),
                    (SELECT title FROM records WHERE project = found.project AND title IS NOT NULL
                     ORDER BY position DESC LIMIT 1),
                    (SELECT state FROM outputs WHERE token = found.project ORDER BY position DESC LIMIT 1)
             FROM (", $projects, ") AS found
             ORDER BY split_part(project, '-', 3)::integer DESC LIMIT $1"
        )
    };
}

impl Records {
    /// An id or a serial names one project or none. Other text is looked for in names and numbers.
    pub async fn find(&self, text: &str) -> anyhow::Result<Found> {
        self.catch_up().await?;
        let text = text.trim().to_uppercase();
        let limit = MAX_ROWS as i64;
        let query = if let Ok(id) = text.parse::<ProjectId>() {
            let sql = find!("SELECT project FROM records WHERE project = $2 AND position = 1");
            sqlx::query_as(sql).bind(limit).bind(Text(id))
        } else if let (Ok(serial), 4..=9) = (text.parse::<i32>(), text.len()) {
            let sql = find!(
                "SELECT project FROM records WHERE position = 1 AND split_part(project, '-', 3)::integer = $2"
            );
            sqlx::query_as(sql).bind(limit).bind(serial)
        } else if text.is_empty() {
            sqlx::query_as(find!("SELECT project FROM records WHERE position = 1")).bind(limit)
        } else {
            // A word may be the beginning of one; a number must be whole.
            let pattern = |word: String| {
                if word.parse::<u64>().is_ok() {
                    format!("% {word} %")
                } else {
                    format!("% {word}%")
                }
            };
            let patterns: Vec<_> = words(&text).into_iter().map(pattern).collect();
            let sql = find!(
                // Each `nature` is hidden from the planner, which would walk the primary key for it.
                "SELECT project FROM search_keys
                 WHERE cardinality($2::text[]) > 0 AND pieces(key) @> pieces(array_to_string($2, ''))
                   AND nature || '' = 'words' AND key LIKE ALL ($2)
                 UNION
                 SELECT project FROM search_keys
                 WHERE pieces(key) @> pieces($3) AND nature || '' = 'code' AND strpos(key, $3) > 0"
            );
            let code = Some(code(&text)).filter(|it| {
                it.len() >= SHORTEST_CODE && it.contains(|c: char| c.is_ascii_digit())
            });
            sqlx::query_as(sql).bind(limit).bind(patterns).bind(code)
        };
        let rows: Vec<(i64, Option<String>, Json<ProjectState>)> =
            query.fetch_all(&self.pool).await?;
        let total = rows.first().map_or(0, |(total, ..)| *total as u32);
        let summary = |(_, title, Json(state)): (_, Option<String>, Json<ProjectState>)| Summary {
            id: state.id,
            title: title.unwrap_or_default(),
            stage: state.stage,
            status: state.status,
        };
        Ok(Found { projects: rows.into_iter().map(summary).collect(), total })
    }

    /// None until its first step is on chain.
    pub async fn title(&self, project: &ProjectId) -> anyhow::Result<Option<String>> {
        Ok(self.find(project.as_str()).await?.projects.pop().map(|it| it.title))
    }

    /// Notes the invoices of a record that is about to go out for signature.
    pub(crate) async fn note_drafted(
        &self,
        session: &SessionId,
        evidence: EvidenceHash,
        items: &[Facts],
    ) -> sqlx::Result<()> {
        let invoices: Vec<_> = items.iter().filter_map(paid_invoice).collect();
        if invoices.is_empty() {
            return Ok(());
        }
        let query = sqlx::query(
            "INSERT INTO drafted_invoices SELECT supplier, invoice, contract, $2, $3
             FROM jsonb_to_recordset($1) AS it (supplier text, invoice text, contract text)
             ON CONFLICT DO NOTHING",
        );
        query
            .bind(Json(invoices))
            .bind(session.as_str())
            .bind(Text(evidence))
            .execute(&self.pool)
            .await
            .map(drop)
    }

    /// Another contract under which an invoice was paid, or is about to be. The same contract under an earlier id of
    /// the project, before a handover, is no other.
    pub async fn invoice_elsewhere(&self, query: &FindInvoice) -> anyhow::Result<Option<String>> {
        self.catch_up().await?;
        let paid: Vec<(Text<ProjectId>, String)> = sqlx::query_as(
            "SELECT project, contract FROM paid_invoices WHERE supplier = $1 AND invoice = $2
             UNION ALL
             SELECT project, contract FROM drafted_invoices JOIN drafts USING (session)
             WHERE supplier = $1 AND invoice = $2 AND progress IN ('open', 'submitted', 'on_chain')
               AND transition ->> 'evidence' = evidence AND project <> $3",
        )
        .bind(code(&query.supplier_tax_id))
        .bind(serial_key(&query.invoice))
        .bind(query.project.as_str())
        .fetch_all(&self.pool)
        .await?;
        if paid.is_empty() {
            return Ok(None);
        }
        let own = self.of(&query.project).await?.steps;
        let is_own = |project: &ProjectId| own.iter().any(|step| step.state.id == *project);
        let other = paid
            .iter()
            .find(|(project, contract)| *contract != query.contract || !is_own(&project.0));
        Ok(other.map(|(project, contract)| format!("{} / {contract}", project.0)))
    }
}
