//! The eleven red flags of Open Contracting's Cardinal, over compiled OCDS releases.
//!
//! Some flags follow from one process alone (`process`). The others are outliers among all the
//! processes of a file (`outliers`). This crate knows no country, and nothing of the chain.

mod indicator;
mod lines;
mod outliers;
mod process;
mod release;
mod report;
mod settings;
mod tally;

use std::io::{self, Read};

use rayon::prelude::*;

pub use self::{
    indicator::{Group, Indicator},
    report::{BadLine, Report},
    settings::Settings,
};
use self::{lines::Batches, tally::Tally};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0} is over {max} MB. Each line must hold one release.", max = lines::MAX_LINE >> 20)]
    LineTooLong(u64),
    #[error(
        "no line holds a release ({0}). The file must have one compiled release on each line, \
         as `ocdskit compile` writes them."
    )]
    NoRelease(BadLine),
    #[error("it is empty.")]
    Empty,
}

/// Reads JSON Lines on every core. Memory grows with the findings, and not with the text.
pub fn survey(text: impl Read + Send, settings: &Settings) -> Result<Report, Error> {
    let tally = Batches::new(text)
        .par_bridge()
        .try_fold(Tally::default, |mut tally, batch| {
            batch?.lines().for_each(|(number, line)| tally.read(number, line, settings));
            Ok::<_, Error>(tally)
        })
        .try_reduce(Tally::default, |one, other| Ok(one.merge(other)))?;
    let report = outliers::conclude(tally, settings);
    match report.bad_lines.first() {
        _ if report.counts.read > 0 => Ok(report),
        Some(first) => Err(Error::NoRelease(first.clone())),
        None => Err(Error::Empty),
    }
}
