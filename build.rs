//! Builds the agent as a WASM component, for the binary to embed.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
const SOURCES: [&str; 6] =
    ["agent", "crates/config", "crates/core", "crates/reading", "crates/tools", "Cargo.lock"];

fn main() -> anyhow::Result<()> {
    SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let out = PathBuf::from(env::var("OUT_DIR")?);
    add_target()?;
    // Beside the profiles' folders, so that they all share one build of the component.
    let folder = out.ancestors().nth(4).unwrap_or(&out).join("agent");
    let module = fs::read(compile(&folder)?)?;
    let component =
        wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()?;
    Ok(fs::write(out.join("agent.wasm"), component)?)
}

/// `cargo install` reads no toolchain file, so nothing else would add it.
fn add_target() -> anyhow::Result<()> {
    let libraries = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    if !Path::new(String::from_utf8(libraries.stdout)?.trim()).exists() {
        let added = Command::new("rustup").args(["target", "add", TARGET]).status();
        ensure!(added.is_ok_and(|it| it.success()), "run `rustup target add {TARGET}` first");
    }
    Ok(())
}

fn compile(folder: &Path) -> anyhow::Result<PathBuf> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home =
        cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo"))).context("no home folder")?;
    // The component's hash is approved on chain, so it must not depend on who builds it.
    let flags = format!("--remap-path-prefix={}=cargo", cargo_home.display());
    let status = Command::new(env::var("CARGO")?)
        .args(["rustc", "--locked", "--package", "govexe-agent", "--crate-type", "cdylib"])
        .args(["--profile", "component", "--target", TARGET, "--target-dir"])
        .arg(folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the agent does not build");
    Ok(folder.join(TARGET).join("component/govexe_agent.wasm"))
}
