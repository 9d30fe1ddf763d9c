//! Tables as CSV and as a workbook. In both, a user's text stays text.

use std::io::Write;

use govexe_core::{Amount, Language, Locale, text::printable};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use strum::VariantArray;

use crate::{
    Portfolio, Subject,
    tables::{Cell, Column},
};

/// Without it, Excel does not take a file for UTF-8.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet keeps 15 digits of a number.
const EXACT_CENTS: u128 = 10_u128.pow(15);
/// The workbook of more steps than this goes through temporary files, a row at a time.
const MOST_STEPS_IN_MEMORY: usize = 100;

pub fn csv(
    mut out: impl Write,
    portfolio: &Portfolio,
    subject: Subject,
    language: Language,
) -> anyhow::Result<()> {
    let locale = portfolio.configuration.locale().to(language);
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let (mut writer, mut has_header) = (csv::Writer::from_writer(out), false);
    for work in portfolio.works() {
        for row in portfolio.rows(subject, &work?) {
            if !std::mem::replace(&mut has_header, true) {
                writer.write_record(row.iter().map(|(header, _)| inert(&locale.say(header))))?;
            }
            writer.write_record(row.iter().map(|(_, cell)| match cell {
                None => String::new(),
                Some(Cell::Text(text)) => inert(&locale.say(text)),
                Some(Cell::Number(number)) => number.to_string(),
                Some(Cell::Decimal(number)) => number.to_string(),
                Some(Cell::Amount(amount)) => amount.to_string(),
                Some(Cell::Date(date)) => date.to_string(),
            }))?;
        }
    }
    if !has_header {
        writer.write_record(None::<&str>)?;
    }
    Ok(writer.flush()?)
}

/// CSV has no types, so what a spreadsheet would run as a formula gets an apostrophe.
pub fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

pub fn xlsx(
    out: impl Write + Send,
    portfolio: &Portfolio,
    language: Language,
) -> anyhow::Result<()> {
    let locale = portfolio.configuration.locale().to(language);
    let mut workbook = Workbook::new();
    for subject in Subject::VARIANTS {
        let sheet = match portfolio.steps > MOST_STEPS_IN_MEMORY {
            true => workbook.add_worksheet_with_constant_memory()?,
            false => workbook.add_worksheet(),
        };
        sheet.set_name(locale.say(&subject.name()))?.set_freeze_panes(1, 1)?;
    }
    let style = Style {
        locale: &locale,
        bold: Format::new().set_bold(),
        money: Format::new().set_num_format("#,##0.00"),
        day: Format::new().set_num_format("yyyy-mm-dd"),
    };
    let mut written = vec![0; Subject::VARIANTS.len()];
    for work in portfolio.works() {
        let work = work?;
        for (index, (subject, last)) in Subject::VARIANTS.iter().zip(&mut written).enumerate() {
            for cells in portfolio.rows(*subject, &work) {
                *last += 1;
                style.write(workbook.worksheet_from_index(index)?, *last, &cells)?;
            }
        }
    }
    Ok(workbook.save_to_writer(out)?)
}

struct Style<'a> {
    locale: &'a Locale,
    bold: Format,
    money: Format,
    day: Format,
}

impl Style<'_> {
    /// Writes a row, after the headers if it is the first.
    fn write(&self, sheet: &mut Worksheet, row: u32, cells: &[Column]) -> anyhow::Result<()> {
        let Self { locale, bold, money, day } = self;
        for (column, (header, _)) in (0..).zip(cells).filter(|_| row == 1) {
            sheet.write_string_with_format(0, column, locale.say(header), bold)?;
            sheet.set_column_width(column, 22)?;
        }
        for (column, (_, cell)) in (0..).zip(cells) {
            match cell {
                None => continue,
                Some(Cell::Text(text)) => sheet.write_string(row, column, locale.say(text)),
                Some(Cell::Number(number)) => sheet.write_number(row, column, *number as f64),
                Some(Cell::Decimal(number)) => sheet.write_number(row, column, number.to_f64()),
                Some(Cell::Amount(amount)) => match exact(*amount) {
                    Some(number) => sheet.write_number_with_format(row, column, number, money),
                    None => sheet.write_string(row, column, amount.to_string()),
                },
                // A spreadsheet's calendar begins in 1900.
                Some(Cell::Date(date)) => match ExcelDateTime::parse_from_str(&date.to_string()) {
                    Ok(date) => sheet.write_datetime_with_format(row, column, date, day),
                    Err(_) => sheet.write_string(row, column, date.to_string()),
                },
            }?;
        }
        Ok(())
    }
}

fn exact(amount: Amount) -> Option<f64> {
    (amount.cents().unsigned_abs() < EXACT_CENTS).then(|| amount.cents() as f64 / 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_begins_a_formula_and_no_amount_is_rounded() {
        let written = ["=1+1", "\t@SUM(A1)", " -2", "+54 343", "Ruta 11 = 2"].map(inert);
        assert_eq!(written, ["'=1+1", "' @SUM(A1)", "' -2", "'+54 343", "Ruta 11 = 2"]);
        let cell = |amount: &str| exact(amount.parse().unwrap()).map(|it| it.to_string());
        assert_eq!(cell("9999999999999.99").as_deref(), Some("9999999999999.99"));
        assert_eq!(cell("99999999999999.99"), None);
    }
}
