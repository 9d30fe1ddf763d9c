//! `govexe.toml`: how one daemon is run. What a jurisdiction decides is in its configuration.

use std::{
    collections::BTreeMap,
    fs,
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU16,
    path::Path,
    time::Duration,
};

use anyhow::{Context, anyhow};
use figment::{
    Figment,
    providers::{Env, Serialized},
};
use govexe_indexer::Index;
use govexe_ledger::Network;
use govexe_process::secret::SecretFile;
use serde::Deserialize;

use crate::adapters::AdapterSettings;

/// It has two underscores because Kubernetes sets variables such as `GOVEXE_PORT` for a service.
const OVERRIDES: &str = "GOVEXE__";
const LONGEST_LAG_SECONDS: u16 = 120;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Where the operator's commands, terminal chat and `govexe sign` reach the daemon.
    pub listen: SocketAddr,
    /// A token for commands that cannot read the one in `daemon.json`.
    pub admin_token_file: Option<SecretFile>,
    /// Whether the operator's token may speak and read as any official. By default it may only on
    /// the devnet.
    pub terminal_chat: Option<bool>,
    /// A file with a Postgres URL. Without one, the daemon runs a server of its own.
    pub database_url_file: Option<SecretFile>,
    /// How long a replica may be silent before the others take its work.
    pub takeover_seconds: NonZeroU16,
    /// How many of the projects' finished journals the database keeps, besides the store.
    pub recent_journals: u32,
    pub store: govexe_store::Settings,
    pub chain: govexe_drafts::Settings,
    pub adapters: BTreeMap<String, AdapterSettings>,
    pub gate: GateSettings,
    pub chat: govexe_messaging::Settings,
    pub limits: govexe_runtime::Limits,
    pub reader: govexe_documents::intake::Settings,
    pub models: govexe_llm::Settings,
    pub audit: AuditSettings,
    pub web: govexe_web::Settings,
    pub telemetry: govexe_process::telemetry::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            admin_token_file: None,
            terminal_chat: None,
            database_url_file: None,
            takeover_seconds: NonZeroU16::MIN.saturating_add(9),
            recent_journals: 40,
            store: Default::default(),
            chain: Default::default(),
            adapters: Default::default(),
            gate: Default::default(),
            chat: Default::default(),
            limits: Default::default(),
            reader: Default::default(),
            models: Default::default(),
            audit: Default::default(),
            web: Default::default(),
            telemetry: Default::default(),
        }
    }
}

impl Settings {
    /// Reads the file, and applies the environment's overrides: `GOVEXE__CHAIN__NODE` sets `node`
    /// in `[chain]`.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let file = path.display();
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {file}"))?;
        // The parser's own message would quote the line, in which someone may have put a secret.
        let table: toml::Table = toml::from_str(&text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            anyhow!("{file}, line {line}: {}", error.message())
        })?;
        let overrides = Env::prefixed(OVERRIDES).split("__");
        Figment::from(Serialized::defaults(table)).merge(&overrides).extract().map_err(|error| {
            let key = error.path.join(".");
            let is_at_fault = |name: &str| format!("{name}.").starts_with(&format!("{key}."));
            match overrides.iter().find(|(name, _)| is_at_fault(name.as_str())) {
                Some((name, _)) => {
                    let variable = name.as_str().replace('.', "__").to_uppercase();
                    anyhow!("{OVERRIDES}{variable}: {}", error.kind)
                }
                None => anyhow!("{file}, at `{key}`: {}", error.kind),
            }
        })
    }

    /// Whether the daemon runs a devnet of its own, instead of using a node.
    pub fn embeds_devnet(&self) -> bool {
        self.chain.network == Network::Devnet && self.chain.node.is_none()
    }

    pub fn has_terminal_chat(&self) -> bool {
        self.terminal_chat.unwrap_or(self.chain.network == Network::Devnet)
    }
}

/// The `[gate]` table, which says how far behind the chain a trusted index may be.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {
    /// The gate trusts an index that was synced with the node less than this long ago.
    #[serde(deserialize_with = "govexe_runtime::gate::at_most::<LONGEST_LAG_SECONDS, _>")]
    index_lag_seconds: u16,
}

impl Default for GateSettings {
    fn default() -> Self {
        Self { index_lag_seconds: LONGEST_LAG_SECONDS }
    }
}

impl GateSettings {
    pub fn trusts(&self, index: &Index) -> bool {
        index.lag().is_some_and(|lag| lag < Duration::from_secs(self.index_lag_seconds.into()))
    }
}

/// The `[audit]` table.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AuditSettings {
    /// Where anyone may ask the read-only queries, with no token and no personal data.
    pub listen: Option<SocketAddr>,
    /// The time from start-up until the first reconciliation.
    pub first_after_minutes: u16,
    pub every_hours: NonZeroU16,
}

impl Default for AuditSettings {
    fn default() -> Self {
        Self {
            listen: None,
            first_after_minutes: 30,
            every_hours: const { NonZeroU16::new(24).unwrap() },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_chat_is_off_on_a_public_network_unless_it_is_asked_for() {
        let is_on = |text: &str| toml::from_str::<Settings>(text).unwrap().has_terminal_chat();
        assert!(is_on("chain.network = 'devnet'"));
        for network in ["preview", "preprod", "mainnet"] {
            assert!(!is_on(&format!("chain.network = '{network}'")));
            assert!(is_on(&format!("terminal_chat = true\nchain.network = '{network}'")));
        }
    }
}
