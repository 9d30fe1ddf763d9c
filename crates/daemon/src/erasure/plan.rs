//! From what the operator names to an order for the committee, or to the reason why there is none.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};
use futures::{StreamExt, TryStreamExt};
use govexe_audit::{Citation, erasure::Order};
use govexe_core::{Digest, ProjectId, SessionId, TxHash, evidence::Manifest};
use govexe_store::EvidenceError;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Text;

use super::search::{Found, mentions, plain, search};
use crate::{Services, reconcile::batches};

/// Fewer would match nearly every conversation.
const MIN_LETTERS: usize = 4;
const MAX_GROUND_CHARS: usize = 500;
const AT_ONCE: usize = 16;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Request {
    pub documents: BTreeSet<Digest>,
    pub sessions: BTreeSet<SessionId>,
    pub payloads: BTreeSet<Digest>,
    pub mentioning: Option<String>,
    pub ground: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub order: Order,
    /// Files that were sent in the same conversations and are not in the order, with their names.
    pub other_files: BTreeMap<Digest, String>,
    /// The steps whose record or annex has the words. Accounts are made of those, so they stay.
    pub kept_in: Vec<String>,
}

pub(crate) async fn plan(services: &Services, mut request: Request) -> anyhow::Result<Plan> {
    let (ground, words) =
        (request.ground.trim().to_owned(), request.mentioning.as_deref().map(plain));
    ensure!(
        (1..=MAX_GROUND_CHARS).contains(&ground.chars().count()),
        "give the ground for the erasure, in at most {MAX_GROUND_CHARS} characters"
    );
    if let Some(words) = &words {
        ensure!(words.chars().count() >= MIN_LETTERS, "look for at least {MIN_LETTERS} characters");
        ensure!(
            !plain(&ground).contains(words),
            "the ground will be public, so it must not repeat the words that are to be erased"
        );
    }
    services.index.level().await?;
    let mut found = search(services, &request).await?;
    if found.has_enclosures && add_enclosures(services, &mut request.documents, &found).await? {
        found = search(services, &request).await?;
    }
    for file in &request.documents {
        ensure!(!check_file(services, *file, &found).await?, "{file} has been erased already");
    }
    check_ended(&found)?;
    check_named(&request, &found)?;

    let order = Order {
        deployment: services.index.deployment().hash(),
        committee: services.index.registry()?.committee.clone(),
        date: services.rules.today(),
        ground,
        files: citations(services, &request.documents).await?,
        sessions: found.sessions,
    };
    found.attached.retain(|file, _| !order.files.contains_key(file));
    let kept_in =
        if let Some(words) = &words { kept_in(services, words).await? } else { Vec::new() };
    Ok(Plan { order, other_files: found.attached, kept_in })
}

/// That a signed order may still be carried out, and leaves no copy of its files behind.
pub(super) async fn check(services: &Services, order: &Order) -> anyhow::Result<()> {
    let covers = order.covers();
    let documents = order.files.keys().copied().collect();
    let request = Request { documents, payloads: covers.clone(), ..Request::default() };
    let found = search(services, &request).await?;
    for file in &request.documents {
        check_file(services, *file, &found).await?;
    }
    check_ended(&found)?;
    match found.sessions.iter().find(|(_, it)| !it.payloads.is_subset(&covers)) {
        Some((session, _)) => bail!(
            "nothing was erased: conversation {session} has read one of these files since the \
             order was prepared. Prepare it again"
        ),
        None => Ok(()),
    }
}

/// Refuses all but a document or a system's answer. Gives whether it has been erased already.
async fn check_file(services: &Services, hash: Digest, found: &Found) -> anyhow::Result<bool> {
    let file = match services.store.get(hash).await {
        Err(EvidenceError::Erased { .. }) => return Ok(true),
        Err(EvidenceError::Missing { .. }) => bail!("the store has no file with the hash {hash}"),
        file => file?,
    };
    let json = serde_json::from_slice::<Value>(&file).ok().filter(Value::is_object);
    let what = match json.as_ref().map(|it| it["format"].as_str().unwrap_or_default()) {
        None if file.starts_with(b"\0asm") => "the agent",
        None | Some("govexe.answer/1") => return Ok(false),
        Some("govexe.record/1" | "govexe.annex/1") => "a record or an annex, which accounts need",
        Some(format) if format.starts_with("govexe.") => "part of the proof of a step",
        Some(_) if found.attached.contains_key(&hash) => return Ok(false),
        Some(_) => "part of the rules",
    };
    bail!("{hash} cannot be erased: it is {what}. Only documents and conversations can")
}

fn check_ended(found: &Found) -> anyhow::Result<()> {
    let Some(session) = found.open.first() else { return Ok(()) };
    let project = found.sessions.get(session).and_then(|it| it.project.as_ref());
    bail!(
        "conversation {session}{} is still open, and could not go on without it. Have its official \
         cancel it or its draft refused, or wait until its step is final",
        project.map(|it| format!(" on {it}")).unwrap_or_default()
    )
}

fn check_named(request: &Request, found: &Found) -> anyhow::Result<()> {
    if let Some(session) = request.sessions.iter().find(|it| !found.sessions.contains_key(*it)) {
        bail!("there is no conversation {session}, or it has been erased already");
    }
    let is_found = |hash| found.sessions.values().any(|it| it.payloads.contains(hash));
    if let Some(payload) = request.payloads.iter().find(|it| !is_found(*it)) {
        bail!("there is no payload {payload}, or it has been erased already");
    }
    ensure!(
        !(request.documents.is_empty() && found.sessions.is_empty()),
        "no conversation has those words, so there is nothing to erase"
    );
    Ok(())
}

/// An email is a copy of what it carries, and the reverse. Gives whether anything was added.
async fn add_enclosures(
    services: &Services,
    documents: &mut BTreeSet<Digest>,
    found: &Found,
) -> anyhow::Result<bool> {
    let (named, rules) = (documents.clone(), services.rules.current().await?);
    for file in found.attached.keys() {
        let bytes = match services.store.get(*file).await {
            Err(error) if !error.is_outage() => continue,
            bytes => bytes?,
        };
        let papers = &rules.configuration.documents;
        let Ok(opened) = services.intake.open(&bytes, papers, []).await else { continue };
        let enclosed =
            BTreeSet::from_iter(opened.attachments.iter().map(|it| Digest::of(&it.bytes)));
        if named.contains(file) {
            documents.extend(enclosed);
        } else if !enclosed.is_disjoint(&named) {
            documents.insert(*file);
        }
    }
    Ok(documents.len() > named.len())
}

async fn citations(
    services: &Services,
    files: &BTreeSet<Digest>,
) -> anyhow::Result<BTreeMap<Digest, Vec<Citation>>> {
    type Step = (Text<ProjectId>, i32, Text<TxHash>, Text<Digest>);
    let steps = sqlx::query_as::<_, Step>(
        "SELECT token, position, tx, state ->> 'evidence' FROM outputs
         WHERE $1 AND kind = 'transition' ORDER BY token, position",
    );
    let steps = steps.bind(!files.is_empty()).fetch(&services.pool);
    let read = |step: sqlx::Result<Step>| async move {
        let step = step?;
        let manifest = match services.store.get(step.3.0).await {
            Err(outage) if outage.is_outage() => return Err(outage.into()),
            file => file.ok().and_then(|it| serde_json::from_slice::<Manifest>(&it).ok()),
        };
        anyhow::Ok((step, manifest))
    };
    let mut cited = BTreeMap::from_iter(files.iter().map(|file| (*file, Vec::new())));
    let mut manifests = steps.map(read).buffered(AT_ONCE);
    while let Some(((Text(project), step, Text(tx), _), manifest)) = manifests.try_next().await? {
        for entry in manifest.into_iter().flat_map(|it| it.entries) {
            let (project, step, label) = (project.clone(), step as usize, entry.label);
            cited.entry(entry.hash).and_modify(|it| it.push(Citation { project, step, tx, label }));
        }
    }
    Ok(cited)
}

async fn kept_in(services: &Services, words: &str) -> anyhow::Result<Vec<String>> {
    let mut steps = Vec::new();
    for project in batches::all(&services.pool).await?.concat() {
        let anchored = services.records.of(&project).await?;
        for (number, step) in (1..).zip(anchored.steps.iter().filter(|it| it.state.id == project)) {
            if mentions(&serde_json::to_value((&step.record, &step.annex))?, words) {
                steps.push(format!("{project} step {number}"));
            }
        }
    }
    Ok(steps)
}
