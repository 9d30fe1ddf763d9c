//! The subcommands.

mod source;

use crate::output::Verdict;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Try a government system's data, with no daemon running.
    Source(source::Args),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<Verdict> {
        match self {
            Self::Source(args) => source::run(args).await,
        }
    }
}
