//! Which sources to try: one described by flags, or those of a settings file.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, bail, ensure};
use govexe_daemon::adapters::{self, AdapterSettings, Adapters};
use govexe_sources::Context;
use jiff::tz::TimeZone;
use serde::Deserialize;
use toml::Value;

use crate::settings::assignments;

#[derive(clap::Args)]
pub struct Choice {
    /// contrat-ar, compr-ar, ocds, accounting or registry.
    #[arg(long = "type", global = true, value_name = "TYPE")]
    system: Option<String>,
    /// A file, a folder or an address.
    #[arg(long, global = true)]
    source: Option<String>,
    /// Any other key of the source's settings, such as table.decimal=, or currency=USD.
    #[arg(long, global = true, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Instead of those flags, the enabled [adapters.NAME] tables of this file.
    #[arg(long, global = true, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Only this table of the file, even if it is switched off.
    #[arg(long, global = true)]
    name: Option<String>,
}

type Tables = BTreeMap<String, AdapterSettings>;

#[derive(Deserialize)]
struct SettingsFile {
    #[serde(default)]
    adapters: Tables,
}

impl Choice {
    pub fn adapters(&self, downloads: &Path) -> anyhow::Result<Adapters> {
        let (tables, base) = match (&self.system, &self.settings) {
            (Some(system), None) if self.name.is_none() => (self.of_flags(system)?, None),
            (None, Some(file)) if self.source.is_none() && self.set.is_empty() => {
                (self.of_file(file).with_context(|| file.display().to_string())?, file.parent())
            }
            _ => bail!("give --type with --source and --set, or else --settings with --name."),
        };
        let base = base.map(Path::to_owned).unwrap_or_default();
        let context = Context { base, cache: downloads.to_owned(), time_zone: TimeZone::system() };
        adapters::build(&tables, &context)
    }

    fn of_flags(&self, system: &str) -> anyhow::Result<Tables> {
        let mut lines = format!("type = {}\n", Value::from(system));
        if let Some(source) = &self.source {
            lines += &format!("source = {}\n", Value::from(source.as_str()));
        }
        lines += &assignments(&self.set)?;
        let settings =
            toml::from_str(&lines).map_err(|error| anyhow::anyhow!("{}", error.message()))?;
        Ok([(system.to_owned(), settings)].into())
    }

    fn of_file(&self, file: &Path) -> anyhow::Result<Tables> {
        let mut tables = toml::from_str::<SettingsFile>(&fs::read_to_string(file)?)?.adapters;
        if let Some(name) = &self.name {
            let named =
                tables.remove(name).with_context(|| format!("there is no [adapters.{name}]"))?;
            tables = [(name.clone(), AdapterSettings { enabled: true, ..named })].into();
        }
        ensure!(tables.values().any(|it| it.enabled), "there is no enabled [adapters.NAME] table");
        Ok(tables)
    }
}
