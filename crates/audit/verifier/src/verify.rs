//! The whole verification: the scripts, governance, then every project's steps side by side.

use std::{
    collections::{BTreeMap, BTreeSet},
    io, mem,
};

use govexe_core::{ProjectId, Timestamp, TxHash};
use govexe_ledger::Content;
use rayon::prelude::*;

use crate::{
    Audience, Finding, History, Objects, Project, Report, Scope, Step, StepStatus, Unproven,
    checkpoint::Known,
    evidence::{Examiner, Outcome},
    governance::Governance,
    handover::{self, Line},
    journal::Attested,
    lineage::{Lineage, lineages},
    project::{check_blank, check_transition},
    reader::{ObjectReader, Repository},
    sweep::{Checked, sweep},
};

/// Without objects, only what is on chain is verified. It fails only if an object cannot be read.
pub fn verify(history: &History, objects: Option<&dyn Objects>) -> io::Result<Report> {
    verify_by_line(history, objects, |_| ()).map(|(report, _)| report)
}

/// Verifies a history without holding all of its evidence at once.
///
/// `take` gets the report on each line of projects, which is one and those that carry on from it,
/// as soon as it is made. It may remove what it does not need, and the rest joins the whole report.
pub fn verify_by_line<T: Send>(
    history: &History,
    objects: Option<&dyn Objects>,
    take: impl Fn(&mut Report) -> T + Sync,
) -> io::Result<(Report, Vec<T>)> {
    verify_for(Audience::Auditor, None, history, objects, take)
}

/// Verifies the public evidence of some steps, and of the others only what is on chain.
pub fn verify_steps(
    history: &History,
    objects: &dyn Objects,
    steps: &BTreeSet<TxHash>,
) -> io::Result<Report> {
    Ok(verify_for(Audience::Public, Some(steps), history, Some(objects), |_| ())?.0)
}

pub(crate) fn verify_for<T: Send>(
    audience: Audience,
    only: Option<&BTreeSet<TxHash>>,
    history: &History,
    objects: Option<&dyn Objects>,
    take: impl Fn(&mut Report) -> T + Sync,
) -> io::Result<(Report, Vec<T>)> {
    let mut lineages = lineages(history);
    let coverage = if history.scope == Scope::Deployment { Coverage::All } else { Coverage::Part };
    let mut run = Run::begin(history, &mut lineages, objects, (audience, only), coverage)?;
    let taken = run.verify_lines(&lineages, history, &Resumed::new(), |_, line| take(line));
    Ok((run.finish()?.0, taken))
}

/// How much of a deployment a run verifies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Part,
    All,
    /// All that a checkpoint does not hold.
    New,
}

/// The projects whose lineages begin at the last step that an earlier run verified.
pub(crate) type Resumed<'a> = BTreeMap<&'a str, &'a Known>;

/// A verification under way. It is given the lines of projects a few at a time.
pub(crate) struct Run<'a> {
    pub governance: Governance<'a>,
    repository: Option<Repository<'a>>,
    coverage: Coverage,
    /// What every line's report begins with.
    pub heading: Report,
    report: Report,
    /// Whether the deployment file and the governance are sound.
    is_basis_sound: bool,
    /// The faults in what the provider gave.
    doubts: Vec<Finding>,
    is_confirmed: bool,
    checked: Checked,
}

impl<'a> Run<'a> {
    /// Verifies a history's governance, and takes it out of the lineages.
    pub fn begin(
        history: &'a History,
        lineages: &mut BTreeMap<&str, Lineage<'a>>,
        objects: Option<&'a dyn Objects>,
        (audience, only): (Audience, Option<&'a BTreeSet<TxHash>>),
        coverage: Coverage,
    ) -> io::Result<Self> {
        let History { deployment, scope, is_confirmed, .. } = history;
        let governance = Governance::take(deployment, lineages);
        let repository =
            objects.map(|it| Repository::new(it, audience, only, &governance.warrants(deployment)));
        let repository = repository.transpose()?;
        let heading = Report {
            deployment: Some(deployment.hash()),
            network: Some(deployment.network),
            governance: governance.changes(),
            components: governance.components(),
            orders: repository.as_ref().map(Repository::valid_orders).unwrap_or_default(),
            ..Report::default()
        };
        let forged =
            deployment.check().err().map(|it| Finding::new("the deployment file", None, it));
        let faults = Vec::from_iter(forged.into_iter().chain(governance.faults(scope)));
        Ok(Self {
            is_basis_sound: faults.is_empty(),
            report: Report { faults, moves: governance.moves(), ..heading.clone() },
            doubts: Vec::new(),
            is_confirmed: *is_confirmed,
            checked: Checked::default(),
            governance,
            repository,
            coverage,
            heading,
        })
    }

    /// Adds faults that every step rests on. They must come before any line.
    pub fn undermine(&mut self, faults: Vec<Finding>) {
        self.is_basis_sound &= faults.is_empty();
        self.report.faults.extend(faults);
    }

    /// Verifies some of a history's lineages, among which is the whole line of each.
    pub fn verify_lines<T: Send>(
        &mut self,
        lineages: &BTreeMap<&str, Lineage>,
        history: &History,
        resumed: &Resumed,
        take: impl Fn(&Line, &mut Report) -> T + Sync,
    ) -> Vec<T> {
        self.doubts.extend_from_slice(&history.faults);
        self.report.disowned.extend(&history.disowned);
        let (doubted, lines) = (named_in(&self.doubts), handover::lines(lineages));
        let parts = lines.par_iter().map(|line| {
            let mut part = self.verify_line(line, resumed);
            handover::link(&mut part, history);
            grade(&mut part, |tx| self.is_basis_sound && !doubted.contains(&tx));
            (take(line, &mut part), part)
        });
        let mut all_taken = Vec::new();
        for (taken, mut part) in parts.collect::<Vec<_>>() {
            if self.coverage != Coverage::Part {
                self.checked.add(&mem::take(&mut part.files));
            }
            self.report.absorb(part);
            all_taken.push(taken);
        }
        all_taken
    }

    fn verify_line(&self, line: &Line, resumed: &Resumed) -> Report {
        let (mut report, reader) =
            (self.heading.clone(), self.repository.as_ref().map(Repository::reader));
        for (name, lineage) in line {
            let first = lineage.links[0].entry.id();
            let known = resumed.get(name).copied().filter(|known| known.last == first);
            match name.parse() {
                Ok(id) => {
                    report.absorb(verify_project(
                        id,
                        lineage,
                        known,
                        &self.governance,
                        reader.as_ref(),
                    ));
                }
                Err(_) => report.faults.push(Finding::new(name, first, "no rule made this token")),
            }
        }
        report.projects.sort_by_key(|project| project.id.serial());
        report.files = reader.map(ObjectReader::into_opened).unwrap_or_default();
        report
    }

    /// Gives the report, and whether every finding in it is one of some line's own.
    pub fn finish(self) -> io::Result<(Report, bool)> {
        let Self { mut report, repository, coverage, doubts, checked, .. } = self;
        let mut is_sound_apart = self.is_basis_sound && doubts.is_empty();
        report.faults.splice(..0, doubts);
        report.projects.sort_by_key(|project| project.id.serial());

        report.unproven.push(if self.is_confirmed { Unproven::Provider } else { Unproven::Chain });
        let unendorsed = report.moves.iter().filter(|it| !it.is_endorsed);
        report.unproven.extend(unendorsed.map(|it| Unproven::Decree { deployment: it.to }));
        let Some(repository) = repository else {
            report.unproven.push(Unproven::Evidence);
            return Ok((report, is_sound_apart));
        };
        report.unproven.push(Unproven::LaterStep);
        let mut problems = Vec::new();
        match coverage {
            Coverage::Part => {}
            Coverage::All => problems = sweep(&repository, checked)?,
            Coverage::New => report.unproven.push(Unproven::Rereading),
        }
        problems.extend(repository.void_orders().filter(|_| coverage != Coverage::Part));
        is_sound_apart &= problems.is_empty();
        report
            .faults
            .extend(problems.iter().map(|it| Finding::new("the evidence store", None, it)));
        repository.close()?;
        Ok((report, is_sound_apart))
    }
}

/// A step is proven only if the deployment file, the governance and the provider are sound too.
fn grade(report: &mut Report, is_on_sound_basis: impl Fn(TxHash) -> bool) {
    let (faulty, unattested) = (named_in(&report.faults), named_in(&report.unattested));
    let newer = named_in(&report.newer);
    for step in report.steps_mut() {
        step.standing = if !is_on_sound_basis(step.tx) || faulty.contains(&step.tx) {
            StepStatus::Failed
        } else if unattested.contains(&step.tx) {
            StepStatus::Unattested
        } else if newer.contains(&step.tx) {
            StepStatus::Unproven
        } else {
            StepStatus::Proven
        };
    }
    report.verified = report.steps().filter(|step| step.standing == StepStatus::Proven).count();
}

fn named_in(findings: &[Finding]) -> BTreeSet<TxHash> {
    findings.iter().filter_map(|it| it.tx).collect()
}

fn verify_project(
    id: ProjectId,
    lineage: &Lineage,
    known: Option<&Known>,
    governance: &Governance,
    reader: Option<&ObjectReader>,
) -> Report {
    let mut report = Report::default();
    let (first, earlier) = (lineage.links[0], known.map_or(0, |it| it.steps));
    let opening = known.map_or_else(|| check_blank(&id, first, governance), |_| Ok(()));
    report.faults.extend(opening.err().map(|problem| Finding::new(&id, first.entry.id(), problem)));

    let checked = (1..lineage.links.len())
        .into_par_iter()
        .map(|it| verify_step(lineage, it, earlier, governance, reader));
    let (steps, outcomes): (Vec<_>, Vec<_>) = checked.unzip();
    let mut attested = Attested::after(known.map(|it| &it.attested));
    for (position, (step, mut outcome)) in (1..).zip(steps.iter().zip(outcomes)) {
        let pinned = step.iter().flat_map(|step| &step.pinned);
        outcome.faults.extend(pinned.filter_map(|it| attested.check(it).err()));
        attested.add(step.as_ref().and_then(|step| step.attestation.as_ref()));
        let place = format!("{id} step {}", earlier + position);
        report.note(&place, lineage.links[position].entry.id(), outcome);
    }

    match lineage.links.get(1) {
        None => report.blanks.extend(known.is_none().then_some(id)),
        Some(create) => {
            let continues = create.entry.continues().filter(|_| known.is_none());
            report.projects.push(Project {
                id,
                generation: first.generation,
                continues,
                continued_by: None,
                earlier,
                steps: steps.into_iter().flatten().collect(),
                omitted: Default::default(),
            });
        }
    }
    report
}

fn verify_step(
    lineage: &Lineage,
    position: usize,
    earlier: usize,
    governance: &Governance,
    reader: Option<&ObjectReader>,
) -> (Option<Step>, Outcome) {
    let link = lineage.links[position];
    let failed = |problem| Outcome { faults: vec![problem], ..Outcome::default() };
    let Content::Transition { state, .. } = link.content else {
        return (None, failed("it holds no project's state".into()));
    };
    let seconds = link.entry.sighting.map(|sighting| sighting.block_time);
    let mut step = Step {
        position: earlier + position,
        tx: link.entry.id(),
        time: seconds.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()).map(Timestamp),
        from: None,
        state: state.clone(),
        fee: link.entry.transaction.fee(),
        signatures: Vec::new(),
        standing: StepStatus::Failed,
        manifest: None,
        record: None,
        attestation: None,
        pinned: Vec::new(),
        salted: Default::default(),
    };
    let outcome = check_transition(lineage, position, state, governance).map(|authority| {
        (step.from, step.signatures) = (authority.from, authority.signatures);
        let is_approved = |component| governance.had_approved(component, link.entry);
        let registry = governance.registry_read_by(link).map_or(0, |(position, _)| position);
        let reader = reader.filter(|it| it.examines(step.tx));
        reader.map(|it| Examiner::examine(it, &mut step, authority.rulebook, registry, is_approved))
    });
    (Some(step), outcome.map_or_else(failed, Option::unwrap_or_default))
}
