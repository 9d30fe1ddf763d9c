//! The one reader of tables: CSV, xlsx or JSON records, as people and systems save them.
//!
//! A file is streamed twice: once to learn how each column spells its numbers and dates, and
//! once for its rows.

mod amount;
mod date;
mod delimited;
mod grid;
mod header;
mod json;
mod layout;
mod opened;
mod row;
mod settings;
mod spelling;
mod workbook;

use itertools::Itertools;
use jiff::tz::TimeZone;

pub use self::{
    amount::from_float,
    layout::{Column, Layout},
    row::Row,
    settings::TableSettings,
};
use self::{opened::Table, settings::EmptyKeys};
use crate::{
    Context, Faults, Key, LoadReport, LocalFile, Outcome, Problem, SourceError,
    text::{fold, quoted},
};

const EMPTY_KEY: &str =
    r#"it is empty. Fill it in, or set table.empty_keys = "ignore" or "as-above"."#;

/// How a source's tables are to be read.
#[derive(Clone)]
pub struct Format {
    settings: TableSettings,
    time_zone: TimeZone,
}

impl Format {
    pub fn new(
        settings: &TableSettings,
        layouts: &[&Layout],
        context: &Context,
    ) -> Result<Self, SourceError> {
        let known = || layouts.iter().flat_map(|it| it.columns).map(|it| it.name).sorted().dedup();
        match settings.columns.keys().find(|name| !known().any(|it| fold(it) == fold(name))) {
            None => Ok(Self { settings: settings.clone(), time_zone: context.time_zone.clone() }),
            Some(name) => Err(SourceError::Settings(format!(
                "table.columns has {}, which is none of {}.",
                quoted(name),
                known().join(", ")
            ))),
        }
    }

    /// Hands each row to `read` with its key, and accounts for what became of it.
    pub fn read(
        &self,
        file: &LocalFile,
        layout: &Layout,
        report: &mut LoadReport,
        faults: &mut Faults,
        mut read: impl FnMut(Key, &Row) -> Result<Outcome, Problem>,
    ) -> Result<(), SourceError> {
        let table = Table::open(file, layout, self)?;
        let lacking = layout.columns.iter().filter(|column| table.field(**column).is_none());
        if let names @ [_, ..] = &lacking.map(|column| column.name).collect_vec()[..] {
            let note = format!("no column gives {}. See table.columns.", names.join(", "));
            report.note(Problem::new(&file.name, note));
        }
        let (mut above, mut any_used, mut first_problem) = (None, false, None);
        report.rows.entry(layout.name.to_owned()).or_default();
        table.each_row(|row| {
            let outcome = if let Some(what) = table.furniture(row) {
                Ok(Outcome::Ignored(row.remark(what)))
            } else {
                let own = row.text(layout.key).map(|key| Key::of(&key));
                above = own.clone().or(above.take());
                let outcome = table.check_width(row).and_then(|()| {
                    match (own, self.settings.empty_keys, above.clone()) {
                        (Some(key), ..) | (None, EmptyKeys::AsAbove, Some(key)) => read(key, row),
                        (None, EmptyKeys::Ignore, _) => {
                            Ok(Outcome::Ignored(row.problem(layout.key, "it is empty.")))
                        }
                        (None, ..) => Err(row.problem(layout.key, EMPTY_KEY)),
                    }
                });
                // A row without a key may belong to the one above, which is then in doubt too.
                if let (Err(problem), Some(key)) = (&outcome, &above) {
                    faults.add(key.clone(), problem);
                }
                outcome
            };
            match &outcome {
                Ok(outcome) => any_used |= !matches!(outcome, Outcome::Ignored(_)),
                Err(problem) => _ = first_problem.get_or_insert_with(|| problem.clone()),
            }
            report.record(layout.name, outcome);
        })?;
        first_problem.filter(|_| !any_used).map_or(Ok(()), |it| Err(SourceError::Changed(it)))
    }
}

/// The day that a text names, where it can name only one.
pub fn plain_date(text: &str, zone: &TimeZone) -> Option<govexe_core::Date> {
    date::read(text, zone).into_iter().flatten().all_equal_value().ok()
}
