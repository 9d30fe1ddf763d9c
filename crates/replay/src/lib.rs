//! Re-executes agent sessions, and compares them with what was anchored.
//!
//! It starts from a verified history, so the journals are those that the chain's hashes name, and
//! only components that the committee approved are ever run.

mod books;
mod database;
mod exchange;
mod outcome;
mod sealed;
mod source;

use std::collections::BTreeMap;

use govexe_audit::{Objects, Report, Standing, Step};
use govexe_config::Configuration;
use govexe_core::{
    Digest, SessionId,
    attestation::{Attestation, Pin},
    journal::{Entry, Journal},
};
use govexe_harness::{Agent, Limits, Runtime};
pub use outcome::{Replay, ReplayError};
use rayon::prelude::*;

use crate::{books::Ledgers, outcome::Stop, source::Source};

pub struct Replayer<'a> {
    report: &'a Report,
    source: Source<'a>,
    limits: Limits,
    only: Option<SessionId>,
    agents: BTreeMap<Digest, Result<Agent, Stop>>,
    runtime: Runtime,
    replay: Replay,
}

impl<'a> Replayer<'a> {
    /// `objects` are those that `report` was verified with. Every component runs under `limits`.
    pub fn new(
        report: &'a Report,
        objects: &'a dyn Objects,
        limits: Limits,
        only: Option<SessionId>,
    ) -> Result<Self, ReplayError> {
        let (source, runtime, agents) = (Source(objects), Runtime::new()?, BTreeMap::new());
        Ok(Self { report, source, limits, only, agents, runtime, replay: Replay::after(report) })
    }

    /// Each proven step's session up to its seal: it must make the very record that was anchored,
    /// from the project's locked rules and from the accounts that the earlier records give.
    pub fn transitions(&mut self) -> Result<(), ReplayError> {
        let steps: Vec<_> =
            self.attested().filter(|(_, it)| self.wants(&it.journal[0].session)).collect();
        self.compile(steps.iter().map(|(_, attestation)| attestation.component));
        let mut rules = BTreeMap::new();
        for configuration in steps.iter().map(|(_, attestation)| attestation.configuration) {
            rules
                .entry(configuration)
                .or_insert_with(|| self.source.json::<Configuration>(configuration));
        }
        let ledgers = Ledgers::of(self.report, self.source);

        let repeat = |&(step, attestation): &(&Step, &Attestation)| {
            let journal = self.source.steps(&attestation.journal)?;
            self.run(&journal)?;
            let exchanges = exchange::all_in(&journal)?;
            let rules = rules[&attestation.configuration].as_ref().map_err(Stop::clone)?;
            let last_round = sealed::check_rules(&exchanges, step, attestation, rules)?;
            ledgers.check_answers(last_round, step)?;
            sealed::check_outputs(&exchanges, step, attestation, self.source)
        };
        for ((step, _), outcome) in
            steps.iter().zip(steps.par_iter().map(repeat).collect::<Vec<_>>())
        {
            let place = format!("{} step {}", step.state.id, step.position);
            if self.replay.holds(place, Some(step.tx), outcome)? {
                self.replay.transitions.insert(step.tx);
            }
        }
        for project in &self.report.projects {
            self.replay.holds(project.id.to_string(), None, ledgers.check_sums(&project.id))?;
        }
        Ok(())
    }

    /// The finished sessions that attestations pin, refused drafts included, unless already run.
    pub fn pinned(&mut self) -> Result<(), ReplayError> {
        let is_due =
            |pin: &&Pin| self.wants(&pin.session) && !self.replay.sessions.contains(&pin.session);
        let pins = self.attested().flat_map(|(_, attestation)| &attestation.earlier).filter(is_due);
        let pins: Vec<_> = pins.collect();
        for pins in pins.chunks(BATCH) {
            let read = |pin: &&Pin| {
                let Journal { entries } = self.source.json(pin.journal)?;
                self.source.steps(&entries)
            };
            let journals = pins.par_iter().map(|pin| (pin.session.clone(), read(pin))).collect();
            self.sessions(journals)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Replay {
        self.replay.replayed = self.replay.transitions.len();
        self.replay
    }

    fn sessions(
        &mut self,
        journals: Vec<(SessionId, Result<Steps, Stop>)>,
    ) -> Result<(), ReplayError> {
        let firsts = journals.iter().filter_map(|(_, steps)| steps.as_ref().ok()?.first());
        self.compile(firsts.map(|first| first.entry.previous));
        let outcomes =
            journals.into_par_iter().map(|(id, steps)| (id, steps.and_then(|it| self.run(&it))));
        for (session, outcome) in outcomes.collect::<Vec<_>>() {
            if self.replay.holds(format!("session {session}"), None, outcome)? {
                self.replay.sessions.insert(session);
            }
        }
        Ok(())
    }

    fn attested(&self) -> impl Iterator<Item = (&'a Step, &'a Attestation)> + use<'a> {
        let proven = self.report.steps().filter(|step| step.standing == Standing::Proven);
        proven.filter_map(|step| Some((step, step.attestation.as_ref()?)))
    }

    fn wants(&self, session: &SessionId) -> bool {
        self.only.as_ref().is_none_or(|only| only == session)
    }

    /// Ahead of the parallel work, because compiling uses the same threads.
    fn compile(&mut self, components: impl Iterator<Item = Digest>) {
        for hash in components {
            self.agents.entry(hash).or_insert_with(|| {
                if !self.report.components.contains(&hash) {
                    return Err(Stop::Skipped(format!(
                        "the committee never approved component {hash}"
                    )));
                }
                self.runtime.compile(&self.source.bytes(hash)?).map_err(Stop::differs)
            });
        }
    }

    fn run(&self, steps: &[govexe_harness::Step]) -> Result<(), Stop> {
        let first: &Entry = &steps.first().ok_or_else(|| Stop::differs("it has no entry"))?.entry;
        let agent = self.agents[&first.previous].as_ref().map_err(Stop::clone)?;
        govexe_harness::replay(agent, steps, &self.limits).map_err(Stop::differs)
    }
}

type Steps = Vec<govexe_harness::Step>;

/// How many sessions are in memory at once.
const BATCH: usize = 64;
