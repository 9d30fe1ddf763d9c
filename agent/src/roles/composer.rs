//! The Composer: the record, the manifest, the seal and the unsigned transaction. It never signs.

use std::collections::BTreeMap;

use govexe_core::{
    KeyHash, Money, Role, Transition,
    catalogue::AgentRole,
    draft::{Blank, Draft},
    record::{Facts, Justification, Record},
    rules::{CONTINUE, Place},
};
use govexe_tools::{
    chat::{Card, DraftSummary},
    drafts::{Compose, Composed, Release, Reserve},
    evidence::{Bundle, Seal},
    rules::{Holder, LookUpSigners},
};

use super::{courier::Drafted, dossier::Dossier, summary, verifier::Report};
use crate::{cards, conversation::Conversation, executor::Context, halt::Halt};

pub const ROLE: AgentRole = AgentRole::Composer;

/// Seals and composes a step and shows it to its signers, unless the project has moved.
pub async fn draft(
    talk: &Conversation,
    dossier: &Dossier,
    report: &Report,
    justification: Option<Justification>,
) -> Result<Option<Drafted>, Halt> {
    let Some((project, state)) = dossier.subject.page.clone() else { return Ok(None) };
    let edge = dossier.subject.edge.clone();
    let (items, private) = dossier.items.iter().map(|item| part(dossier, &item.facts)).unzip();
    let record = Record {
        project: project.clone(),
        action: edge.action,
        from: edge.from,
        to: edge.to,
        kind: edge.kind.clone(),
        effect: dossier.rules.step.effect,
        items,
        checks: report.checks(),
        cites: dossier.subject.cites,
    };
    let amounts = record.amounts();
    let roles = edge.quorums.keys().cloned().collect();
    let holders = talk.call(ROLE, LookUpSigners { roles, amounts: amounts.clone() }).await?;
    let places = seat(talk, &edge.places().collect::<Vec<_>>(), &holders, &amounts)?;

    let summary = summary::summarize(talk, dossier, &record).await?;

    let mut entries = dossier.entries.clone();
    entries.dedup();
    let bundle = Bundle {
        project: project.clone(),
        record,
        private,
        justification: justification.clone(),
        entries,
        confirmations: dossier.confirmations(talk),
    };
    let evidence = talk.call(ROLE, bundle).await?;
    let (configuration, deployment) = (dossier.rules.configuration, dossier.rules.deployment);
    let seal = Seal { project: project.clone(), state, evidence, configuration, deployment };
    let transition = Transition {
        project: project.clone(),
        action: edge.action,
        from: edge.from,
        to: edge.to,
        kind: edge.kind.clone(),
        spends: state,
        evidence,
        attestation: talk.call(ROLE, seal).await?,
        continues: dossier.subject.cites.filter(|_| edge.kind.as_str() == CONTINUE),
    };
    let compose = Compose { project: project.clone(), transition, places };
    let draft: Draft = match talk.call(ROLE, compose).await? {
        Composed::Draft(draft) => *draft,
        Composed::Stale => return Ok(None),
        Composed::Held => return Err(Halt::because(say!("project-held", project = project))),
    };

    let drafted = Drafted { draft, holders, amounts, title: dossier.title().to_owned() };
    let blocks = cards::draft(talk, dossier, report, justification.as_ref(), summary, &drafted);
    let draft = Some(DraftSummary { project, action: edge.action, to: edge.to, kind: edge.kind });
    talk.thread.post(drafted.signers(), Card { blocks, draft, ..Card::default() }, false).await?;
    Ok(Some(drafted))
}

pub async fn reserve(talk: &Conversation) -> Result<Blank, Halt> {
    talk.call(ROLE, Reserve {}).await
}

pub async fn release(context: &Context) -> Result<(), Halt> {
    context.call(ROLE, Release {}).await
}

/// An item's public facts, and its private ones.
fn part(dossier: &Dossier, facts: &Facts) -> (Facts, Facts) {
    let private = || dossier.rules.fields.iter().filter(|field| field.private);
    facts.clone().into_iter().partition(|(name, _)| private().all(|field| field.name != *name))
}

/// Names a different key for each place, the proposer's where it can.
fn seat(
    talk: &Conversation,
    roles: &[&Role],
    holders: &BTreeMap<Role, Vec<Holder>>,
    amounts: &[Money],
) -> Result<Vec<Place>, Halt> {
    let candidates = roles.iter().map(|role| {
        let mut holders: Vec<_> = holders.get(*role).into_iter().flatten().collect();
        holders
            .sort_by_key(|it| (Some(it.key) != talk.service.official.key, it.official.is_none()));
        holders.into_iter().map(|holder| holder.key).collect()
    });
    let candidates: Vec<Vec<_>> = candidates.collect();
    let mut seated = BTreeMap::new();
    for (place, role) in roles.iter().enumerate() {
        if !find_key(place, &candidates, &mut seated, &mut Vec::new()) {
            let key = if amounts.is_empty() { "no-signer" } else { "no-signer-for-amount" };
            return Err(Halt::because(say!(key, role = talk.role(role))));
        }
    }
    let mut keys: Vec<_> = seated.into_iter().collect();
    keys.sort_by_key(|(_, place)| *place);
    Ok(keys.into_iter().map(|(key, place)| Place { role: roles[place].clone(), key }).collect())
}

/// Takes a free key or, failing that, one whose place can do with another: someone who holds two
/// roles may be the only holder of one of them.
fn find_key(
    place: usize,
    candidates: &[Vec<KeyHash>],
    seated: &mut BTreeMap<KeyHash, usize>,
    tried: &mut Vec<KeyHash>,
) -> bool {
    let free = candidates[place].iter().find(|key| !seated.contains_key(*key));
    let key = free.or_else(|| {
        candidates[place].iter().find(|key| {
            let untried = !tried.contains(key);
            tried.push(**key);
            untried && find_key(seated[*key], candidates, seated, tried)
        })
    });
    key.map(|key| seated.insert(*key, place)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_key_fills_one_place_and_gives_way_where_it_is_the_only_holder() {
        let [both, other] = [1, 2].map(|byte| KeyHash::new([byte; 28]));
        let fill = |candidates: &[Vec<KeyHash>]| {
            let mut seated = BTreeMap::new();
            let mut places = 0..candidates.len();
            places
                .all(|place| find_key(place, candidates, &mut seated, &mut vec![]))
                .then_some(seated)
        };
        assert_eq!(fill(&[vec![both, other], vec![both]]), Some([(other, 0), (both, 1)].into()));
        assert_eq!(fill(&[vec![both], vec![both]]), None);
    }
}
