//! A query's result as a model reads it.

use govexe_core::Language;
use govexe_query::Vocabulary;
use govexe_tools::query::{Ask, Cell, Heading, Holds, Table};

/// The most rows that one query of a model's gives.
pub const MOST_ROWS: u32 = 60;
/// These never hold a person's name.
const IMPERSONAL: [&str; 6] = ["work", "title", "month", "year", "certificate", "step"];

/// It is worded as the official's table is, so that a figure can be copied. The query's own values
/// are not repeated, or a model could have any figure given back to it.
pub fn text(vocabulary: &Vocabulary, query: &Ask, table: &Table, language: Language) -> String {
    let cell = |(heading, cell): (&Heading, &Cell)| {
        let may_be_private = matches!(heading.holds, Holds::Text | Holds::Serial)
            && !IMPERSONAL.contains(&heading.name.as_str());
        match vocabulary.say(heading, cell) {
            Some(_) if table.personal && may_be_private => {
                "(shown only to the official)".to_owned()
            }
            text => text.map(|it| it.get(language).replace(['|', '\n'], " ")).unwrap_or_default(),
        }
    };
    let row =
        |cells: &[Cell]| Vec::from_iter(table.columns.iter().zip(cells).map(cell)).join(" | ");
    let Table { count, works, total, .. } = table;
    let mut lines = vec![format!("Found: {count}. Works: {works}. Rows: {total}.")];
    let years = [query.from, query.until, query.as_of].into_iter().flatten();
    lines.extend(years.map(|day| format!("Year: {}", day.0.year())));
    lines.dedup();
    lines.push(Vec::from_iter(table.columns.iter().map(|it| it.name.as_str())).join(" | "));
    lines.extend(table.rows.iter().map(|it| row(&it.cells)));
    lines.push(format!("Totals: {}", row(&table.totals)));
    lines.extend(Vocabulary::gaps(table.gaps).iter().map(|it| it.get(language).to_owned()));
    lines.join("\n") + "\n"
}
