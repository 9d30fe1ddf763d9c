//! A project's step: its facts, where each came from, its checks and the reason given.

use std::{cmp::Reverse, collections::BTreeMap};

use govexe_cardano::Decision;
use govexe_config::Configuration;
use govexe_core::{
    Role, Status, Text,
    evidence::Nature,
    record::{Fact, Justification, Light, Source},
};

use crate::sheet::Sheet;

pub(crate) fn describe(sheet: &mut Sheet, decision: &Decision, rules: &Configuration) {
    step(sheet, decision, rules);
    facts(sheet, decision, rules);
    checks(sheet, decision, rules);
    if let Some(Justification { official, reason }) = &decision.annex.justification {
        sheet.heading(("Motivo para seguir adelante", "Reason for going ahead"));
        sheet.item(official, reason);
    }
    let entries = decision.manifest.entries.iter();
    let documents: Vec<_> =
        entries.filter(|entry| entry.metadata.nature == Nature::Document).collect();
    if !documents.is_empty() {
        sheet.heading(("Documentos (SHA-256)", "Documents (SHA-256)"));
    }
    for entry in documents {
        let class = rules.documents.classes.get(entry.label.as_str());
        sheet.item(
            class.map_or_else(|| entry.label.clone(), |class| sheet.say(&class.label)),
            entry.hash,
        );
    }
}

pub(crate) fn role(rules: &Configuration, role: &Role) -> Text {
    rules.states.roles.get(role).cloned().unwrap_or_else(|| Text::verbatim(role))
}

fn step(sheet: &mut Sheet, Decision { state, record, .. }: &Decision, rules: &Configuration) {
    let kind = rules
        .states
        .kinds
        .get(&state.kind)
        .map_or_else(|| Text::verbatim(&state.kind), |kind| kind.label.clone());
    sheet.title(format!("{}: {}", state.id, sheet.say(&kind)));
    sheet.entry(("Servicio", "Service"), sheet.say(&rules.service.name));
    let stages = record.from.filter(|from| *from != state.stage).into_iter().chain([state.stage]);
    sheet.entry(
        ("Etapa", "Stage"),
        sheet.say(&Text::join(stages.map(|stage| stage.label()), " → ")),
    );
    let outcome = match state.status {
        Status::Active => ("activo", "active"),
        Status::Suspended => ("suspendido", "suspended"),
        Status::Closed => ("cerrado, sin vuelta atrás", "closed, for good"),
        Status::Annulled => ("anulado, sin vuelta atrás", "annulled, for good"),
    };
    sheet.entry(("El proyecto queda", "The project will be"), sheet.pick(outcome));
    if let Some(cited) = record.cites {
        sheet.entry(("Se refiere al paso", "Refers to the step"), cited);
    }
}

fn facts(sheet: &mut Sheet, Decision { record, annex, .. }: &Decision, rules: &Configuration) {
    let count = record.items.len().max(annex.items.len());
    for item in 0..count {
        let facts = record.items.get(item).into_iter().chain(annex.items.get(item)).flatten();
        let mut facts: Vec<_> = facts.collect();
        facts.sort_by_key(|(name, _)| {
            rules.policy.fields.iter().position(|field| field.name == **name)
        });
        match (facts.is_empty(), count) {
            (true, _) => continue,
            (false, 1) => sheet.heading(("Datos", "Facts")),
            (false, _) => sheet.title(format!(
                "{} {}/{count}",
                sheet.pick(("Datos del ítem", "Facts of item")),
                item + 1
            )),
        }
        for (name, Fact { value, source }) in facts {
            let label = rules
                .policy
                .field(name.as_str())
                .map_or_else(|| name.to_string(), |field| sheet.say(&field.label));
            sheet.item(
                label,
                format!("{} ({})", sheet.say(&value.into()), sheet.say(&origin(source, rules))),
            );
        }
    }
}

fn origin(source: &Source, rules: &Configuration) -> Text {
    let (es, en) = match source {
        Source::System { adapter, .. } => {
            (format!("del sistema {adapter}"), format!("from the system {adapter}"))
        }
        Source::Pattern { document, page } => {
            let document = document.short();
            (
                format!("documento {document}, página {page}"),
                format!("document {document}, page {page}"),
            )
        }
        Source::Model { document, page } => {
            let document = document.short();
            (
                format!("leído por un modelo de IA en el documento {document}, página {page}"),
                format!("read by an AI model in document {document}, page {page}"),
            )
        }
        Source::Person { role: name } => {
            let Text { es, en } = role(rules, name);
            (format!("declarado por {es}"), format!("stated by {en}"))
        }
        Source::History => ("de un paso anterior".into(), "from an earlier step".into()),
        Source::Today => ("el día de la propuesta".into(), "the day of the proposal".into()),
    };
    Text { es, en }
}

/// The worst first, and each once however many items it holds for.
fn checks(sheet: &mut Sheet, Decision { record, .. }: &Decision, rules: &Configuration) {
    let mut results = BTreeMap::<_, Vec<String>>::new();
    for check in &record.checks {
        let item = check.item.filter(|_| record.items.len() > 1 && check.light != Light::Green);
        results
            .entry((Reverse(check.light), &check.name))
            .or_default()
            .extend(item.map(|item| (u64::from(item) + 1).to_string()));
    }
    if !results.is_empty() {
        sheet.heading(("Controles", "Checks"));
    }
    for ((Reverse(light), name), items) in results {
        let verdict = match light {
            Light::Green => ("verde, se cumple", "green, holds"),
            Light::Unknown => ("SIN COMPROBAR", "NOT CHECKED"),
            Light::Yellow => ("AMARILLO, no se cumple", "YELLOW, does not hold"),
            Light::Red => ("ROJO, no se cumple", "RED, does not hold"),
        };
        let mut check = sheet.say(&rules.policy.check_label(name));
        if !items.is_empty() {
            check += &format!(" ({} {})", sheet.pick(("ítem", "item")), items.join(", "));
        }
        sheet.entry(verdict, check);
    }
}
