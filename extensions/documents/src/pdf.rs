//! A PDF's text layer, and the recognised text of the pages that have none.

use std::{collections::BTreeSet, path::Path, process::Command};

use crate::{
    Contents, Error, MAX_PAGES, paginate,
    programs::{run, working_file},
    qr, scan, tidy,
};

/// A scan that was filed carries a stamp with its number and page, which is shorter than this.
const STAMP_BYTES: usize = 200;
/// An image of this area, a third of an A4 sheet, is the page itself and no logo.
const SCAN_SQUARE_INCHES: f64 = 30.0;

pub(crate) fn read(
    bytes: &[u8],
    language: &str,
    max_scanned: usize,
    scratch: &Path,
) -> Result<Contents, Error> {
    let file = working_file(bytes, scratch)?;
    let pdf = file.path();
    let last = (MAX_PAGES + 1).to_string();
    let text = run(Command::new("pdftotext").args(["-layout", "-l", &last]).arg(pdf).arg("-"))?;
    let mut contents = Contents { pages: paginate(&text, false)?, unread_pages: Vec::new() };
    let scans = scanned_pages(pdf)?;
    let mut images = Vec::new();
    for page in &mut contents.pages {
        // A text layer over a scan is some other program's recognition of it.
        page.scanned = scans.contains(&page.number) || page.text.is_empty();
        if page.scanned
            && page.text.split_whitespace().map(|word| word.len() + 1).sum::<usize>() <= STAMP_BYTES
        {
            images.push(page);
        }
    }
    // A document states what it is at its start, and its filing data at its end.
    let head = max_scanned - max_scanned / 5;
    let tail = images.len().saturating_sub(max_scanned / 5);
    for (position, page) in images.into_iter().enumerate() {
        if (head..tail).contains(&position) {
            contents.unread_pages.push(page.number);
        } else {
            let seen = scan::page(pdf, page.number, language, scratch)?;
            page.text = tidy(&format!("{seen}\n{}", page.text));
        }
    }
    qr::append(pdf, &mut contents.pages, scratch)?;
    Ok(contents)
}

fn scanned_pages(pdf: &Path) -> Result<BTreeSet<u32>, Error> {
    let list = run(Command::new("pdfimages").arg("-list").arg(pdf))?;
    let scan = |line: &str| {
        let columns: Vec<_> = line.split_whitespace().collect();
        let [page, _, _, width, height, .., x_ppi, y_ppi, _, _] = columns[..] else { return None };
        let number = |column: &str| column.parse::<f64>().ok();
        let area = number(width)? / number(x_ppi)? * number(height)? / number(y_ppi)?;
        page.parse().ok().filter(|_| area >= SCAN_SQUARE_INCHES)
    };
    Ok(list.lines().filter_map(scan).collect())
}
