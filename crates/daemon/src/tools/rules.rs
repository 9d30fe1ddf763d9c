//! `service.describe`, `state_machine.legal_transitions`, `preconditions.list`, `registry.lookup`.

use std::collections::BTreeMap;

use anyhow::Context;
use govexe_config::{Official, System};
use govexe_core::{Role, adapter::Query, catalogue::Tool, rules::Edge};
use govexe_tools::model::Summarize;
use govexe_tools::rules::{
    Describe, Holder, KindWords, LegalTransitions, ListPreconditions, LookUpSigners, Person,
    Position, Preconditions, Service,
};
use serde_json::json;

use super::{Call, model};
use crate::Services;

pub async fn describe(call: &mut Call<'_>, _: Describe) -> anyhow::Result<Service> {
    let Services { rules, index, adapters, .. } = call.services;
    let local = rules.local();
    let official =
        local.official(&call.session.principal).context("the official has no mandate")?;
    let current = index.book()?.version;
    let (mut roles, mut kinds) = (BTreeMap::new(), BTreeMap::new());
    for version in 1..=current {
        let states = &rules.version(version).await?.configuration.states;
        roles.extend(states.roles.clone());
        kinds.extend(states.kinds.iter().map(|(kind, it)| {
            (
                kind.clone(),
                KindWords {
                    label: it.label.clone(),
                    verbs: it.verbs.clone(),
                    nouns: it.nouns.clone(),
                },
            )
        }));
    }
    let answering = |query: Query| {
        adapters.iter().filter(|(_, it)| it.answers(&query)).map(|(name, _)| name.clone()).collect()
    };
    let configuration = &rules.version(current).await?.configuration;
    Ok(Service {
        official: person(official),
        roles,
        kinds,
        notation: configuration.documents.notation.clone(),
        complaints: configuration.service.complaints.clone(),
        summaries: model::may_share(call.services, Summarize::NAME),
        systems: BTreeMap::from([
            (System::Tender, answering(Query::Tender { number: String::new() })),
            (System::Accounting, answering(Query::Payments { contract: String::new() })),
            (System::Documents, answering(Query::Document { number: String::new() })),
        ]),
    })
}

pub async fn legal_transitions(
    call: &mut Call<'_>,
    input: LegalTransitions,
) -> anyhow::Result<Position> {
    let Services { index, desk, .. } = call.services;
    let mut position =
        Position { state: None, version: index.book()?.version, edges: vec![], busy: false };
    if let Some(id) = &input.project {
        position.busy =
            desk.queue(id).await?.first().is_some_and(|holder| *holder != call.session.id);
        position.state = index.project(id).await?.map(|project| (project.tx, project.state));
        position.version = match &position.state {
            Some((_, state)) => state.version,
            None => index.blank(id).await?.map_or(position.version, |blank| blank.version),
        };
    }
    let (stage, status) = position.state.as_ref().map(|(_, it)| (it.stage, it.status)).unzip();
    let is_legal = |edge: &&Edge| edge.from == stage && edge.action.may_follow(status);
    position.edges =
        index.rulebook(position.version)?.edges.iter().filter(is_legal).cloned().collect();
    Ok(position)
}

pub async fn preconditions(
    call: &mut Call<'_>,
    input: ListPreconditions,
) -> anyhow::Result<Preconditions> {
    let rules = &call.services.rules;
    let (published, local) = (rules.version(input.version).await?, rules.local());
    let deployment = rules.attest(&local).await?;
    call.disclosed = Some(json!({ "configuration": published.hash }));
    let (tables, today) = (local.folder.tables.clone(), rules.today());
    let preconditions = Preconditions::of(
        &published.configuration,
        published.hash,
        &input,
        tables,
        today,
        deployment,
    );
    preconditions.with_context(|| format!("the policy has no step {}", input.kind))
}

pub async fn signers(
    call: &mut Call<'_>,
    input: LookUpSigners,
) -> anyhow::Result<BTreeMap<Role, Vec<Holder>>> {
    let services = call.services;
    let (registry, local) = (services.index.registry()?, services.rules.local());
    let holders = |role: &Role| {
        let keys = registry.roles.get(role).into_iter().flatten();
        let keys = keys.copied().filter(|key| services.may_sign(*key, &input.amounts));
        let mut holders: Vec<_> = keys
            .map(|key| Holder { key, official: local.folder.mandates.holder_of(key).map(person) })
            .collect();
        // In the order of the mandates, so that a deputy listed after the holder is asked second.
        holders.sort_by_key(|holder| {
            local.folder.mandates.officials.iter().position(|it| it.key == Some(holder.key))
        });
        holders
    };
    Ok(input.roles.iter().map(|role| (role.clone(), holders(role))).collect())
}

fn person(official: &Official) -> Person {
    let Official { id, name, roles, key, .. } = official.clone();
    Person { id, name, roles, key }
}
