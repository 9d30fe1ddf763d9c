//! The verified projects, each joined to those that were handed over to it.

use std::collections::BTreeMap;

use anyhow::Context;
use govexe_audit::{Audience, Objects, Report, Standing, Step};
use govexe_config::Configuration;
use govexe_core::{
    Date, Digest, Kind, ProjectState, Text, Timestamp,
    accounts::{Accounts, History},
    evidence::Nature,
    record::{Annex, Facts, Light, Record, Value},
};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;

pub struct Portfolio<'a> {
    pub(crate) report: &'a Report,
    pub(crate) works: Vec<Work<'a>>,
    /// The newest that any step used.
    pub configuration: Configuration,
    pub(crate) audience: Audience,
    pub(crate) zone: TimeZone,
    pub(crate) now: Timestamp,
}

pub(crate) struct Work<'a> {
    /// Oldest first, across handovers.
    pub steps: Vec<Decision<'a>>,
    pub first: &'a Step,
    pub last: &'a Step,
    pub history: History,
    pub facts: Facts,
    pub accounts: Accounts,
}

pub(crate) struct Decision<'a> {
    pub step: &'a Step,
    pub record: Option<&'a Record>,
    /// Never for the public.
    pub annex: Option<Annex>,
    /// The act's own date, as corrected.
    pub date: Option<Date>,
}

impl<'a> Portfolio<'a> {
    pub fn new(
        report: &'a Report,
        objects: &dyn Objects,
        audience: Audience,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        let proven = report.steps().filter(|step| step.standing == Standing::Proven);
        let newest = proven.max_by_key(|step| step.state.version);
        let attestation = newest.and_then(|step| step.attestation.as_ref());
        let attestation =
            attestation.context("there is no proven step yet; see `govexe verify`")?;
        let configuration: Configuration =
            read(objects, attestation.configuration)?.context("the configuration is missing")?;

        let ends = report.projects.iter().filter_map(|it| Some((it.continued_by.as_ref()?, it)));
        let earlier: BTreeMap<_, _> = ends.collect();
        let mut works = Vec::new();
        for project in report.projects.iter().filter(|it| it.continued_by.is_none()) {
            let line = std::iter::successors(Some(project), |it| earlier.get(&it.id).copied());
            let steps = Vec::from_iter(line).into_iter().rev().flat_map(|it| &it.steps);
            works.extend(Work::of(steps, objects, audience)?);
        }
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
        let spec = self.configuration.states.kinds.get(kind);
        spec.map_or_else(|| Text::verbatim(kind), |it| it.label.clone())
    }

    /// The label of each check that was not green, once.
    pub(crate) fn warnings(&self, decision: &Decision) -> Vec<Text> {
        let checks = decision.record.iter().flat_map(|record| &record.checks);
        let names = checks.filter(|it| it.light != Light::Green).map(|it| &it.name);
        let names = std::collections::BTreeSet::from_iter(names).into_iter();
        names.map(|name| self.configuration.policy.check_label(name)).collect()
    }
}

impl<'a> Work<'a> {
    fn of(
        line: impl Iterator<Item = &'a Step>,
        objects: &dyn Objects,
        audience: Audience,
    ) -> anyhow::Result<Option<Self>> {
        let (mut steps, mut history) = (Vec::new(), History::default());
        for step in line {
            let record = step.record.as_ref().filter(|_| step.standing == Standing::Proven);
            let annex = step.manifest.as_ref().and_then(|manifest| manifest.find(Nature::Annex));
            let annex = match annex.filter(|_| record.is_some() && audience == Audience::Auditor) {
                Some(hash) => read(objects, hash)?,
                None => None,
            };
            record.iter().for_each(|record| history.push(step.tx, record, annex.as_ref()));
            steps.push(Decision { step, record, annex, date: None });
        }
        let dated = history.items().iter().map(|it| (it.at.tx, date(&it.facts)));
        let mut dates = BTreeMap::<_, Option<Date>>::new();
        for (tx, date) in dated {
            dates.entry(tx).and_modify(|latest| *latest = date.max(*latest)).or_insert(date);
        }
        steps.iter_mut().for_each(|it| it.date = dates.get(&it.step.tx).copied().flatten());
        let Some((first, last)) = steps.first().zip(steps.last()) else { return Ok(None) };
        let (first, last, facts) = (first.step, last.step, history.facts());
        Ok(Some(Self { first, last, facts, accounts: history.accounts(None)?, steps, history }))
    }

    pub fn state(&self) -> &ProjectState {
        &self.last.state
    }
}

pub(crate) fn value<'a>(facts: &'a Facts, name: &str) -> Option<&'a Value> {
    facts.get(name).map(|fact| &fact.value)
}

pub(crate) fn text<'a>(facts: &'a Facts, name: &str) -> Option<&'a str> {
    value(facts, name)?.as_text()
}

pub(crate) fn date(facts: &Facts) -> Option<Date> {
    value(facts, "date")?.as_date()
}

/// The verification has already compared each of these with its hash.
fn read<T: DeserializeOwned>(objects: &dyn Objects, hash: Digest) -> anyhow::Result<Option<T>> {
    Ok(objects.get(hash)?.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
}
