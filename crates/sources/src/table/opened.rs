//! A table whose header has been found and whose spellings are settled.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{
    Column, Format, Layout, Row, amount, date,
    grid::{Cell, Grid},
    header::{Header, Search},
    layout::Kind,
    spelling::Evidence,
};
use crate::{LocalFile, Problem, SourceError, text::fold};

const TOTALS: [&str; 5] = ["total", "totales", "totalgeneral", "subtotal", "grandtotal"];

pub struct Table<'a> {
    pub file: &'a LocalFile,
    pub format: &'a Format,
    header: Header,
    fields: Vec<Field>,
    /// The fewest cells of a full row. Some systems end every row with a separator.
    width: usize,
}

/// A wanted column, as this file has it.
pub struct Field {
    column: Column,
    pub place: usize,
    pub convention: Option<usize>,
}

impl<'a> Table<'a> {
    pub fn open(
        file: &'a LocalFile,
        layout: &Layout,
        format: &'a Format,
    ) -> Result<Self, SourceError> {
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
        let mut table = Self { file, format, fields: fields.collect(), header, width: 0 };
        table.survey()?;
        Ok(table)
    }

    /// Learns the width of the rows, and the spelling of each column that no setting fixes.
    fn survey(&mut self) -> Result<(), SourceError> {
        let is_open = |field: &Field| field.column.kind != Kind::Text && field.convention.is_none();
        let mut open: Vec<_> =
            self.fields.iter().positions(is_open).map(|at| (at, Evidence::default())).collect();
        let mut width = usize::MAX;
        self.each_row(|row| {
            if row.cells.len() >= self.header.headings.len() {
                width = width.min(row.cells.len());
            }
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
        self.width = width;
        for (at, evidence) in open {
            let column = self.fields[at].column;
            self.fields[at].convention =
                evidence.settle(column.usual).map_err(|(row, doubt)| {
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

    pub fn each_row(&self, mut visit: impl FnMut(&Row)) -> Result<(), SourceError> {
        self.header.grid.each_row(self.file, &self.format.settings, &mut |number, cells| {
            if Some(number) > self.header.row && !cells.iter().all(Cell::is_empty) {
                visit(&Row { table: self, cells, number });
            }
            ControlFlow::Continue(())
        })
    }

    /// What a row is, if it is there for the reader's eye and holds no record.
    pub fn furniture(&self, row: &Row) -> Option<&'static str> {
        let filled = || row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        let is_figure =
            |at| self.fields.iter().any(|it| it.place == at && it.column.kind == Kind::Number);
        let (place, first) = filled().next().map(|(place, cell)| (place, cell.text()))?;
        let is_alone = filled().nth(1).is_none();
        if self.header.headings.get(place).is_some_and(|heading| *heading == first) {
            Some("it repeats the header.")
        } else if TOTALS.contains(&fold(&first).as_str()) || filled().all(|(at, _)| is_figure(at)) {
            Some("it is a total.")
        } else if filled().all(|(_, cell)| cell.text().chars().all(|it| "-=_ ".contains(it))) {
            Some("it is a ruled line.")
        } else {
            // A line with a separator in it is a record saved with another one.
            let is_prose = first.contains(' ') && !first.contains([',', ';', '\t', '|']);
            (is_alone && is_prose).then_some("it is a line of text.")
        }
    }

    /// A separator too many or too few moves every later value into the wrong column.
    pub fn check_width(&self, row: &Row) -> Result<(), Problem> {
        let headings = &self.header.headings;
        let named = headings.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
        let spills = row.cells.len() > self.width
            || row.cells.iter().skip(headings.len()).any(|cell| !cell.is_empty());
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

    pub fn field(&self, column: Column) -> Option<&Field> {
        self.fields.iter().find(|field| field.column.name == column.name)
    }

    pub fn heading(&self, column: Column) -> &str {
        self.field(column).map_or(column.name, |field| &self.header.headings[field.place])
    }
}
