//! `govexe export`: a project's history in a form that can leave the operator's hands.

mod data;
mod file;

use std::path::PathBuf;

use govexe_audit::{Audience, Finding, pack};
use govexe_core::{ProjectId, text::printable};
use serde::Serialize;

pub(super) use self::{data::Output, file::NewFile};
use crate::{
    history::{Origin, project_id},
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// One zip from which a project can be verified and replayed offline.
    Pack(PackArgs),
    #[command(flatten)]
    Data(data::Data),
}

#[derive(clap::Args)]
struct PackArgs {
    #[arg(value_parser = project_id)]
    project: ProjectId,
    /// The zip to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave out documents, chat and personal data. It can be verified, but not replayed.
    #[arg(long)]
    public: bool,
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Exported {
    file: PathBuf,
    public: bool,
    steps: usize,
    /// What a reader of the pack will find wrong or unattested.
    findings: Vec<Finding>,
}

pub async fn run(Args { what }: Args) -> anyhow::Result<Verdict> {
    match what {
        What::Pack(args) => write_pack(args).await,
        What::Data(data) => data::run(data).await,
    }
}

async fn write_pack(args: PackArgs) -> anyhow::Result<Verdict> {
    let PackArgs { project, out, public, origin, format } = args;
    let live = origin.open().await?;
    let (store, history) = (live.evidence()?, live.history(project.clone()).await?);
    let audience = if public { Audience::Public } else { Audience::Auditor };

    let report = NewFile::at(&out)?
        .write(|file| Ok(pack::write(file, &history, &project, audience, store)?))?;

    let (steps, findings) = (report.steps().count(), report.findings().cloned().collect());
    let exported = Exported { file: out, public, steps, findings };
    format.print(&exported, describe)?;
    Ok(Verdict::fine_if(exported.findings.is_empty()))
}

fn describe(Exported { file, public, steps, findings }: &Exported) -> String {
    let audience = if *public {
        "It holds no documents or personal data, and anyone may see it."
    } else {
        "It holds documents, chat and personal data. For one that anyone may see, add --public."
    };
    let findings =
        findings.iter().map(|it| format!("\nA reader will find: {}", printable(&it.to_string())));
    format!(
        "Wrote {} with {steps} steps. {audience}{}",
        file.display(),
        String::from_iter(findings)
    )
}
