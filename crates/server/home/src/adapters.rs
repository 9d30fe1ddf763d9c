//! The `[adapters.NAME]` tables of the settings, and the adapters that they switch on.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Context as _;
use govexe_sources::{Adapter, Context, SourceError};
use serde::Deserialize;

pub type Adapters = BTreeMap<String, Arc<dyn Adapter>>;

#[derive(Debug, Clone, Deserialize)]
pub struct AdapterSettings {
    #[serde(default = "on")]
    pub enabled: bool,
    #[serde(flatten)]
    pub system: System,
}

fn on() -> bool {
    true
}

/// Each kind refuses the keys that it does not know.
#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum System {
    ContratAr(Box<govexe_systems::contrat_ar::Settings>),
    ComprAr(govexe_systems::compr_ar::Settings),
    Ocds(govexe_systems::ocds::Settings),
    Accounting(govexe_systems::accounting::Settings),
    Registry(govexe_systems::registry::Settings),
    Mcp(govexe_systems::mcp::Settings),
    Component(govexe_component::Settings),
}

impl System {
    /// Checks the settings. The source itself is first read when it is first asked.
    pub fn adapter(&self, context: &Context) -> Result<Arc<dyn Adapter>, SourceError> {
        Ok(match self {
            Self::ContratAr(settings) => {
                Arc::new(govexe_systems::contrat_ar::adapter(settings, context)?)
            }
            Self::ComprAr(settings) => {
                Arc::new(govexe_systems::compr_ar::adapter(settings, context)?)
            }
            Self::Ocds(settings) => Arc::new(govexe_systems::ocds::adapter(settings, context)),
            Self::Accounting(settings) => {
                Arc::new(govexe_systems::accounting::adapter(settings, context)?)
            }
            Self::Registry(settings) => {
                Arc::new(govexe_systems::registry::adapter(settings, context)?)
            }
            Self::Mcp(settings) => Arc::new(govexe_systems::mcp::adapter(settings, context)?),
            Self::Component(settings) => Arc::new(govexe_component::adapter(settings, context)?),
        })
    }
}

/// The enabled adapters, by name.
pub fn build(
    settings: &BTreeMap<String, AdapterSettings>,
    context: &Context,
) -> anyhow::Result<Adapters> {
    let enabled = settings.iter().filter(|(_, settings)| settings.enabled);
    enabled
        .map(|(name, settings)| {
            let adapter = settings.system.adapter(context);
            Ok((name.clone(), adapter.with_context(|| format!("[adapters.{name}]"))?))
        })
        .collect()
}
