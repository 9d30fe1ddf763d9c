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
mod row;
mod settings;
mod spelling;
mod workbook;

use std::ops::ControlFlow;

use itertools::Itertools;
use jiff::tz::TimeZone;

pub use self::{amount::from_float, row::Row, settings::TableSettings};
use self::{
    grid::{Cell, Grid},
    header::{Header, Search},
    spelling::Evidence,
};
use crate::{
    Context, Faults, Key, LoadReport, LocalFile, Outcome, Problem, SourceError,
    text::{fold, quoted},
};

/// A column that an adapter reads, by its usual heading.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    name: &'static str,
    kind: Kind,
    optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Number,
    Date,
}

impl Column {
    pub const fn text(name: &'static str) -> Self {
        Self { name, kind: Kind::Text, optional: false }
    }

    pub const fn number(name: &'static str) -> Self {
        Self { kind: Kind::Number, ..Self::text(name) }
    }

    pub const fn date(name: &'static str) -> Self {
        Self { kind: Kind::Date, ..Self::text(name) }
    }

    /// A file may lack it.
    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }
}

/// The columns of one kind of file.
pub struct Layout {
    /// What the report calls its rows.
    pub name: &'static str,
    /// The column that questions are asked by.
    pub key: Column,
    pub columns: &'static [Column],
}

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
        let (mut any_used, mut first_problem) = (false, None);
        report.rows.entry(layout.name.to_owned()).or_default();
        table.each_row(|row| {
            let outcome = match table.furniture(row) {
                Some(what) => Ok(Outcome::Ignored(row.remark(what))),
                None => row.required(layout.key, row.text(layout.key)).and_then(|key| {
                    (table.check_width(row).and_then(|()| read(Key::of(&key), row)))
                        .inspect_err(|problem| faults.add(Key::of(&key), problem))
                }),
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

struct Table<'a> {
    file: &'a LocalFile,
    format: &'a Format,
    header: Header,
    fields: Vec<Field>,
}

/// A wanted column, as this file has it.
struct Field {
    column: Column,
    place: usize,
    convention: Option<usize>,
}

impl<'a> Table<'a> {
    fn open(file: &'a LocalFile, layout: &Layout, format: &'a Format) -> Result<Self, SourceError> {
        let settings = &format.settings;
        let header = Search { file, settings, columns: layout.columns }.run()?;
        let fields = layout.columns.iter().enumerate().filter_map(|(index, &column)| {
            let convention = match column.kind {
                Kind::Text => None,
                Kind::Number => settings.decimal.map(|mark| mark as usize),
                Kind::Date => settings.dates.map(|order| order as usize),
            };
            Some(Field { column, place: header.place(index)?, convention })
        });
        let mut table = Self { file, format, fields: fields.collect(), header };
        table.settle_spellings()?;
        Ok(table)
    }

    fn settle_spellings(&mut self) -> Result<(), SourceError> {
        let is_open = |field: &Field| field.column.kind != Kind::Text && field.convention.is_none();
        let mut open: Vec<_> =
            self.fields.iter().positions(is_open).map(|at| (at, Evidence::default())).collect();
        if open.is_empty() {
            return Ok(());
        }
        self.each_row(|row| {
            for (at, evidence) in &mut open {
                let field = &self.fields[*at];
                let Some(Cell::Text(text)) = row.cells.get(field.place) else { continue };
                if field.column.kind == Kind::Date {
                    evidence.see(row.number, text, date::read(text.trim(), &self.format.time_zone));
                } else if let Some((readings, _)) = amount::read(text) {
                    evidence.see(row.number, text, readings);
                }
            }
        })?;
        for (at, evidence) in open {
            let column = self.fields[at].column;
            self.fields[at].convention = evidence.settle().map_err(|(row, doubt)| {
                let fix = match column.kind {
                    Kind::Date => r#"table.dates = "day-first" or "month-first""#,
                    _ => r#"table.decimal = "," or ".""#,
                };
                let problem = Problem::new(&self.file.name, format!("{doubt} Set {fix}."));
                SourceError::Changed(problem.at_row(row).in_column(self.heading(column)))
            })?;
        }
        Ok(())
    }

    fn each_row(&self, mut visit: impl FnMut(&Row)) -> Result<(), SourceError> {
        self.header.grid.each_row(self.file, &self.format.settings, &mut |number, cells| {
            if Some(number) > self.header.row && !cells.iter().all(Cell::is_empty) {
                visit(&Row { table: self, cells, number });
            }
            ControlFlow::Continue(())
        })
    }

    /// What a row is, if it is there for the reader's eye and holds no record.
    fn furniture(&self, row: &Row) -> Option<&'static str> {
        let (place, first) = row.cells.iter().find_position(|cell| !cell.is_empty())?;
        let first = first.text();
        if self.header.headings.get(place).is_some_and(|heading| *heading == first) {
            return Some("it repeats the header.");
        }
        let is_total = ["total", "totales", "totalgeneral", "subtotal", "grandtotal"]
            .contains(&fold(&first).as_str());
        let is_rule = || row.cells.iter().all(|it| it.text().chars().all(|it| "-=_ ".contains(it)));
        is_total.then_some("it is a total.").or_else(|| is_rule().then_some("it is a ruled line."))
    }

    /// A separator too many or too few moves every later value into the wrong column.
    fn check_width(&self, row: &Row) -> Result<(), Problem> {
        let headings = &self.header.headings;
        let named = headings.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
        let spills = row.cells.iter().skip(headings.len()).any(|cell| !cell.is_empty());
        if matches!(self.header.grid, Grid::Delimited(_)) && (spills || row.cells.len() < named) {
            return Err(row.remark(format!(
                "it has {} cells and the header has {}. Put values that hold a separator in \
                 quotation marks, and check that the row is whole.",
                row.cells.len(),
                headings.len()
            )));
        }
        Ok(())
    }

    fn field(&self, column: Column) -> Option<&Field> {
        self.fields.iter().find(|field| field.column.name == column.name)
    }

    fn heading(&self, column: Column) -> &str {
        self.field(column).map_or(column.name, |field| &self.header.headings[field.place])
    }
}
