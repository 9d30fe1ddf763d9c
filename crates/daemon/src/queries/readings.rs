//! Where each fact came from: what a model read, and who confirmed it.

use std::collections::BTreeMap;

use govexe_core::{
    Field, Text,
    attestation::Attestation,
    model::Disclosure,
    record::{Fact, Source},
    sharing::Purpose,
};
use govexe_tools::{
    audit::{ListReadings, Reading, Readings},
    evidence::{Confirmation, Witness},
};
use serde::de::DeserializeOwned;

use super::{Inquiry, Pager, Query, items};
use crate::records::AnchoredStep;

impl Query for ListReadings {
    async fn answer(self, inquiry: &Inquiry<'_>) -> anyhow::Result<Readings> {
        let (mut pager, mut sources) = (Pager::new(self.skip), BTreeMap::new());
        for project in inquiry.scope(self.project).await? {
            let steps = inquiry.services.records.of(&project).await?.steps;
            pager.looks_at(&steps);
            for (number, step) in (1..).zip(&steps) {
                if self.step.is_some_and(|wanted| wanted != number) {
                    continue;
                }
                let Some(attestation) = inquiry.attestation(step).await? else { continue };
                let (models, confirmations) = (models(&attestation), confirmations(&attestation));
                let rules = inquiry.services.rules.version(step.state.version).await?;
                let sees_private = inquiry.sees_private(&step.state)?;
                for (item, field, fact, is_public) in facts(step) {
                    let vouched =
                        confirmations.iter().find(|it| (it.item, &it.field) == (item, field));
                    let source = vouched.map_or(&fact.source, |it| &it.read).clone();
                    let by_model = matches!(source, Source::Model { .. });
                    *sources.entry(nature(&source).to_owned()).or_default() += 1;
                    if !by_model && vouched.is_none() && self.step.is_none() {
                        continue;
                    }
                    let spec = rules.configuration.policy.field(field.as_str());
                    pager.push(Reading {
                        cite: inquiry.cite(&project, number, step),
                        item: item + 1,
                        label: spec.map_or_else(|| Text::verbatim(field), |it| it.label.clone()),
                        value: (is_public || sees_private).then(|| fact.value.clone()),
                        source,
                        models: if by_model { models.clone() } else { Vec::new() },
                        confirmed_by: vouched.map(|it| match it.by.clone() {
                            Witness::Official(id) => Witness::Official(inquiry.name_of(id)),
                            system => system,
                        }),
                    });
                }
            }
        }
        Ok(Readings { sources, facts: pager.page })
    }
}

/// Each fact with its item's position, and whether it is in the public record.
fn facts(step: &AnchoredStep) -> Vec<(u32, &Field, &Fact, bool)> {
    let public = (0..).zip(items(step)).map(|it| (it, true));
    let private = (0..).zip(step.annex.iter().flat_map(|it| &it.items)).map(|it| (it, false));
    let each = public.chain(private).flat_map(|((item, facts), is_public)| {
        facts.iter().map(move |(field, fact)| (item, field, fact, is_public))
    });
    each.collect()
}

fn nature(source: &Source) -> &'static str {
    match source {
        Source::System { .. } => "system",
        Source::Pattern { .. } => "pattern",
        Source::Model { .. } => "model",
        Source::Person { .. } => "person",
        Source::History => "history",
        Source::Today => "today",
    }
}

fn models(attestation: &Attestation) -> Vec<String> {
    let sent = disclosed::<Disclosure>(attestation, "shared").into_iter().flatten();
    let read = sent.filter(|it| it.purpose == Purpose::Extraction && it.outcome == "answered");
    let mut models: Vec<_> = read.map(|it| it.model).collect();
    models.sort();
    models.dedup();
    models
}

/// Those of the last bundle, since a session may have drafted more than once.
fn confirmations(attestation: &Attestation) -> Vec<Confirmation> {
    disclosed(attestation, "confirmations").pop().unwrap_or_default()
}

fn disclosed<T: DeserializeOwned>(attestation: &Attestation, name: &str) -> Vec<Vec<T>> {
    let lists = attestation.journal.iter().filter_map(|it| it.disclosed.as_ref()?.get(name));
    lists.filter_map(|list| serde_json::from_value(list.clone()).ok()).collect()
}
