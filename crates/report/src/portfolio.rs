//! The verified projects, each joined to those that were handed over to it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};
use govexe_audit::{Audience, Objects, Report, Standing, Step, verify_by_line};
use govexe_config::Configuration;
use govexe_core::{
    Date, Digest, Field, Kind, ProjectState, Status, Text, Timestamp,
    accounts::{Accounts, History},
    evidence::Nature,
    record::{Annex, ByName, Facts, Justification, Light},
    stored::Key,
};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;

pub struct Portfolio {
    /// Its projects have become the works.
    pub report: Report,
    pub(crate) works: Vec<Work>,
    /// The newest that any step used.
    pub configuration: Configuration,
    pub(crate) audience: Audience,
    pub(crate) zone: TimeZone,
    pub(crate) now: Timestamp,
}

pub(crate) struct Work {
    /// Oldest first, across handovers. There is at least one.
    pub steps: Vec<Decision>,
    pub history: History,
    pub facts: Facts,
    pub accounts: Accounts,
}

pub(crate) struct Decision {
    /// Without its evidence.
    pub step: Step,
    pub proven: Option<Proven>,
    /// The act's own date, as corrected.
    pub date: Option<Date>,
}

/// What is kept of a proven step's evidence, besides its items.
pub(crate) struct Proven {
    configuration: Digest,
    /// The checks that were not green.
    warnings: BTreeSet<Field>,
    /// Never for the public.
    pub justification: Option<Justification>,
    pub sealed: Option<Timestamp>,
    pub model_tokens: f64,
}

impl Portfolio {
    /// Verifies the history first, so that nothing unproven goes out as fact.
    pub fn verify(
        history: &govexe_audit::History,
        objects: &dyn Objects,
        audience: Audience,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        let (report, lines) = verify_by_line(history, Some(objects), |line| {
            let ends = line.projects.iter().filter(|it| it.continued_by.is_none());
            let steps = ends.map(|it| line.steps_across_handovers(&it.id));
            let steps = steps.filter(|steps| !steps.is_empty());
            let works = Vec::from_iter(steps.map(|steps| Work::of(&steps, objects, audience)));
            line.projects.clear();
            works
        })?;
        let mut works = lines.into_iter().flatten().collect::<anyhow::Result<Vec<_>>>()?;
        works.sort_by_key(|work| work.state().id.serial());

        let used = |it: &Decision| Some((it.step.state.version, it.proven.as_ref()?.configuration));
        let newest = works.iter().flat_map(|work| &work.steps).filter_map(used).max();
        let (_, newest) = newest.context("there is no proven step yet; see `govexe verify`")?;
        let configuration: Configuration =
            read(objects, newest)?.context("the configuration is missing")?;
        let zone = TimeZone::get(&configuration.service.time_zone)?;
        Ok(Self { report, works, configuration, audience, zone, now })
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
    fn of(line: &[&Step], objects: &dyn Objects, audience: Audience) -> anyhow::Result<Self> {
        let (mut steps, mut history) = (Vec::with_capacity(line.len()), History::default());
        for step in line {
            let proven = Proven::post(step, &mut history, objects, audience)?;
            steps.push(Decision { step: step.without_evidence(), proven, date: None });
        }
        let mut dates = BTreeMap::<_, Option<Date>>::new();
        for item in history.items() {
            let latest = dates.entry(item.at.tx).or_default();
            *latest = item.facts.date("date").max(*latest);
        }
        steps.iter_mut().for_each(|it| it.date = dates.get(&it.step.tx).copied().flatten());
        Ok(Self { facts: history.facts(), accounts: history.accounts(None)?, steps, history })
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

    pub fn is_live(&self) -> bool {
        matches!(self.state().status, Status::Active | Status::Suspended)
    }
}

impl Proven {
    /// Adds a step's items to a history, if it is proven.
    fn post(
        step: &Step,
        history: &mut History,
        objects: &dyn Objects,
        audience: Audience,
    ) -> anyhow::Result<Option<Self>> {
        let (Standing::Proven, Some(record), Some(manifest), Some(attestation)) =
            (step.standing, &step.record, &step.manifest, &step.attestation)
        else {
            return Ok(None);
        };
        let annex = manifest.find(Nature::Annex).filter(|_| audience == Audience::Auditor);
        let annex: Option<Annex> = annex.map(|hash| read(objects, hash)).transpose()?.flatten();
        history.push(step.tx, record, annex.as_ref());

        let warnings = record.checks.iter().filter(|check| check.light != Light::Green);
        let disclosed = attestation.journal.iter().filter_map(|entry| entry.disclosed.as_ref());
        Ok(Some(Self {
            configuration: attestation.configuration,
            warnings: warnings.map(|check| check.name.clone()).collect(),
            justification: annex.and_then(|annex| annex.justification),
            sealed: attestation.journal.last().map(|entry| entry.at),
            model_tokens: disclosed.filter_map(|it| it.get("tokens")?.as_f64()).sum(),
        }))
    }
}

fn read<T: DeserializeOwned>(objects: &dyn Objects, hash: Digest) -> anyhow::Result<Option<T>> {
    let key = Key::Object(hash);
    let Some(file) = objects.read(&key)? else { return Ok(None) };
    ensure!(file.digest() == hash, "{} has just been altered", objects.path(&key));
    Ok(Some(file.json()?))
}
