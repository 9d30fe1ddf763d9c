//! What is wrong with a configuration that can be read, and what it leaves uncovered.

mod accounts;
mod languages;
mod mandates;
mod policy;
mod rules;
mod states;
mod words;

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
    accounts::lint(&folder.configuration, &mut report);
    words::lint(&folder.configuration, &mut report);
    languages::lint(folder, &mut report);
    mandates::lint(folder, &mut report);
    tables(folder, &mut report);
    report.0
}

fn service(folder: &Folder, report: &mut Report) {
    let service = &folder.configuration.service;
    if ProjectId::new(&service.prefix, 2000, 1).is_err() {
        report.error("service.prefix", "the prefix must be 1 to 8 capital letters".to_owned());
    }
    let roles = &folder.configuration.states.roles;
    for (key, named) in [
        ("deadlines.remind", &service.deadlines.remind),
        ("alerts", &service.alerts),
        ("contact", &service.contact),
    ]
    .into_iter()
    .chain(service.briefings.iter().map(|it| ("briefings.to", &it.to)))
    {
        for role in named.iter().filter(|role| !roles.contains_key(*role)) {
            report.error(format!("service.{key}"), format!("states.toml has no role {role}"));
        }
    }
    let kinds = &folder.configuration.states.kinds;
    for (index, hint) in service.hints.iter().enumerate() {
        if let Some(kind) = hint.kind.as_ref().filter(|kind| !kinds.contains_key(*kind)) {
            report.error(
                format!("service.hints.{index}.kind"),
                format!("states.toml has no kind {kind}"),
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
