//! `govexe verify`: checks a history, on the chain or in a pack, without trusting its source.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use govexe_audit::Report;
use govexe_core::{Digest, ProjectId, TxHash};
use govexe_report::Verification;
use serde::Serialize;

use super::export::NewFile;
use crate::{
    history::{Origin, project_id},
    output::{self, Format, Verdict},
};

/// How many packs are checked before their reports are printed and forgotten.
const PACKS_AT_ONCE: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// One project. Without it, every project in the book.
    #[arg(value_parser = project_id)]
    project: Option<ProjectId>,
    /// The project, or the governance, that this transaction is part of.
    #[arg(long, value_name = "HASH", conflicts_with = "project")]
    tx: Option<TxHash>,
    /// One or more packs from `govexe export pack`. They need no network.
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["project", "tx", "store"])]
    pack: Vec<PathBuf>,
    /// Say which steps had this document as evidence. It does not leave this machine.
    #[arg(long, value_name = "DOCUMENT")]
    file: Option<PathBuf>,
    /// Check only what is new since this file was written, and bring it up to date. The first run makes it.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["project", "tx", "pack", "file"])]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Named<'a> {
    pack: &'a Path,
    #[serde(flatten)]
    report: Report,
}

pub async fn run(args: Args) -> anyhow::Result<Verdict> {
    let document = args.file.as_deref().map(hash_of).transpose()?;
    let report = match &args.pack[..] {
        [_, _, ..] => return several_packs(args, document).await,
        [path] => {
            let mut report = args.origin.for_packs().await?.verify(path).await?.1;
            document.into_iter().for_each(|document| report.look_for(document));
            args.format.print(&report, Report::to_string)?;
            report
        }
        [] => from_the_chain(&args, document).await?,
    };
    ensure!(!report.needs_newer_release(), "some steps cannot be checked: install a newer release");
    Ok(Verdict::fine_if(report.is_sound()))
}

async fn from_the_chain(args: &Args, document: Option<Digest>) -> anyhow::Result<Report> {
    let live = args.origin.open().await?;
    document.map(|_| live.evidence()).transpose()?;
    let next = args.checkpoint.as_deref().map(NewFile::at).transpose()?;
    let history = match (args.tx, &args.checkpoint) {
        (Some(tx), _) => live.history_around(tx).await?.into(),
        (None, Some(checkpoint)) => live.stream_after(checkpoint).await?,
        (None, None) => live.stream(args.project.clone()).await?,
    };
    let found = Verification::of(history, live.objects(), document, args.format.json).await?;
    output::stream(|out| found.print(out))?;
    match (next, &found.checkpoint) {
        (Some(file), Some(checkpoint)) => file.write(|out| Ok(checkpoint.write(out)?))?,
        (Some(_), None) => eprintln!("No new checkpoint was kept, because of what is wrong."),
        (None, _) => {}
    }
    Ok(found.report)
}

async fn several_packs(args: Args, document: Option<Digest>) -> anyhow::Result<Verdict> {
    let outside = args.origin.for_packs().await?;
    let describe = |pack: &Path, mut report: Report| {
        document.into_iter().for_each(|document| report.look_for(document));
        let (is_sound, named) = (report.is_sound(), Named { pack, report });
        let text =
            args.format.render(&named, |it| format!("{}:\n{}\n", pack.display(), it.report))?;
        Ok((is_sound, text))
    };
    let (count, mut sound) = (args.pack.len(), 0);
    for packs in args.pack.chunks(PACKS_AT_ONCE) {
        for outcome in outside.verify_each(packs, describe).await {
            let (is_sound, text) = outcome?;
            sound += usize::from(is_sound);
            output::line(&text)?;
        }
    }
    eprintln!("{sound} of {count} packs are sound.");
    Ok(Verdict::fine_if(sound == count))
}

fn hash_of(path: &Path) -> anyhow::Result<Digest> {
    Ok(Digest::of(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}
