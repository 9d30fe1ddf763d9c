//! What is wrong with a configuration that can be read, and what it leaves uncovered.

mod policy;
mod rules;
mod states;

use std::collections::BTreeSet;

use govexe_core::ProjectId;

use crate::{Folder, Level};

pub(crate) struct Found {
    pub level: Level,
    /// Dotted keys, the first of which names the file.
    pub path: String,
    pub message: String,
}

#[derive(Default)]
struct Report(Vec<Found>);

impl Report {
    fn error(&mut self, path: impl Into<String>, message: String) {
        self.0.push(Found { level: Level::Error, path: path.into(), message });
    }

    fn gap(&mut self, path: impl Into<String>, message: String) {
        self.0.push(Found { level: Level::Gap, path: path.into(), message });
    }
}

pub(crate) fn lint(folder: &Folder) -> Vec<Found> {
    let mut report = Report::default();
    service(folder, &mut report);
    states::lint(folder, &mut report);
    policy::lint(folder, &mut report);
    mandates(folder, &mut report);
    tables(folder, &mut report);
    report.0
}

fn service(folder: &Folder, report: &mut Report) {
    let service = &folder.configuration.service;
    if ProjectId::new(&service.prefix, 2000, 1).is_err() {
        report.error("service.prefix", "the prefix must be 1 to 8 capital letters".to_owned());
    }
    let roles = &folder.configuration.states.roles;
    for (key, named) in
        [("deadlines.remind", &service.deadlines.remind), ("alerts", &service.alerts)]
    {
        for role in named.iter().filter(|role| !roles.contains_key(*role)) {
            report.error(format!("service.{key}"), format!("states.toml has no role {role}"));
        }
    }
}

fn mandates(folder: &Folder, report: &mut Report) {
    let (states, officials) = (&folder.configuration.states, &folder.mandates.officials);
    let (mut ids, mut keys) = (BTreeSet::new(), BTreeSet::new());
    for (index, official) in officials.iter().enumerate() {
        let at = |key| format!("mandates.officials.{index}.{key}");
        if !ids.insert(&official.id) {
            report.error(at("id"), format!("{} is listed twice", official.id));
        }
        if official.key.is_some_and(|key| !keys.insert(key)) {
            report.error(at("key"), "another official has this key".to_owned());
        }
        if official.from.zip(official.until).is_some_and(|(from, until)| until < from) {
            report.error(at("until"), "the term ends before it begins".to_owned());
        }
        for role in official.roles.iter().filter(|role| !states.roles.contains_key(*role)) {
            report.error(at("roles"), format!("states.toml has no role {role}"));
        }
    }
    for role in states.roles.keys() {
        let needed = states.kinds.values().filter_map(|kind| kind.quorums.get(role)).max();
        let seated =
            officials.iter().filter(|it| it.key.is_some() && it.roles.contains(role)).count();
        if let Some(needed) = needed.filter(|needed| usize::from(**needed) > seated) {
            report.gap(
                format!("states.roles.{role}"),
                format!("role {role} needs {needed} with a key in mandates.toml, and has {seated}"),
            );
        }
    }
}

fn tables(folder: &Folder, report: &mut Report) {
    for (name, rows) in &folder.tables.0 {
        let mut days = BTreeSet::new();
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| !days.insert(row.from)) {
            let message = format!("{name} has two figures from {}", row.from);
            report.error(format!("tables.{name}.{index}.from"), message);
        }
    }
}
