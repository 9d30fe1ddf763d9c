//! A project's step: its facts, where each came from, its checks and the reason given.

use std::{cmp::Reverse, collections::BTreeMap};

use govexe_config::Configuration;
use govexe_core::{
    Amount, Language, Money, ProjectState, Status, Text,
    attestation::Attestation,
    evidence::{Manifest, Nature},
    record::{Annex, Fact, Justification, Light, Record, Source},
};
use govexe_tools::evidence::Confirmation;
use serde::Deserialize;

use crate::sheet::{Mark, Row, Sheet};

/// What a step's hashes stand for.
pub struct Sealed<'a> {
    pub record: &'a Record,
    /// Absent for a reader who may not see it.
    pub annex: Option<&'a Annex>,
    pub manifest: &'a Manifest,
    pub attestation: &'a Attestation,
    pub rules: &'a Configuration,
}

impl Sealed<'_> {
    /// Its facts, checks, reason and documents.
    pub fn sheet(&self, language: Language) -> Sheet {
        let mut sheet = Sheet::new(language);
        self.describe(&mut sheet);
        sheet
    }

    pub(crate) fn describe(&self, sheet: &mut Sheet) {
        facts(sheet, self);
        checks(sheet, self);
        let justification = self.annex.and_then(|annex| annex.justification.as_ref());
        if let Some(Justification { official, reason }) = justification {
            sheet.heading(("Motivo para seguir adelante", "Reason for going ahead"));
            sheet.item(official, reason);
        }
        let entries = self.manifest.entries.iter();
        let documents: Vec<_> =
            entries.filter(|entry| entry.metadata.nature == Nature::Document).collect();
        if !documents.is_empty() {
            sheet.heading(("Documentos (SHA-256)", "Documents (SHA-256)"));
        }
        for entry in documents {
            let class = self.rules.documents.classes.get(entry.label.as_str());
            let label = class.map_or_else(|| entry.label.clone(), |class| sheet.say(&class.label));
            let (mark, exhibit) = (Some(Mark::Hash), Some(entry.hash));
            sheet.row(Row { mark, exhibit, ..Row::new(label, entry.hash) });
        }
    }

    /// A record names who vouched for a doubtful value. Only the journal says who first read it.
    fn confirmations(&self) -> Vec<Confirmation> {
        let mut newest_first = self.attestation.journal.iter().rev();
        let last = newest_first.find_map(|it| it.disclosed.as_ref()?.get("confirmations"));
        last.and_then(|list| Vec::deserialize(list).ok()).unwrap_or_default()
    }
}

/// The sums to show beside a step's name. They add sizes, so a step that takes money away has none.
pub fn headline(record: &Record) -> Vec<Money> {
    let mut money = record.items.iter().flatten().filter_map(|(_, fact)| fact.value.as_money());
    if money.any(|it| it.amount < Amount::ZERO) { Vec::new() } else { record.amounts() }
}

pub(crate) fn step(sheet: &mut Sheet, state: &ProjectState, Sealed { record, rules, .. }: &Sealed) {
    let kind = rules.states.kind(&state.kind);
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
        sheet.hash(("Se refiere al paso", "Refers to the step"), cited);
    }
}

fn facts(sheet: &mut Sheet, sealed @ Sealed { record, annex, rules, .. }: &Sealed) {
    let confirmations = sealed.confirmations();
    let first_read: BTreeMap<_, _> =
        confirmations.iter().map(|it| ((it.item as usize, &it.field), &it.read)).collect();
    let private = annex.map_or(&[][..], |annex| &annex.items);
    let count = record.items.len().max(private.len());
    for item in 0..count {
        let facts = record.items.get(item).into_iter().chain(private.get(item)).flatten();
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
            let read = first_read.get(&(item, name)).copied().unwrap_or(source);
            let origins = [read].into_iter().chain((read != source).then_some(source));
            sheet.row(Row {
                origin: Some(sheet.say(&Text::join(origins.map(|it| origin(it, rules)), "; "))),
                mark: matches!(read, Source::Model { .. }).then_some(Mark::ReadByModel),
                exhibit: match read {
                    Source::Pattern { document, .. } | Source::Model { document, .. } => {
                        Some(*document)
                    }
                    Source::System { answer, .. } => Some(*answer),
                    Source::Person { .. } | Source::History | Source::Today => None,
                },
                ..Row::new(label, sheet.say(&value.into()))
            });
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
            let Text { es, en } = rules.states.role(name);
            (format!("declarado por {es}"), format!("stated by {en}"))
        }
        Source::History => ("de un paso anterior".into(), "from an earlier step".into()),
        Source::Today => ("el día de la propuesta".into(), "the day of the proposal".into()),
    };
    Text { es, en }
}

/// The worst first, and each once however many items it holds for.
fn checks(sheet: &mut Sheet, Sealed { record, rules, .. }: &Sealed) {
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
        sheet.row(Row { mark: Some(Mark::Check(light)), ..Row::new(sheet.pick(verdict), check) });
    }
}
