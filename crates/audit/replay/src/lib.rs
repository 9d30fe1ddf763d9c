//! Re-executes agent sessions, and compares them with what was anchored.
//!
//! It starts from a verified history, so the journals are those that the chain's hashes name, and
//! only components that the committee approved are ever run.

mod accounts;
mod anchored;
mod database;
mod exchange;
mod outcome;
mod release_1;
mod runner;
mod sealed;
mod sending;
mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

pub use database::{Listed, Listing, Rows};
use govexe_audit::{ObjectCache, Objects, Report, Stream};
use govexe_core::{ProjectId, SessionId};
use govexe_ledger::provider::Provider;
use govexe_runtime::{Limits, gate::Catalogue};
pub use outcome::{Replay, ReplayError};

use crate::{
    anchored::{Anchored, Anchors},
    runner::Runner,
    source::Source,
};

/// What replaying a line of projects gave, and its projects.
type Line = (Result<(Replay, Anchors), ReplayError>, Vec<ProjectId>);

pub struct Replayer<'a> {
    objects: &'a dyn Objects,
    runner: Runner,
    only: Option<SessionId>,
    listing: Listing,
}

impl<'a> Replayer<'a> {
    /// Every component runs under `limits`.
    pub fn new(
        objects: &'a dyn Objects,
        catalogue: Catalogue,
        limits: Limits,
        only: Option<SessionId>,
    ) -> Result<Self, ReplayError> {
        Ok(Self { objects, runner: Runner::new(catalogue, limits)?, only, listing: Listing::new() })
    }

    /// Replays what has been verified with these objects.
    pub fn verified(&self, report: &Report) -> Result<Replay, ReplayError> {
        let (mut replay, _) = Anchored::new(self, Source::new(self.objects, report)).replay()?;
        replay.note_unverified(report);
        Ok(replay)
    }

    /// Verifies a history and replays it, with the listed sessions, whose rows `read` gives. Each line
    /// of projects is replayed while its evidence is at hand, and is then forgotten.
    pub async fn history(
        mut self,
        history: Stream<'_, impl Provider>,
        listing: Listing,
        read: impl AsyncFn(&SessionId) -> io::Result<Rows>,
    ) -> Result<Replay, ReplayError> {
        self.listing = listing;
        let mut waiting = BTreeMap::<_, BTreeSet<_>>::new();
        for (session, listed) in &self.listing {
            waiting.entry(listed.project.clone()).or_default().insert(session);
        }
        let (cache, mut replay) = (ObjectCache::new(self.objects), Replay::default());
        let take = |line: &mut Report| {
            let outcome = Anchored::new(&self, Source::new(&cache.take(line), line)).replay();
            line.withheld.clear();
            (outcome, Vec::from_iter(line.projects.drain(..).map(|it| it.id)))
        };
        let then = async |governance: &Report, lines: Vec<Line>| {
            let (mut anchors, mut sessions) = (Anchors::default(), BTreeSet::new());
            for (outcome, projects) in lines {
                let (replayed, anchored) = outcome?;
                replay.absorb(replayed);
                anchors.absorb(anchored);
                for project in projects {
                    sessions.extend(waiting.remove(&Some(project)).into_iter().flatten());
                }
            }
            // An anchored session is compared whichever project the database says that it is of.
            sessions
                .extend(anchors.0.keys().filter_map(|it| Some(self.listing.get_key_value(it)?.0)));
            self.run_listed(sessions, &anchors, governance, &read, &mut replay).await
        };
        let (report, _) = history.verify(Some(&cache), take, then).await?;
        let rest = waiting.into_values().flatten().collect();
        self.run_listed(rest, &Anchors::default(), &report, &read, &mut replay).await?;
        replay.note_unverified(&report);
        Ok(replay)
    }

    fn wants(&self, session: &SessionId) -> bool {
        self.only.as_ref().is_none_or(|only| only == session)
    }
}
