//! What a replay found.

use std::{collections::BTreeSet, fmt};

use govexe_audit::{Finding, Report, Step, section};
use govexe_core::{SessionId, TxHash};
use govexe_ledger::provider::ProviderError;
use govexe_runtime::RuntimeError;
use serde::Serialize;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Replay {
    /// How many steps the history has.
    pub steps: usize,
    /// How many of them the agent made again.
    pub replayed: usize,
    pub transitions: BTreeSet<TxHash>,
    /// The sessions that were run to their last entry, whether or not they led to a step.
    pub sessions: BTreeSet<SessionId>,
    /// The database's sessions whose last entry nothing on chain pins yet.
    pub unanchored: BTreeSet<SessionId>,
    /// What verifying found wrong or unattested. Such a step is not replayed.
    pub unverified: Vec<Finding>,
    /// The first difference in each session.
    pub differences: Vec<Finding>,
    /// What cannot be replayed, because the committee had a payload of it erased.
    pub erased: Vec<Finding>,
    pub skipped: Vec<Finding>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
    #[error("{0}")]
    Unreadable(String),
    #[error(transparent)]
    Evidence(#[from] std::io::Error),
    #[error(transparent)]
    Provider(#[from] ProviderError),
}

/// Why one session or step was not reproduced.
#[derive(Debug, Clone)]
pub(crate) enum Stop {
    Differs(String),
    /// Something that it needs is withheld, or may not be run.
    Skipped(String),
    Erased(String),
    Unreadable(String),
}

impl Stop {
    pub fn differs(how: impl ToString) -> Self {
        Self::Differs(how.to_string())
    }

    pub fn unreadable(why: impl ToString) -> Self {
        Self::Unreadable(why.to_string())
    }
}

/// Stops a replay with a difference unless the condition holds.
macro_rules! require {
    ($condition:expr, $($how:tt)+) => {
        if !$condition {
            return Err($crate::outcome::Stop::Differs(format!($($how)+)));
        }
    };
}

pub(crate) use require;

impl Replay {
    pub fn is_sound(&self) -> bool {
        self.unverified.is_empty() && self.differences.is_empty()
    }

    pub(crate) fn absorb(&mut self, part: Self) {
        self.steps += part.steps;
        self.replayed += part.replayed;
        self.transitions.extend(part.transitions);
        self.sessions.extend(part.sessions);
        self.differences.extend(part.differences);
        self.erased.extend(part.erased);
        self.skipped.extend(part.skipped);
    }

    pub(crate) fn note_unverified(&mut self, report: &Report) {
        self.unverified = report.findings().cloned().collect();
    }

    pub(crate) fn note_step(
        &mut self,
        step: &Step,
        outcome: Result<(), Stop>,
    ) -> Result<(), ReplayError> {
        let place = format_args!("{} step {}", step.state.id, step.position);
        if self.holds(place, Some(step.tx), outcome)? {
            self.transitions.insert(step.tx);
            self.replayed += 1;
        }
        Ok(())
    }

    pub(crate) fn note_session(
        &mut self,
        session: &SessionId,
        outcome: Result<(), Stop>,
    ) -> Result<(), ReplayError> {
        if self.holds(format_args!("session {session}"), None, outcome)? {
            self.sessions.insert(session.clone());
        }
        Ok(())
    }

    /// Notes an outcome, and says whether it was good.
    pub(crate) fn holds(
        &mut self,
        place: impl ToString,
        tx: Option<TxHash>,
        outcome: Result<(), Stop>,
    ) -> Result<bool, ReplayError> {
        match outcome {
            Ok(()) => return Ok(true),
            Err(Stop::Differs(how)) => self.differences.push(Finding::new(place, tx, how)),
            Err(Stop::Skipped(why)) => self.skipped.push(Finding::new(place, tx, why)),
            Err(Stop::Erased(why)) => self.erased.push(Finding::new(place, tx, why)),
            Err(Stop::Unreadable(error)) => return Err(ReplayError::Unreadable(error)),
        }
        Ok(false)
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.is_sound() { "Replayed" } else { "NOT REPRODUCED" };
        let (replayed, steps, sessions) = (self.replayed, self.steps, self.sessions.len());
        writeln!(f, "{verdict}: {replayed} of {steps} steps, and {sessions} whole sessions.")?;
        if let count @ 1.. = self.unanchored.len() {
            writeln!(
                f,
                "Sessions not yet anchored to their end, and so the operator's word: {count}."
            )?;
        }
        section(f, "Not verified", &self.unverified)?;
        section(f, "Different", &self.differences)?;
        section(f, "Erased by order of the committee", &self.erased)?;
        section(f, "Skipped", &self.skipped)
    }
}
