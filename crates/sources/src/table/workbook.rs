//! The sheets of an xlsx workbook, a row at a time.

use std::{fmt::Display, fs::File, io::BufReader};

use calamine::{DataRef, Reader, SheetType, Xlsx};
use govexe_core::Date;
use jiff::civil;

use super::{
    TableSettings,
    grid::{Cell, Visit},
};
use crate::{LocalFile, SourceError, text::fold};

const MAX_UNPACKED_GIGABYTES: u128 = 2;
/// The format's own limit.
const MAX_COLUMNS: usize = 16_384;

/// The sheet that the settings name, or else all of them.
pub fn sheets(
    file: &LocalFile,
    settings: &TableSettings,
) -> Result<impl Iterator<Item = String>, SourceError> {
    let archive = zip::ZipArchive::new(file.open()?).map_err(|error| damaged(file, error))?;
    if archive.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_GIGABYTES << 30) {
        let reason = format!("it unpacks to over {MAX_UNPACKED_GIGABYTES} GB. Save it as CSV.");
        return Err(SourceError::changed(&file.name, reason));
    }
    let sheets = open(file)?.sheets_metadata().to_vec();
    Ok(sheets
        .into_iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .map(|sheet| sheet.name)
        .filter(|name| settings.sheet.as_ref().is_none_or(|wanted| fold(wanted) == fold(name))))
}

pub fn each_row(file: &LocalFile, sheet: &str, visit: Visit) -> Result<(), SourceError> {
    let mut workbook = open(file)?;
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(|it| damaged(file, it))?;
    let (mut row, mut cells) = (0, Vec::new());
    while let Some(next) = reader.next_cell().map_err(|error| damaged(file, error))? {
        let (at, column) = next.get_position();
        let (at, column) = (u64::from(at) + 1, column as usize);
        if at != row {
            if visit(row, &cells).is_break() {
                return Ok(());
            }
            row = at;
            cells.clear();
        }
        let value = cell(next.get_value());
        if !value.is_empty() && column < MAX_COLUMNS {
            cells.resize(cells.len().max(column + 1), Cell::EMPTY);
            cells[column] = value;
        }
    }
    _ = visit(row, &cells);
    Ok(())
}

fn cell<'a>(value: &DataRef<'a>) -> Cell<'a> {
    let text = |text: &dyn Display| Cell::Text(text.to_string().into());
    match value {
        DataRef::Empty => Cell::EMPTY,
        DataRef::SharedString(it) => Cell::Text((*it).into()),
        DataRef::String(it) | DataRef::DateTimeIso(it) | DataRef::DurationIso(it) => text(it),
        DataRef::Int(it) => text(it),
        DataRef::Bool(it) => text(it),
        DataRef::Error(it) => text(it),
        DataRef::Float(it) => Cell::Number(*it),
        DataRef::DateTime(it) => {
            let (year, month, day, ..) = it.to_ymd_hms_milli();
            civil::Date::new(year.cast_signed(), month.cast_signed(), day.cast_signed())
                .map_or(Cell::Number(it.as_f64()), |day| Cell::Day(Date(day)))
        }
    }
}

fn open(file: &LocalFile) -> Result<Xlsx<BufReader<File>>, SourceError> {
    Xlsx::new(BufReader::new(file.open()?)).map_err(|error| damaged(file, error))
}

fn damaged(file: &LocalFile, error: impl Display) -> SourceError {
    let reason = format!("it is not a whole xlsx workbook ({error}). Save it as xlsx or CSV.");
    SourceError::changed(&file.name, reason)
}
