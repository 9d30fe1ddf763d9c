//! `govexe mcp`

use crate::{data::DataFolder, output::Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// Answer as to this official, with the names and reasons that their role may see. Without it,
    /// answers hold no personal data.
    #[arg(long = "as", value_name = "OFFICIAL")]
    official: Option<String>,
    #[command(flatten)]
    data: DataFolder,
}

pub async fn run(Args { official, data }: Args) -> anyhow::Result<Verdict> {
    govexe_api::mcp::serve(data.home(), official).await?;
    Ok(Verdict::Fine)
}
