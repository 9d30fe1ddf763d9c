//! What a jurisdiction writes: its rules, and how they are read, checked and evaluated.
//!
//! This crate does no I/O, so that the agent component evaluates the same rules that
//! `govexe config check` reads.

mod columns;
mod corrections;
mod day;
mod folder;
mod graph;
pub mod interest;
mod languages;
mod lint;
pub mod mandates;
mod policy;
mod problem;
mod rule;
mod service;
pub mod sheets;
mod sources;
mod states;
mod tables;
pub mod term;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use govexe_core::{
    Digest, Kind, Locale, Stage,
    accounts::{Balance, Chart, Mark, Posting},
    format::{Format, Version},
    rules::Rulebook,
};
use govexe_language::Translations;
use govexe_reading::Documents;
use serde::{Deserialize, Serialize};

pub use self::{
    columns::Columns,
    folder::{FILES, Folder, schemas},
    languages::LANGUAGES,
    mandates::{Login, Mandates, Official},
    policy::{Builtin, CheckSpec, FieldSpec, Policy, Severity, StepSpec, System},
    problem::{Level, Problem},
    rule::{Evaluator, Scope, placeholders},
    service::{Briefing, BriefingPart, Deadlines, Hint, Service},
    sources::Sources,
    states::{KindSpec, Move, States, Words},
    tables::{Dated, Figure, Tables},
};

govexe_core::messages!();

/// The rules that are hashed, versioned and locked for each project.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Configuration {
    pub format: Version<Self>,
    pub service: Service,
    pub states: States,
    pub policy: Policy,
    pub documents: Documents,
    /// The whole chart, with its standard part. Version 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accounts: Option<Chart>,
    /// Left out when empty, as it is in version 1.
    #[serde(default, skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns,
    /// The languages that the jurisdiction adds. Left out when empty, as it is in version 1.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub languages: Translations,
}

impl Format for Configuration {
    const NAME: &'static str = "configuration";
}

impl Configuration {
    /// The locale of a reader of the service's language. [`Locale::to`] gives any other reader's.
    pub fn locale(&self) -> Locale {
        Locale::new(self.service.language, self.languages.clone())
    }

    pub fn chart(&self) -> &Chart {
        self.accounts.as_ref().unwrap_or(Chart::standard())
    }

    /// The posting rule of a kind of step on the edges into a stage.
    pub fn posting(&self, kind: &Kind, to: Stage) -> Option<Posting> {
        self.chart().posting(&self.policy.step(kind, to)?.effect)
    }

    /// The policy of a kind of step, and the fields of its facts. A correction also gets an
    /// optional field for each fact that can be corrected.
    pub fn step(&self, kind: &Kind, to: Stage) -> Option<(StepSpec, Vec<FieldSpec>)> {
        let mut step = StepSpec { into: Default::default(), ..self.policy.step(kind, to)?.clone() };
        let own = self.policy.fields.iter().filter(|field| step.has_fact(field.name.as_str()));
        let mut fields = Vec::from_iter(own.cloned());
        if self.posting(kind, to)?.is(Mark::Correction) && !step.cancels {
            for field in self.policy.corrected_fields(&step, &self.locale()) {
                if !step.has_fact(field.name.as_str()) {
                    step.optional.insert(field.name.clone(), Vec::new());
                    fields.push(field);
                }
            }
        }
        Some((step, fields))
    }

    pub fn rulebook(&self, version: u32) -> serde_json::Result<Rulebook> {
        Ok(Rulebook { version, configuration: Digest::of_json(self)?, edges: self.states.edges() })
    }
}

/// The balances that lists show, each once and as the newest of these configurations has it.
pub fn shown_balances(versions: &[&Configuration]) -> Vec<Balance> {
    let mut shown = Vec::<Balance>::new();
    for balance in versions.iter().rev().flat_map(|it| &it.chart().balances) {
        if !balance.hidden && shown.iter().all(|it| it.name != balance.name) {
            shown.push(balance.clone());
        }
    }
    shown
}
