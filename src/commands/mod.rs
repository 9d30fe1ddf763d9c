//! The subcommands.

use crate::output::Verdict;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self) -> anyhow::Result<Verdict> {
        match self {}
    }
}
