//! `cargo xtask`: chores for people who change the validators.

mod aiken;
mod mutants;

use std::{fs, path::Path, process::Command};

use aiken::Aiken;
use anyhow::{Context, ensure};
use clap::Parser;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// Each committed blueprint, and its level of tracing.
const BLUEPRINTS: [(&str, &str); 2] =
    [("plutus.json", "silent"), ("plutus.traced.json", "verbose")];

#[derive(Parser)]
enum Task {
    /// Compile the validators into the committed blueprints.
    Build,
    /// Check the validators' format, run their own tests, and compare the blueprints with the source.
    Check,
    /// Remove each check from the validators in turn, and see a test fail each time.
    Mutants {
        /// Only those whose description contains this.
        filter: Option<String>,
    },
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let (aiken, onchain) = (Aiken::find_or_install()?, Path::new(ROOT).join("onchain"));
    match task {
        Task::Build => BLUEPRINTS
            .iter()
            .try_for_each(|(name, traces)| aiken.build(&onchain, traces, &onchain.join(name))),
        Task::Check => check(&aiken, &onchain),
        Task::Mutants { filter } => mutants::run(&aiken, &onchain, &filter.unwrap_or_default()),
    }
}

fn check(aiken: &Aiken, onchain: &Path) -> anyhow::Result<()> {
    aiken.run(onchain, &["fmt", "--check"])?;
    aiken.run(onchain, &["check", "--deny"])?;
    let fresh = tempfile::NamedTempFile::new()?;
    for (name, traces) in BLUEPRINTS {
        aiken.build(onchain, traces, fresh.path())?;
        ensure!(
            validators(fresh.path())? == validators(&onchain.join(name))?,
            "onchain/{name} is not what the source compiles to. Run `cargo xtask build`."
        );
    }
    println!("The validators pass their tests, and both blueprints match the source.");
    Ok(())
}

/// Without the preamble, which names the commit that the compiler was built from.
fn validators(blueprint: &Path) -> anyhow::Result<serde_json::Value> {
    Ok(serde_json::from_slice::<serde_json::Value>(&fs::read(blueprint)?)?["validators"].take())
}

fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(ROOT);
    cargo
}

/// What a command prints. If it fails, the error holds all that it said.
fn output_of(command: &mut Command) -> anyhow::Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(stdout.into_owned())
}
