//! Compares a project's journals in the database with their own hashes, with their files in the
//! store and with its attestations.

use std::collections::BTreeMap;

use futures::{StreamExt, stream};
use govexe_audit::{Report, Step};
use govexe_core::{
    Digest, ProjectId, SessionId,
    journal::{Entry, Journal},
};
use govexe_sessions::{
    HarnessError,
    journal::{self, Recorded},
};
use sqlx::PgPool;

/// Postgres reads the next journal while one is hashed.
const READ_AT_ONCE: usize = 2;

/// What the project's attestations say of one session.
#[derive(Default)]
struct Anchored<'a> {
    beginnings: Vec<&'a [Entry]>,
    files: Vec<Digest>,
}

pub(super) async fn mismatches(
    pool: &PgPool,
    project: &ProjectId,
    steps: &[Step],
    report: &Report,
) -> anyhow::Result<Vec<String>> {
    let (mut anchored, mut problems) = (anchored(steps), Vec::new());
    let read = |id: SessionId| async move { (journal::read(pool, &id).await, id) };
    let sessions = journal::sessions(pool, project).await?;
    let mut journals = stream::iter(sessions).map(read).buffered(READ_AT_ONCE);
    while let Some((recorded, id)) = journals.next().await {
        if let Err(HarnessError::Diverged(divergence)) = &recorded {
            problems.push(divergence.to_string());
        } else if let Some(recorded) = recorded?
            && !is_as_kept(recorded, &anchored.remove(&id).unwrap_or_default(), report)?
        {
            problems.push(format!("journal {id} in the database is not the one that was kept"));
        }
    }
    Ok(problems)
}

fn anchored(steps: &[Step]) -> BTreeMap<SessionId, Anchored<'_>> {
    let mut sessions = BTreeMap::<_, Anchored>::new();
    for attestation in steps.iter().filter_map(|step| step.attestation.as_ref()) {
        if let Some(first) = attestation.journal.first() {
            let session = sessions.entry(first.session.clone()).or_default();
            session.beginnings.push(&attestation.journal);
        }
        for pin in &attestation.earlier {
            sessions.entry(pin.session.clone()).or_default().files.push(pin.journal);
        }
    }
    sessions
}

fn is_as_kept(recorded: Recorded, anchored: &Anchored, report: &Report) -> anyhow::Result<bool> {
    // The verifier has checked the file of each journal that is pinned.
    if recorded.is_retired {
        return Ok(anchored.files.iter().all(|pinned| recorded.filed == Some(*pinned)));
    }
    let is_sound = |step: &govexe_runtime::JournalRow| match step.erasure() {
        Some(it) => report.orders.get(&it.erased_by).is_some_and(|it| it.lists(step.entry.payload)),
        None => Digest::of(step.payload.as_bytes()) == step.entry.payload,
    };
    let has_its_payloads = recorded.steps.iter().all(is_sound);
    let journal = Journal::new(recorded.steps.into_iter().map(|it| it.entry).collect());
    let file = Digest::of_json(&journal)?;
    Ok(has_its_payloads
        && anchored.beginnings.iter().all(|sealed| journal.entries.starts_with(sealed))
        && anchored.files.iter().chain(&recorded.filed).all(|kept| *kept == file))
}
