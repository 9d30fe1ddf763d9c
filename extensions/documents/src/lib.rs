//! Turns the files that officials send into pages of text.
//!
//! Only [`plain_text`] is fit to run inside the daemon. The rest parses whatever a file claims to
//! be, and belongs in a process with limits on its time and memory.

mod email;
mod error;
mod format;
mod office;
mod pdf;
mod programs;

use std::path::Path;

pub use email::{Attachment, attachments};
pub use error::Error;
pub use format::Format;
use govexe_reading::Page;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub const MAX_PAGES: usize = 5_000;
/// Of all the pages of a document. A thousand dense pages hold about 4 MB.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// How images are read.
#[derive(Debug, Clone, Copy)]
pub struct Ocr<'a> {
    /// Tesseract's name for it, such as `spa`.
    pub language: &'a str,
    pub max_pages: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    pub pages: Vec<Page>,
    /// Scanned pages past [`Ocr::max_pages`].
    pub unread_pages: Vec<u32>,
}

/// Reads a file of any supported format. Working files go in `scratch`.
pub fn read(bytes: &[u8], ocr: Ocr, scratch: &Path) -> Result<Contents, Error> {
    let pages = match Format::of(bytes)? {
        Format::Pdf => return pdf::read(bytes, ocr, scratch),
        Format::Image => {
            let image = programs::working_file(bytes, scratch)?;
            paginate(&programs::recognise(image.path(), ocr.language)?, true)
        }
        Format::Office => paginate(&office::text(bytes)?, false),
        Format::Email => paginate(&email::body(bytes)?, false),
        Format::Text => plain_text(bytes),
    };
    Ok(Contents { pages: pages?, unread_pages: Vec::new() })
}

/// Reads UTF-8, or UTF-16 with its byte order mark. A form feed parts the pages.
pub fn plain_text(bytes: &[u8]) -> Result<Vec<Page>, Error> {
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::TooMuchText);
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => paginate(&text, false),
        _ => Err(Error::UnknownFormat),
    }
}

fn paginate(text: &str, scanned: bool) -> Result<Vec<Page>, Error> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::TooMuchText);
    }
    if text.split_terminator('\x0c').nth(MAX_PAGES).is_some() {
        return Err(Error::TooManyPages);
    }
    let page = |(number, text)| Page { number, text: tidy(text), scanned };
    Ok((1..).zip(text.split_terminator('\x0c')).map(page).collect())
}

/// Composed accents, plain spaces, no blank lines, and two spaces for any wider gap.
fn tidy(text: &str) -> String {
    let visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}');
    let plain = |c: char| match c {
        '\r' | '\n' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => c,
        _ if c.is_whitespace() || c.is_control() => ' ',
        _ => c,
    };
    let text: String = text.nfc().filter(visible).map(plain).collect();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| {
        let columns = line.split("  ").map(|column| column.trim_matches(' '));
        columns.filter(|column| !column.is_empty()).collect::<Vec<_>>().join("  ")
    });
    lines.collect::<Vec<_>>().join("\n")
}
