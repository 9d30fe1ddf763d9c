//! `govexe replay`: runs the agent's sessions again, and shows the first step that differs.

use std::path::PathBuf;

use anyhow::bail;
use govexe_core::{ProjectId, SessionId};
use govexe_operations::replay::replay;
use govexe_replay::{Replay, Replayer};
use govexe_tools::spec;

use crate::{
    history::{Origin, project_id},
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    /// One project. Without it, every project and every session.
    #[arg(value_parser = project_id)]
    project: Option<ProjectId>,
    /// One agent session.
    #[arg(long, value_name = "ID")]
    session: Option<SessionId>,
    /// A pack from `govexe export pack`, other than a public one. It needs no network.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["project", "store"])]
    pack: Option<PathBuf>,
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    format: Format,
}

pub async fn run(args: Args) -> anyhow::Result<Verdict> {
    let replay = match &args.pack {
        Some(path) => {
            let (pack, report) = args.origin.for_packs().await?.verify(path).await?;
            Replayer::new(&pack, spec, Default::default(), args.session.clone())?
                .verified(&report)?
        }
        None => replay(&args.origin.open().await?, args.project, args.session.clone()).await?,
    };
    if replay.is_sound()
        && replay.erased.is_empty()
        && replay.transitions.is_empty()
        && replay.sessions.is_empty()
    {
        match (replay.skipped.first(), args.session) {
            (Some(first), _) => {
                bail!("nothing can be replayed ({first}). A public pack can only be verified")
            }
            (None, Some(session)) => bail!("there is no session {session} here"),
            (None, None) => {}
        }
    }
    args.format.print(&replay, Replay::to_string)?;
    Ok(Verdict::fine_if(replay.is_sound()))
}
