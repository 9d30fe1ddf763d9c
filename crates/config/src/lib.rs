//! What a jurisdiction writes: its rules, and how they are read, checked and evaluated.
//!
//! This crate does no I/O, so that the agent component evaluates the same rules that
//! `govexe config check` reads.

mod day;
mod folder;
mod graph;
mod lint;
pub mod mandates;
mod policy;
mod rule;
mod service;
pub mod sheets;
mod states;
mod tables;
#[cfg(test)]
mod tests;

use govexe_core::{Digest, rules::Rulebook};
use govexe_reading::Documents;
use serde::{Deserialize, Serialize};

pub use self::{
    folder::{FILES, Folder, Level, Problem, Sources, schemas},
    mandates::{Login, Mandates, Official},
    policy::{Builtin, CheckSpec, FieldSpec, Policy, Severity, StepSpec, System},
    rule::{Evaluator, Scope},
    service::{Deadlines, Hint, Service},
    states::{KindSpec, Move, States, Words},
    tables::{Dated, Figure, Tables},
};

/// The rules that are hashed, versioned and locked for each project.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "format", rename = "govexe.configuration/1")]
pub struct Configuration {
    pub service: Service,
    pub states: States,
    pub policy: Policy,
    pub documents: Documents,
}

impl Configuration {
    pub fn rulebook(&self, version: u32) -> serde_json::Result<Rulebook> {
        Ok(Rulebook { version, configuration: Digest::of_json(self)?, edges: self.states.edges() })
    }
}
