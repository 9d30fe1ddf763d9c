//! `govexe submit`: sends a change that the committee has signed.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use govexe_cardano::{SigningFile, Witness};
use govexe_daemon::{Client, api::admin::Enactment};
use serde_json::json;

use crate::{
    data::DataFolder,
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    /// The file that `registry`, `config publish` or `wallet rotate` wrote.
    change: PathBuf,
    /// The members' signatures, from `govexe sign` or from cardano-cli.
    #[arg(required = true)]
    witnesses: Vec<PathBuf>,
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    format: Format,
}

pub async fn run(Args { change, witnesses: files, data, format }: Args) -> anyhow::Result<Verdict> {
    let SigningFile { transaction, documents, .. } = SigningFile::load(&change)?;
    ensure!(
        documents.is_none(),
        "{} is a project's step, which the agent submits",
        change.display()
    );
    let (tx, mut witnesses) = (transaction.id(), Vec::new());
    for file in files {
        let read = || anyhow::Ok(Witness::parse(&std::fs::read_to_string(&file)?, tx)?);
        witnesses.extend(read().with_context(|| file.display().to_string())?);
    }
    let client = Client::of(&data.home())?;
    client.post::<()>("/government/enactments", &Enactment { tx, witnesses }).await?;
    format
        .print(&json!({ "tx": tx }), |_| format!("The change is on chain, in transaction {tx}."))?;
    Ok(Verdict::Fine)
}
