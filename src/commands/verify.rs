//! `govexe verify`: checks a history, on the chain or in a pack, without trusting its source.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use govexe_audit::Report;
use govexe_core::{Digest, ProjectId, TxHash};

use crate::{
    history::{Origin, project_id},
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    /// One project. Without it, every project in the book.
    #[arg(value_parser = project_id)]
    project: Option<ProjectId>,
    /// The project, or the governance, that this transaction is part of.
    #[arg(long, value_name = "HASH", conflicts_with = "project")]
    tx: Option<TxHash>,
    /// A pack from `govexe export pack`. It needs no network.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["project", "tx", "store"])]
    pack: Option<PathBuf>,
    /// Say which steps had this document as evidence. It does not leave this machine.
    #[arg(long, value_name = "DOCUMENT")]
    file: Option<PathBuf>,
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    format: Format,
}

pub async fn run(args: Args) -> anyhow::Result<Verdict> {
    let document = args.file.as_deref().map(hash_of).transpose()?;
    let mut report = match &args.pack {
        Some(path) => args.origin.verify_pack(path).await?.1,
        None => {
            let live = args.origin.open().await?;
            document.map(|_| live.evidence()).transpose()?;
            live.verify(&match args.tx {
                Some(tx) => live.history_around(tx).await?,
                None => live.history(args.project).await?,
            })?
        }
    };
    if let Some(document) = document {
        report.look_for(document);
    }
    args.format.print(&report, Report::to_string)?;
    Ok(Verdict::fine_if(report.is_sound()))
}

fn hash_of(path: &Path) -> anyhow::Result<Digest> {
    Ok(Digest::of(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}
