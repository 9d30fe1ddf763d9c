//! A component's table in the settings: which one it is, where it may go and what it may use.

use std::{collections::BTreeMap, path::PathBuf};

use govexe_core::Digest;
use govexe_sources::{HttpSettings, Kind, Location};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub source: PathBuf,
    /// The SHA-256 of the component's file. A file with another hash is not run.
    pub sha256: Digest,
    /// Options that are passed to the component unchanged.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    #[serde(default)]
    pub servers: Vec<ServerSettings>,
    #[serde(default)]
    pub known: Known,
    #[serde(default)]
    pub limits: Limits,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ServerSettings {
    /// The component may fetch this and what is under it.
    pub address: Location,
    #[serde(default)]
    pub http: HttpSettings,
}

/// For each kind of query, something that the system is known to have. The adapter is tested with
/// these.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    tender: Option<String>,
    search: Option<String>,
    payments: Option<String>,
    document: Option<String>,
}

/// The resources that a component may use to answer one query.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Wasmtime's fuel, of which an instruction uses about one unit.
    pub fuel: u64,
    pub memory_megabytes: u16,
    pub seconds: u16,
    pub requests: u16,
    pub answer_megabytes: u16,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 5_000_000_000,
            memory_megabytes: 128,
            seconds: 60,
            requests: 100,
            answer_megabytes: 32,
        }
    }
}

impl Known {
    pub(crate) fn of(&self, kind: Kind) -> Option<&str> {
        match kind {
            Kind::Tender => self.tender.as_deref(),
            Kind::Search => self.search.as_deref(),
            Kind::Payments => self.payments.as_deref(),
            Kind::Document => self.document.as_deref(),
        }
    }
}
