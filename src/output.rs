//! How a command reports: as text or as one line of JSON, and with which exit code.

use std::io::{self, ErrorKind, Write};

use comfy_table::{Table, presets::NOTHING};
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
        line(self.render(report, as_text)?.trim_end())?;
        Ok(())
    }

    pub fn render<T: Serialize>(
        self,
        report: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> serde_json::Result<String> {
        if self.json { serde_json::to_string(report) } else { Ok(as_text(report)) }
    }
}

/// Writes to standard output, and says whether anyone still reads it. A reader that has had enough,
/// as `head` does, is no failure, and the exit code stays the command's own.
pub fn line(text: &str) -> io::Result<bool> {
    stream(|out| writeln!(out, "{text}"))
}

/// Like [`line`], for what is too long to be held.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<bool> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    Table::new().load_style(NOTHING).set_header(header).add_rows(rows).trim_fmt()
}
