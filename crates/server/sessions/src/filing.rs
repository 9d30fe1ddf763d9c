//! Files journals in the evidence store, and later retires them: their rows leave the database.

use std::collections::BTreeMap;

use govexe_core::{
    Digest, SessionId,
    journal::{End, Entry, EventKind, Journal},
};
use govexe_runtime::JournalRow;
use govexe_store::{EvidenceError, EvidenceStore, Repeats};
use serde_json::value::RawValue;
use sqlx::{PgConnection, PgPool, types::Text};

use crate::{HarnessError, Host, journal};

/// Files the payloads of a journal that an attestation holds.
pub async fn seal(
    store: &EvidenceStore,
    host: &dyn Host,
    steps: &[JournalRow],
) -> Result<(), EvidenceError> {
    put_payloads(store, host, steps, 0).await
}

/// Files a finished journal with its payloads, and gives its hash.
pub(crate) async fn finish(
    store: &EvidenceStore,
    host: &dyn Host,
    steps: &[JournalRow],
) -> Result<Digest, HarnessError> {
    let file = store.put_journal(Journal::new(entries(steps)).canonical()?);
    let payloads = put_payloads(store, host, steps, sealed(steps).unwrap_or_default());
    Ok(tokio::try_join!(file, payloads)?.0)
}

async fn put_payloads(
    store: &EvidenceStore,
    host: &dyn Host,
    steps: &[JournalRow],
    filed: usize,
) -> Result<(), EvidenceError> {
    let calls = steps.iter().flat_map(|step| &step.entry.calls);
    let names = BTreeMap::from_iter(calls.map(|call| (call.id, host.constants(&call.tool))));
    let mut repeats = Repeats { filed, ..Repeats::default() };
    for step in steps.iter().filter(|step| step.entry.event == EventKind::Reply) {
        let names = step.entry.answers.and_then(|call| names.get(&call).copied());
        repeats.constants.extend(members(step, names.unwrap_or_default()).into_iter().flatten());
    }
    let payloads = Vec::from_iter(steps.iter().map(|step| step.payload.as_str()));
    store.put_payloads(&entries(steps), &payloads, repeats).await
}

/// The JSON of some members of a step's event.
fn members<'a>(step: &'a JournalRow, names: &[&str]) -> Option<Vec<&'a str>> {
    names.first()?;
    let event: BTreeMap<&str, &'a RawValue> =
        serde_json::from_str(step.payload().ok()?.event.get()).ok()?;
    Some(names.iter().filter_map(|name| event.get(name).copied()).map(RawValue::get).collect())
}

/// How many entries the session's last attestation holds.
fn sealed(steps: &[JournalRow]) -> Option<usize> {
    let attests =
        |it: &Entry| it.disclosed.as_ref().is_some_and(|it| it["attestation"].is_string());
    let call = steps.iter().rfind(|step| attests(&step.entry))?.entry.answers?;
    Some(steps.iter().position(|step| step.entry.calls.iter().any(|it| it.id == call))? + 1)
}

fn entries(steps: &[JournalRow]) -> Vec<Entry> {
    steps.iter().map(|step| step.entry.clone()).collect()
}

/// Up to `most` of the filed sessions that still have rows, but for the `recent` last to begin.
pub async fn to_retire(pool: &PgPool, recent: u32, most: u32) -> sqlx::Result<Vec<SessionId>> {
    let query = sqlx::query_scalar(
        "SELECT id FROM sessions WHERE archive IS NOT NULL AND deliveries IS NULL AND NOT stays
         ORDER BY started DESC OFFSET $1 LIMIT $2",
    );
    let ids: Vec<Text<SessionId>> =
        query.bind(i64::from(recent)).bind(i64::from(most)).fetch_all(pool).await?;
    Ok(ids.into_iter().map(|id| id.0).collect())
}

/// Whether a session ended well, and the store gives back the very journal that the database has.
/// Any other keeps its rows, for the operator and the reconciliation to look into.
pub async fn may_retire(
    pool: &PgPool,
    store: &EvidenceStore,
    session: &SessionId,
) -> Result<bool, HarnessError> {
    let compare = async {
        let Some(recorded) = journal::read(pool, session).await? else { return Ok(false) };
        let has_finished =
            recorded.steps.last().is_some_and(|it| it.entry.end == Some(End::Finished));
        let Some(file) = recorded.filed.filter(|_| has_finished) else { return Ok(false) };
        let filed = journal::in_store(store, session, file).await?;
        let is_same = |(row, filed): (&JournalRow, &JournalRow)| {
            (&row.entry, &row.payload) == (&filed.entry, &filed.payload)
        };
        Ok(filed.len() == recorded.steps.len() && recorded.steps.iter().zip(&filed).all(is_same))
    };
    match compare.await {
        Err(HarnessError::Diverged(divergence)) => {
            tracing::warn!("a journal stays in the database: {divergence}");
            Ok(false)
        }
        outcome => outcome,
    }
}

/// Deletes the rows of the sessions in `leaving`, and never offers those in `staying` again.
pub async fn retire(db: &mut PgConnection, leaving: &[&str], staying: &[&str]) -> sqlx::Result<()> {
    let retire = sqlx::query(
        "WITH gone AS (DELETE FROM journal WHERE session = ANY ($1) RETURNING session, delivery),
              kept AS (UPDATE sessions SET stays = true WHERE id = ANY ($2))
         UPDATE sessions
         SET deliveries = ARRAY(SELECT delivery FROM gone WHERE session = id AND delivery IS NOT NULL)
         WHERE id = ANY ($1) AND deliveries IS NULL",
    );
    retire.bind(leaving).bind(staying).execute(db).await.map(drop)
}
