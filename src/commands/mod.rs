//! The subcommands.

mod eval;
mod evidence;
mod read_document;
mod source;

use crate::output::Verdict;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Try a government system's data, with no daemon running.
    Source(source::Args),
    /// Look into a document, with no daemon running.
    Evidence(evidence::Args),
    /// Score the reading of documents on a labelled folder.
    Eval(eval::Args),
    #[command(hide = true)]
    ReadDocument(read_document::Args),
}

impl Command {
    pub async fn run(self) -> anyhow::Result<Verdict> {
        match self {
            Self::Source(args) => source::run(args).await,
            Self::Evidence(args) => evidence::run(args).await,
            Self::Eval(args) => eval::run(args).await,
            Self::ReadDocument(args) => read_document::run(args).await,
        }
    }
}
