//! The answer to a composed query: how it was taken, its totals, its rows and what it may lack.

use govexe_core::{Text, say};
use govexe_query::Vocabulary;
use govexe_tools::{
    chat::Block,
    query::{Ask, Cell, Heading, Holds, Line, Subject, Table},
};

use super::{fact, findings::entries, lines};

/// These say what they are without a label.
const BARE: [&str; 7] = ["work", "title", "state", "supplier", "kind", "date", "month"];

/// The whole answer. That about one work gives each of its figures a line.
pub fn answer(vocabulary: &Vocabulary, query: &Ask, table: &Table) -> Vec<Block> {
    let is_of_one = query.filters.iter().any(|it| it.column == "work" && it.values.len() == 1);
    let only = match &table.rows[..] {
        [only] if is_of_one && query.subject <= Subject::Contracts && query.by.is_empty() => only,
        _ => return [totals(vocabulary, query, table), rows(vocabulary, query, table)].concat(),
    };
    let facts = table.columns.iter().zip(&only.cells).map(|(heading, cell)| {
        let value = vocabulary.say(heading, cell).unwrap_or_else(|| say!("question-unrecorded"));
        fact(heading.label.clone(), value)
    });
    let cited = only.source.iter().map(|it| fact(Text::default(), entries(&[it.tx])));
    let taken = Block::Line(say!("question-taken", query = table.taken));
    [taken]
        .into_iter()
        .chain(facts)
        .chain(cited)
        .chain(lines(Vocabulary::gaps(table.gaps)))
        .collect()
}

/// How the question was taken, and its totals.
pub fn totals(vocabulary: &Vocabulary, query: &Ask, table: &Table) -> Vec<Block> {
    let mut blocks = vec![Block::Line(say!("question-taken", query = table.taken))];
    let subject = Vocabulary::subject(query.subject);
    blocks.push(Block::Line(match query.subject {
        Subject::Works => say!("question-found", subject = subject, count = table.count),
        _ => say!("question-found-in", subject = subject, count = table.count, works = table.works),
    }));
    if let Some(first) = table.columns.first().filter(|_| !query.by.is_empty()) {
        blocks.push(Block::Line(say!(
            "question-groups",
            column = first.label,
            count = table.total
        )));
    }
    [blocks, sums(vocabulary, query, table)].concat()
}

pub fn sums(vocabulary: &Vocabulary, query: &Ask, table: &Table) -> Vec<Block> {
    let totals = table.columns.iter().zip(&table.totals).filter(|(it, _)| match it.holds {
        Holds::Money => true,
        Holds::Count => !["count", "contracts", "policies"].contains(&it.name.as_str()),
        // The share of the totals is itself a total, while days and progress have only a mean.
        _ => query.average || matches!(it.name.as_str(), "paid_share" | "budget_spent"),
    });
    Vec::from_iter(totals.filter_map(|(heading, cell)| {
        let label = if query.average { "question-mean" } else { "question-total" };
        Some(fact(say!(label, column = heading.label), vocabulary.say(heading, cell)?))
    }))
}

/// The rows, and what they leave out.
fn rows(vocabulary: &Vocabulary, query: &Ask, table: &Table) -> Vec<Block> {
    let more = (table.total as usize).saturating_sub(table.rows.len());
    let more = (more > 0).then(|| say!("question-more", count = more));
    let notes = lines(more.into_iter().chain(Vocabulary::gaps(table.gaps)));
    [first_rows(vocabulary, query, table), notes].concat()
}

pub fn first_rows(vocabulary: &Vocabulary, query: &Ask, table: &Table) -> Vec<Block> {
    let is_asked = |heading: &Heading| heading.name != "imported" || !query.by.is_empty();
    let row = |Line { cells, source }: &Line| {
        let mut said =
            table.columns.iter().zip(cells).enumerate().filter_map(|(at, (heading, cell))| {
                let is_bare = BARE.contains(&heading.name.as_str()) || at < query.by.len();
                let value = vocabulary
                    .say(heading, cell)
                    .or((at == 0).then(|| say!("question-unrecorded")))?;
                match cell {
                    Cell::Flag(false) if !is_asked(heading) => None,
                    _ if is_bare && heading.holds != Holds::Flag => Some(value),
                    _ => Some(say!("question-cell", column = heading.label, value = value)),
                }
            });
        let (label, value) = (said.next().unwrap_or_default(), Text::join(said, " · "));
        Block::Fact { label, value, note: source.as_ref().map(|it| entries(&[it.tx])) }
    };
    table.rows.iter().map(row).collect()
}
