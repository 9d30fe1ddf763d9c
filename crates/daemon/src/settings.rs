//! `govexe.toml`: how one daemon is run. What a jurisdiction decides is in its configuration.

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
};

use serde::Deserialize;

use crate::adapters::AdapterSettings;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Where the operator's commands, terminal chat and `govexe sign` reach the daemon.
    pub listen: SocketAddr,
    /// A file with a Postgres URL. Without one, the daemon runs a server of its own.
    pub database_url_file: Option<PathBuf>,
    pub chain: govexe_desk::Settings,
    pub adapters: BTreeMap<String, AdapterSettings>,
    pub limits: govexe_harness::Limits,
    pub reader: govexe_intake::Settings,
    pub models: govexe_llm::Settings,
    pub audit: crate::AuditSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            database_url_file: None,
            chain: Default::default(),
            adapters: Default::default(),
            limits: Default::default(),
            reader: Default::default(),
            models: Default::default(),
            audit: Default::default(),
        }
    }
}
