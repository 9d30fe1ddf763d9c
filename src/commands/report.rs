//! `govexe report`: one page on all the projects: their money, what needs attention, and charts.

use govexe_audit::Audience;
use govexe_core::Language;
use govexe_report::{Operations, page};

use super::export::Output;
use crate::output::Verdict;

#[derive(clap::Args)]
pub struct Args {
    /// `es`, `en` or a language of the jurisdiction. By default, the jurisdiction's language.
    #[arg(long)]
    lang: Option<Language>,
    #[command(flatten)]
    output: Output,
}

pub async fn run(Args { lang, output }: Args) -> anyhow::Result<Verdict> {
    let live = output.origin.open().await?;
    let mut known = None;
    if let Some(access) = &live.access {
        let pool = access.database().await?;
        known = Some(Operations {
            refused: govexe_drafts::counts::withdrawn(pool, "refused").await?,
            expired: govexe_drafts::counts::withdrawn(pool, "expired").await?,
            handed_off: govexe_sessions::lookup::halted(pool).await?,
        });
    }
    let written = output.write(&live, None, Audience::Public, |out, portfolio| {
        let language = portfolio.configuration.locale().choose(lang)?.language();
        Ok(out.write_all(page(portfolio, known.as_ref(), language)?.as_bytes())?)
    });
    let verdict = written.await;
    if let Some(access) = live.access {
        access.close().await;
    }
    verdict
}
