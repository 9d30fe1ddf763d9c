//! A file as rows of cells, whichever way it was saved.

use std::{borrow::Cow, io::Read, ops::ControlFlow};

use govexe_core::Date;

use super::{TableSettings, delimited, json, workbook};
use crate::{LocalFile, SourceError};

#[derive(Debug, Clone)]
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    Number(f64),
    Day(Date),
}

impl Cell<'_> {
    pub const EMPTY: Self = Self::Text(Cow::Borrowed(""));

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => text.trim().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Day(day) => day.to_string().into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }

    /// Empty, or one of the ways of writing that nothing is known.
    pub fn is_absent(&self) -> bool {
        const ABSENT: [&str; 9] = ["", "-", "—", "n/a", "na", "n/d", "s/d", "null", "none"];
        let is_one = |text: &str| ABSENT.iter().any(|it| it.eq_ignore_ascii_case(text));
        matches!(self, Self::Text(text) if is_one(text.trim()))
    }
}

/// Takes a row's number and cells, and says whether to go on.
pub type Visit<'v> = &'v mut dyn FnMut(u64, &[Cell]) -> ControlFlow<()>;

/// One way in which a file might hold the table.
#[derive(Debug, Clone)]
pub enum Grid {
    Delimited(u8),
    Sheet(String),
    /// Records, under these keys.
    Json(Vec<String>),
}

impl Grid {
    /// The content decides, since an address has no extension and a file's may be wrong.
    /// A JSON list with no records has no keys to show, and is given the `expected` ones.
    pub fn candidates(
        file: &LocalFile,
        settings: &TableSettings,
        expected: Vec<String>,
    ) -> Result<Vec<Self>, SourceError> {
        let changed = |reason| Err(SourceError::changed(&file.name, reason));
        let mut start = Vec::new();
        (crate::decoded(file, None)?.take(512).read_to_end(&mut start))
            .map_err(|error| SourceError::down(&file.name, error))?;
        match start.trim_ascii_start() {
            [] if start.len() < 512 => changed("it is empty. Export it again."),
            [b'P', b'K', 3, 4, ..] => {
                Ok(workbook::sheets(file, settings)?.map(Self::Sheet).collect())
            }
            [0xD0, 0xCF, 0x11, 0xE0, ..] => changed(
                "it is an old or locked workbook. Save it as xlsx or CSV, with no password.",
            ),
            [b'<', ..] => changed("it is a web page, not a table. Save it as xlsx or CSV."),
            [b'{' | b'[', rest @ ..]
                if matches!(rest.trim_ascii_start(), [b'{' | b'"' | b']' | b'}', ..]) =>
            {
                Ok(vec![Self::Json(json::keys(file, settings)?.unwrap_or(expected))])
            }
            _ => Ok(b",;\t|".map(Self::Delimited).into()),
        }
    }

    pub fn each_row(
        &self,
        file: &LocalFile,
        settings: &TableSettings,
        visit: Visit,
    ) -> Result<(), SourceError> {
        match self {
            Self::Delimited(separator) => delimited::each_row(file, settings, *separator, visit),
            Self::Sheet(name) => workbook::each_row(file, name, visit),
            Self::Json(keys) => json::each_row(file, settings, keys, visit),
        }
    }
}
