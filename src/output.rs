//! How a command reports: as text or as one line of JSON, and with which exit code.

use std::io::Write;

use serde::Serialize;

/// What a command found. One that could not check returns an error instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Fine,
    Wrong,
}

impl Verdict {
    pub fn fine_if(holds: bool) -> Self {
        if holds { Self::Fine } else { Self::Wrong }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print one line of JSON.
    #[arg(long, global = true)]
    pub json: bool,
}

impl Format {
    pub fn print<T: Serialize>(
        self,
        report: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string(report)? } else { as_text(report) };
        Ok(writeln!(std::io::stdout(), "{}", text.trim_end())?)
    }
}
