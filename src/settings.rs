//! Settings that are given on the command line.

use anyhow::Context;
use toml::Value;

/// The TOML for each `--set KEY=VALUE`. Text needs no quotation marks here, unlike in a file.
pub fn assignments(settings: &[String]) -> anyhow::Result<String> {
    let line = |setting: &String| {
        let (key, value) = setting.split_once('=').context("--set takes KEY=VALUE")?;
        Ok(format!("{key} = {}\n", value.parse().unwrap_or_else(|_| Value::from(value))))
    };
    settings.iter().map(line).collect()
}
