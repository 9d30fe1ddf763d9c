//! The verified projects, each joined to those that were handed over to it. They wait in a
//! temporary file, and one at a time is in memory.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};
use govexe_audit::{Audience, Objects, Report, Step, StepStatus, Stream, verify_by_line};
use govexe_config::{Configuration, Mandates, shown_balances};
use govexe_core::{
    Date, Digest, Field, Kind, ProjectId, ProjectState, Status, Text, Timestamp, TxHash,
    accounts::{AnchoredItem, Balance, History, Posted},
    evidence::Manifest,
    record::{ByName, Facts, Justification, Light, Private, Record},
    rules::SignerSlot,
    stored::Key,
};
use govexe_ledger::provider::Provider;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::spool::Spool;

pub struct Portfolio {
    /// The result of the verification. Its projects have been moved into `works`.
    pub report: Report,
    works: Spool,
    /// How many steps the works have.
    pub(crate) steps: usize,
    /// For each work that is out of the totals, the work whose step took it out.
    voidings: BTreeMap<ProjectId, ProjectId>,
    /// The steps' times, where the history came from no provider.
    times: BTreeMap<TxHash, Timestamp>,
    /// The newest configuration that any step used.
    pub configuration: Configuration,
    /// The balances that lists show, of every configuration that some step used.
    pub(crate) balances: Vec<Balance>,
    /// The mandates of each step's own time, by their hashes. They are read only for an auditor.
    mandates: BTreeMap<Digest, Mandates>,
    pub(crate) audience: Audience,
    pub(crate) zone: TimeZone,
    pub(crate) now: Timestamp,
}

pub(crate) struct Work {
    /// Oldest first, across handovers. There is at least one.
    pub steps: Vec<Decision>,
    pub history: History,
    pub facts: Facts,
    /// Empty for a work that was entered by mistake.
    pub posted: Posted,
    /// The work whose step took it out of the totals.
    pub voided_by: Option<ProjectId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Decision {
    /// The step without its evidence. A proven one keeps its record, as the reader may see it, until
    /// that is posted.
    pub step: Step,
    pub proven: Option<Proven>,
    /// The act's own date, as corrected.
    pub date: Option<Date>,
}

/// What is kept of a proven step's evidence, besides its items.
#[derive(Serialize, Deserialize)]
pub(crate) struct Proven {
    configuration: Digest,
    mandates: Digest,
    /// The checks that were not green.
    warnings: BTreeSet<Field>,
    /// The reason given for a warning. It is read only for an auditor.
    pub justification: Option<Justification>,
    /// The names of its red flags.
    pub flags: Vec<Text>,
    pub sealed: Option<Timestamp>,
    pub model_tokens: f64,
}

/// What the portfolio as a whole needs of its works, gathered as they are verified.
struct Gathered {
    works: Spool,
    steps: usize,
    voidings: BTreeMap<ProjectId, ProjectId>,
    /// The configuration of each version of the rules that a proven step used.
    configurations: BTreeSet<(u32, Digest)>,
    mandates: BTreeSet<Digest>,
}

/// The steps of each work in a line of projects.
type Line = anyhow::Result<Vec<Vec<Decision>>>;

impl Gathered {
    fn new() -> Self {
        let (voidings, configurations, mandates) = Default::default();
        Self { works: Spool::new(), steps: 0, voidings, configurations, mandates }
    }

    fn take(line: &mut Report, objects: &dyn Objects, audience: Audience) -> Line {
        let ends = line.projects.iter().filter(|it| it.continued_by.is_none());
        let decisions = |steps: Vec<&Step>| {
            steps.into_iter().map(|step| Decision::of(step, objects, audience)).collect()
        };
        let works = ends.map(|it| line.steps_across_handovers(&it.id)).map(decisions).collect();
        line.projects.clear();
        line.withheld.clear();
        works
    }

    fn add(&mut self, line: Line) -> anyhow::Result<()> {
        for steps in line? {
            let Some(id) = steps.last().map(|it| &it.step.state.id) else { continue };
            let mut history = History::default();
            for Decision { step, proven, .. } in &steps {
                history.push(step.tx, step.record.as_ref());
                self.configurations
                    .extend(proven.iter().map(|it| (step.state.version, it.configuration)));
                self.mandates.extend(proven.iter().map(|it| it.mandates));
            }
            self.voidings.extend(history.voided().iter().map(|it| (it.clone(), id.clone())));
            self.steps += steps.len();
            self.works.push(id.serial(), &serde_json::to_vec(&steps)?)?;
        }
        Ok(())
    }

    fn finish(
        self,
        report: Report,
        objects: &dyn Objects,
        audience: Audience,
        now: Timestamp,
    ) -> anyhow::Result<Portfolio> {
        let Self { works, steps, voidings, configurations, mandates: used } = self;
        let stored = (configurations.iter())
            .map(|(_, hash)| read(objects, *hash)?.context("a configuration is missing"));
        let mut versions: Vec<Configuration> = stored.collect::<Result<_, _>>()?;
        let balances = shown_balances(&Vec::from_iter(&versions));
        let configuration =
            versions.pop().context("there is no proven step yet; see `govexe verify`")?;
        let zone = TimeZone::get(&configuration.service.time_zone)?;
        let mut mandates = BTreeMap::new();
        for hash in used.into_iter().filter(|_| audience == Audience::Auditor) {
            mandates.extend(read(objects, hash)?.map(|it| (hash, it)));
        }
        let times = BTreeMap::new();
        Ok(Portfolio {
            report,
            works,
            steps,
            voidings,
            times,
            configuration,
            balances,
            mandates,
            audience,
            zone,
            now,
        })
    }
}

impl Portfolio {
    /// Verifies the history first, so that nothing unproven goes out as fact.
    pub fn verify(
        history: &govexe_audit::History,
        objects: &dyn Objects,
        audience: Audience,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        let take = |line: &mut Report| Gathered::take(line, objects, audience);
        let ((report, lines), mut gathered) =
            (verify_by_line(history, Some(objects), take)?, Gathered::new());
        lines.into_iter().try_for_each(|line| gathered.add(line))?;
        gathered.finish(report, objects, audience, now)
    }

    /// Like [`Self::verify`], for a history of any size.
    pub async fn stream(
        history: Stream<'_, impl Provider>,
        objects: &dyn Objects,
        audience: Audience,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        let (take, mut gathered) =
            (|line: &mut Report| Gathered::take(line, objects, audience), Gathered::new());
        let then = async |_: &Report, lines: Vec<Line>| {
            lines.into_iter().try_for_each(|line| gathered.add(line))
        };
        let (report, _) = history.verify(Some(objects), take, then).await?;
        gathered.finish(report, objects, audience, now)
    }

    /// Gives the steps their times, where the history came from no provider.
    pub fn date_entries(&mut self, times: &BTreeMap<TxHash, Timestamp>) {
        self.times.clone_from(times);
    }

    /// Reads each work in turn, in the order of their serials.
    pub(crate) fn works(&self) -> impl Iterator<Item = anyhow::Result<Work>> {
        self.works.parts().map(|part| {
            let mut work = Work::of(serde_json::from_slice(&part?)?);
            for Decision { step, .. } in &mut work.steps {
                step.time = self.times.get(&step.tx).copied().or(step.time);
            }
            work.voided_by = self.voidings.get(&work.state().id).cloned();
            if work.voided_by.is_none() {
                work.posted = work.history.post();
            }
            Ok(work)
        })
    }

    /// The offices that signed and, for an auditor, who held each at the time.
    pub(crate) fn signers(&self, decision: &Decision) -> Text {
        let mandates = decision.proven.as_ref().and_then(|it| self.mandates.get(&it.mandates));
        let signer = |SignerSlot { role, key }: &SignerSlot| {
            let name =
                mandates.and_then(|it| it.holder_of(*key)).map(|it| Text::verbatim(&it.name));
            Text::join([self.configuration.states.role(role)].into_iter().chain(name), ": ")
        };
        Text::join(decision.step.signatures.iter().map(signer), "; ")
    }

    pub fn projects(&self) -> usize {
        self.works.len()
    }

    pub(crate) fn day(&self, instant: Timestamp) -> Date {
        Date(self.zone.to_datetime(instant.0).date())
    }

    pub(crate) fn kind(&self, kind: &Kind) -> Text {
        self.configuration.states.kind(kind)
    }

    /// The label of each check that was not green, once.
    pub(crate) fn warnings(&self, decision: &Decision) -> Vec<Text> {
        let names = decision.proven.iter().flat_map(|it| &it.warnings);
        names.map(|name| self.configuration.policy.check_label(name)).collect()
    }
}

impl Work {
    fn of(mut steps: Vec<Decision>) -> Self {
        let mut history = History::default();
        for Decision { step, .. } in &mut steps {
            history.push(step.tx, step.record.take().as_ref());
        }
        let mut dates = BTreeMap::<_, Option<Date>>::new();
        for item in history.items() {
            let latest = dates.entry(item.at.tx).or_default();
            *latest = item.facts.date("date").max(*latest);
        }
        steps.iter_mut().for_each(|it| it.date = dates.get(&it.step.tx).copied().flatten());
        let (posted, voided_by) = Default::default();
        Self { facts: history.facts(), steps, history, posted, voided_by }
    }

    /// The items that its accounts are made of.
    pub fn items(&self) -> impl Iterator<Item = &AnchoredItem> {
        self.history.counted(&self.posted).filter(|_| self.voided_by.is_none())
    }

    /// The numbers of the steps that are left out of its accounts, if there are any.
    pub fn left_out(&self) -> Option<String> {
        let steps = BTreeSet::from_iter(self.posted.left_out.iter().map(|it| it.step));
        (!steps.is_empty()).then(|| Vec::from_iter(steps.iter().map(i32::to_string)).join(", "))
    }

    pub fn first(&self) -> &Step {
        &self.steps[0].step
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1].step
    }

    pub fn state(&self) -> &ProjectState {
        &self.last().state
    }

    /// Its id and its title.
    pub fn name(&self) -> Text {
        let parts = [Some(self.state().id.as_str()), self.facts.text("title")];
        Text::verbatim(Vec::from_iter(parts.into_iter().flatten()).join(" · "))
    }

    pub fn is_live(&self) -> bool {
        matches!(self.state().status, Status::Active | Status::Suspended)
    }
}

impl Decision {
    fn of(step: &Step, objects: &dyn Objects, audience: Audience) -> anyhow::Result<Self> {
        let mut decision = Self { step: step.without_evidence(), proven: None, date: None };
        let (StepStatus::Proven, Some(record), Some(manifest), Some(attestation)) =
            (step.standing, &step.record, &step.manifest, &step.attestation)
        else {
            return Ok(decision);
        };
        let opened =
            (audience == Audience::Auditor).then(|| private(manifest, objects)).transpose()?;
        let opened = opened.map(|private| private.open(record));

        let warnings = record.checks.iter().filter(|check| check.light != Light::Green);
        let disclosed = attestation.journal.iter().filter_map(|entry| entry.disclosed.as_ref());
        decision.proven = Some(Proven {
            configuration: attestation.configuration,
            mandates: attestation.deployment.mandates,
            flags: record.flags.iter().map(|flag| flag.name.clone()).collect(),
            warnings: warnings.map(|check| check.name.clone()).collect(),
            justification: opened.as_ref().and_then(|record| record.justification()),
            sealed: attestation.journal.last().map(|entry| entry.at),
            model_tokens: disclosed.filter_map(|it| it.get("tokens")?.as_f64()).sum(),
        });
        // These are half of a record's bytes, and posting it needs none of them.
        let (checks, accounts, flags, borne) = Default::default();
        let record = opened.unwrap_or_else(|| record.clone());
        decision.step.record = Some(Record { checks, accounts, flags, borne, ..record });
        Ok(decision)
    }
}

/// A step's private part. An erased file no longer matches its hash, so its value stays sealed.
fn private(manifest: &Manifest, objects: &dyn Objects) -> anyhow::Result<Private> {
    let mut private = Private::default();
    for hash in manifest.private() {
        if let Some(file) = objects.read(&Key::Object(hash))?.filter(|it| it.digest() == hash) {
            private.add(manifest, hash, file.bytes())?;
        }
    }
    Ok(private)
}

fn read<T: DeserializeOwned>(objects: &dyn Objects, hash: Digest) -> anyhow::Result<Option<T>> {
    let key = Key::Object(hash);
    let Some(file) = objects.read(&key)? else { return Ok(None) };
    ensure!(file.digest() == hash, "{} has just been altered", objects.path(&key));
    Ok(Some(file.json()?))
}
