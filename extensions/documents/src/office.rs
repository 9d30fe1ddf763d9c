//! Word and Excel files. A row is a line with tabs between its cells, and a sheet is a page.

use std::io::{BufRead, BufReader, Cursor, Read};

use calamine::{DataRef, Reader, SheetVisible, Xlsx, XlsxError};
use quick_xml::{escape::resolve_xml_entity, events::Event};
use zip::ZipArchive;

use crate::{Error, MAX_TEXT_BYTES};

/// Markup is many times the size of its text.
const MAX_XML_BYTES: u64 = 16 * MAX_TEXT_BYTES as u64;

pub(crate) fn text(bytes: &[u8]) -> Result<String, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Error::Damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return workbook(bytes).map_err(|_| Error::Damaged);
    }
    let body = archive.by_name("word/document.xml").map_err(|_| Error::UnknownFormat)?;
    if body.size() > MAX_XML_BYTES {
        return Err(Error::TooMuchText);
    }
    document(BufReader::new(body.take(MAX_XML_BYTES))).map_err(|_| Error::Damaged)
}

/// Text that tracked changes deleted is in another element, and so is left out.
fn document(xml: impl BufRead) -> Result<String, quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut text, mut buffer) = (String::new(), Vec::new());
    let (mut in_text, mut cells) = (false, 0_usize);
    while text.len() <= MAX_TEXT_BYTES {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "t" => in_text = true,
                "tc" => cells += 1,
                // With attributes it sets a tab stop, and is no tab.
                "tab" if tag.attributes().next().is_none() => text.push('\t'),
                "noBreakHyphen" => text.push('-'),
                "br" if tag.contains("\"page\"") => text.push('\x0c'),
                "br" | "cr" => text.push('\n'),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "t" => in_text = false,
                "tc" => {
                    cells = cells.saturating_sub(1);
                    text.truncate(text.trim_end_matches('\n').len());
                    text.push(if cells == 0 { '\t' } else { '\n' });
                }
                "p" | "tr" => text.push('\n'),
                _ => {}
            },
            Event::Text(run) if in_text => text.push_str(&run),
            Event::GeneralRef(name) if in_text => match name.resolve_char_ref()? {
                Some(character) => text.push(character),
                None => text.push_str(resolve_xml_entity(&name).unwrap_or_default()),
            },
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(text)
}

/// Cell by cell, since one stray cell far away would make a whole grid enormous.
fn workbook(bytes: &[u8]) -> Result<String, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().to_vec();
    let mut text = String::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let Ok(mut cells) = workbook.worksheet_cells_reader(&sheet.name) else { continue };
        let mut last_row = None;
        while let Some(cell) = cells.next_cell()?.filter(|_| text.len() <= MAX_TEXT_BYTES) {
            let Some(shown) = show(cell.get_value()) else { continue };
            let row = Some(cell.get_position().0);
            text.extend([if row == last_row { "\t" } else { "\n" }, &shown]);
            last_row = row;
        }
        text.push('\x0c');
    }
    Ok(text)
}

/// Numbers and dates are written so that no notation can read them in another way.
fn show(cell: &DataRef) -> Option<String> {
    Some(match cell {
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) => text.clone(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) if number.fract() == 0.0 => number.to_string(),
        DataRef::Float(number) => format!("{number:.2}"),
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        DataRef::Bool(_) | DataRef::DurationIso(_) | DataRef::Error(_) | DataRef::Empty => {
            return None;
        }
    })
}
