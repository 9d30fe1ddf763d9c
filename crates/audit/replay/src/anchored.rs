//! The sessions that a verified history anchors: those behind its steps, and those that they pin.

use std::collections::{BTreeMap, btree_map};

use govexe_audit::{Project, Step, StepStatus};
use govexe_core::{
    Digest, SessionId,
    attestation::{Attestation, Pin},
    journal::{Entry, Journal},
};
use rayon::prelude::*;

use crate::{
    Replay, ReplayError, Replayer,
    accounts::{self, AccountsShown, PostedRecords},
    database::Run,
    exchange,
    outcome::Stop,
    sealed,
    sending::{self, Landed},
    source::{Source, Steps},
};

/// How many of a project's steps are replayed before their accounts are checked, in order.
const AT_ONCE: usize = 64;

pub(crate) struct Anchored<'a> {
    replayer: &'a Replayer<'a>,
    source: Source<'a>,
    pinned: BTreeMap<&'a SessionId, (&'a Pin, &'a Journal)>,
    landed: BTreeMap<&'a SessionId, Landed>,
}

/// What is known of each session, for its rows in the database to be compared with.
#[derive(Default)]
pub(crate) struct Anchors(pub BTreeMap<SessionId, Anchor>);

#[derive(Default)]
pub(crate) struct Anchor {
    /// The hashes of the entries that attestations end with or pin.
    pub heads: Vec<Digest>,
    pub landed: Option<Landed>,
    /// Its finished journal, if that has been run.
    pub run: Option<Run>,
    pub is_reported_erased: bool,
}

/// A project's part of the replay, and the sessions that it ran to their end.
type Replayed<'a> = (Replay, Vec<(&'a SessionId, Run)>);

impl<'a> Anchored<'a> {
    pub fn new(replayer: &'a Replayer<'a>, source: Source<'a>) -> Self {
        let steps = source.report.steps();
        let landed = steps.filter_map(|step| Some((session_of(step)?, Landed::of(step)))).collect();
        let pinned = pins(source).map(|(pin, journal)| (&pin.session, (pin, journal))).collect();
        Self { replayer, source, pinned, landed }
    }

    pub fn replay(&self) -> Result<(Replay, Anchors), ReplayError> {
        let (mut replay, mut anchors) = (Replay::default(), self.anchors());
        let projects = self.source.report.projects.par_iter().map(|it| self.project(it));
        for (part, runs) in projects.collect::<Result<Vec<_>, _>>()? {
            replay.absorb(part);
            for (session, run) in runs {
                replay.sessions.insert(session.clone());
                anchors.of(session).run = Some(run);
            }
        }

        // The remaining pinned sessions led to no step. A refused draft is one example.
        let is_due = |it: &SessionId| self.replayer.wants(it) && !replay.sessions.contains(it);
        let rest = Vec::from_iter(pins(self.source).filter(|(pin, _)| is_due(&pin.session)));
        let run = |(pin, journal): (&'a Pin, &Journal)| {
            (&pin.session, self.run_whole(journal, pin.journal).map(|(_, run)| run))
        };
        for (session, outcome) in rest.into_par_iter().map(run).collect::<Vec<_>>() {
            let anchor = anchors.of(session);
            anchor.is_reported_erased = matches!(outcome, Err(Stop::Erased(_)));
            replay.note_session(session, outcome.map(|run| anchor.run = Some(run)))?;
        }
        Ok((replay, anchors))
    }

    /// Replays each proven step's session up to its seal. It must make the very record that was anchored,
    /// from the project's locked rules and from the accounts that the earlier records give.
    fn project(&self, project: &'a Project) -> Result<Replayed<'a>, ReplayError> {
        let mut replay = Replay { steps: project.steps.len(), ..Replay::default() };
        let (mut runs, mut records) = (Vec::new(), PostedRecords::new(self.source));
        let is_wanted = |step| session_of(step).is_some_and(|it| self.replayer.wants(it));
        let steps = project.steps.iter().filter(|step| is_wanted(*step)).filter_map(attested);
        for steps in Vec::from_iter(steps).chunks(AT_ONCE) {
            let repeated = steps.par_iter().map(|(step, attestation)| {
                match self.run_to_seal(&attestation.journal) {
                    Ok((journal, run)) => (self.check(step, attestation, &journal), run),
                    Err(stop) => (Err(stop), None),
                }
            });
            for (&(step, _), (shown, run)) in steps.iter().zip(repeated.collect::<Vec<_>>()) {
                runs.extend(session_of(step).zip(run));
                replay.note_step(step, shown.and_then(|shown| records.check(shown, step)))?;
            }
        }
        if project.continued_by.is_none() {
            replay.holds(&project.id, None, records.check_sums(&project.id))?;
        }
        Ok((replay, runs))
    }

    /// Gives the accounts that the agent was shown, which are yet to be checked.
    fn check(
        &self,
        step: &Step,
        attestation: &Attestation,
        journal: &Steps,
    ) -> Result<Vec<AccountsShown>, Stop> {
        let exchanges = exchange::all_in(journal);
        let rules = self.replayer.runner.configuration(attestation.configuration, self.source)?;
        let last_round = sealed::check_rules(&exchanges, step, attestation, &rules)?;
        sealed::check_outputs(&exchanges, step, attestation, self.source)?;
        accounts::shown_in(last_round)
    }

    /// Runs a sealed journal, and gives its entries. If the session is known to have finished, its
    /// whole journal is run instead, so that the sealed part need not run twice.
    fn run_to_seal(&self, sealed: &[Entry]) -> Result<(Steps, Option<Run>), Stop> {
        let run = |journal: &Journal, file| {
            journal.entries.starts_with(sealed).then(|| self.run_whole(journal, file).ok())?
        };
        let finished = sealed.first().and_then(|it| match self.pinned.get(&it.session) {
            Some((pin, journal)) => run(journal, pin.journal),
            None => {
                let file = self.replayer.listing.get(&it.session)?.file?;
                run(&self.source.json(file).ok()?, file)
            }
        });
        if let Some((mut steps, run)) = finished {
            steps.truncate(sealed.len());
            return Ok((steps, Some(run)));
        }
        let steps = self.source.steps(sealed)?;
        self.replayer.runner.run(&steps, self.source).map(|()| (steps, None))
    }

    fn run_whole(
        &self,
        Journal { entries, .. }: &Journal,
        file: Digest,
    ) -> Result<(Steps, Run), Stop> {
        let steps = self.source.steps(entries)?;
        self.replayer.runner.run(&steps, self.source)?;
        sending::check(&steps, |session| self.landed.get(session))?;
        let last = entries.last().ok_or_else(|| Stop::differs("it has no entry"))?;
        Ok((steps, Run { file, head: last.hash().map_err(Stop::differs)? }))
    }

    fn anchors(&self) -> Anchors {
        let mut anchors = Anchors::default();
        for (_, attestation) in self.source.report.steps().filter_map(attested) {
            let sealed = attestation.journal.last();
            let sealed = sealed.and_then(|last| Some((&last.session, last.hash().ok()?)));
            let pinned = attestation.earlier.iter().map(|pin| (&pin.session, pin.head));
            pinned.chain(sealed).for_each(|(session, head)| anchors.of(session).heads.push(head));
        }
        for (session, landed) in &self.landed {
            anchors.of(session).landed = Some(landed.clone());
        }
        anchors
    }
}

impl Anchors {
    pub fn absorb(&mut self, line: Self) {
        for (session, anchor) in line.0 {
            match self.0.entry(session) {
                btree_map::Entry::Vacant(place) => drop(place.insert(anchor)),
                // No honest session is in two lines of projects. Neither line has checked it against
                // the other, so it no longer counts as run.
                btree_map::Entry::Occupied(place) => {
                    let known = place.into_mut();
                    known.heads.extend(anchor.heads);
                    (known.landed, known.run) = (anchor.landed.or(known.landed.take()), None);
                }
            }
        }
    }

    fn of(&mut self, session: &SessionId) -> &mut Anchor {
        self.0.entry(session.clone()).or_default()
    }
}

fn attested(step: &Step) -> Option<(&Step, &Attestation)> {
    Some((step, step.attestation.as_ref().filter(|_| step.standing == StepStatus::Proven)?))
}

fn session_of(step: &Step) -> Option<&SessionId> {
    Some(&step.attestation.as_ref()?.journal.first()?.session)
}

fn pins<'a>(source: Source<'a>) -> impl Iterator<Item = (&'a Pin, &'a Journal)> {
    let steps = source.report.steps().filter_map(attested);
    steps.flat_map(|(step, attestation)| attestation.earlier.iter().zip(&step.pinned))
}
