//! `govexe bench`

use std::time::Duration;

use crate::{
    COMPONENT,
    output::{Format, Verdict},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum What {
    /// Durable steps a second: sessions of 20 steps, each result on disk before the next step.
    Steps {
        /// An empty Postgres database. By default, a private one.
        #[arg(long, value_name = "URL")]
        database: Option<String>,
        /// How long each of the two measurements lasts.
        #[arg(long, default_value_t = 8)]
        seconds: u64,
    },
}

pub async fn run(
    Args { what: What::Steps { database, seconds }, format }: Args,
) -> anyhow::Result<Verdict> {
    let rates =
        govexe_daemon::bench::steps(database.as_deref(), COMPONENT, Duration::from_secs(seconds))
            .await?;
    format.print(&rates, |it| {
        format!("{} steps a second one at a time, {} with 64 at once", it.serial, it.parallel)
    })?;
    Ok(Verdict::Fine)
}
