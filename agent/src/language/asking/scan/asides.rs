//! Drops a message's small words, and the parts that only say why its question is asked.

use super::{Item, Mark, Part, Unit};

/// The items that are left, and the words of each part that was passed over.
pub fn without(items: &[Item]) -> (Vec<Item>, Vec<String>) {
    let (mut kept, mut asides) = (Vec::<Item>::new(), Vec::new());
    let mut begins_a_sentence = true;
    for clause in clauses(items) {
        let has_begun = kept.iter().any(|it| !it.is_loose());
        let is_apart = begins_a_sentence && clause.last().is_some_and(|it| it.ends_a_sentence);
        let aside = aside(clause, clause.len() < items.len() && (!has_begun || is_apart));
        let passed_over =
            clause[aside.clone()].iter().filter(|it| !matches!(it.part, Part::Name(_)));
        if passed_over.clone().any(|it| it.part == Part::Unknown || it.is(Mark::Vague)) {
            asides.push(Vec::from_iter(passed_over.map(|it| it.text.as_str())).join(" "));
        }
        // What an aside names is still what the question is about.
        let counts =
            |it: &Item| matches!(it.part, Part::Name(_) | Part::Work(_)) || it.is(Mark::Workbook);
        let said = clause.iter().enumerate().filter(|(at, it)| !aside.contains(at) || counts(it));
        kept.extend(said.map(|it| it.1).filter(|it| !it.is_idle()).cloned());
        let pauses = clause.last().is_some_and(|it| it.ends_a_clause);
        kept.last_mut().into_iter().for_each(|it| it.ends_a_clause |= pauses);
        begins_a_sentence = clause.last().is_some_and(|it| it.ends_a_sentence);
    }
    (kept, asides)
}

/// An aside that follows a question begins a clause of its own.
fn clauses(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    let mut has_asked = false;
    items.chunk_by(move |one, next| {
        has_asked |= !one.is_loose();
        let parts = one.ends_a_clause || has_asked && next.is(Mark::Aside);
        has_asked &= !parts;
        !parts
    })
}

/// The part of a clause that sets no condition. It is the words around one such as "it is for", up
/// to a question. In a clause that stands apart it is all of them, if nothing in it is understood.
fn aside(clause: &[Item], stands_apart: bool) -> std::ops::Range<usize> {
    let asks = |it: &Item| {
        [Mark::Request, Mark::HowMuch, Mark::HowMany, Mark::Which, Mark::Status]
            .iter()
            .any(|mark| it.is(*mark))
    };
    if let Some(at) = clause.iter().position(|it| it.is(Mark::Aside)) {
        // In "the minister wants a list of the works", the aside ends where the question begins.
        let end = clause[at..].iter().position(asks).map_or(clause.len(), |it| at + it);
        let start = if clause[..at].iter().all(|it| it.is_loose() && !asks(it)) { 0 } else { at };
        return if clause[at..end].iter().all(Item::is_loose) { start..end } else { 0..0 };
    }
    let is_plain = |it: &Item| {
        let small = [Mark::Mine, Mark::Its, Mark::AsOf, Mark::One, Mark::Vague, Mark::Per];
        it.part == Part::Unknown || it.is_idle() || small.iter().any(|mark| it.is(*mark))
    };
    if stands_apart && clause.iter().all(is_plain) { 0..clause.len() } else { 0..0 }
}

impl Item {
    /// Whether it may be in an aside, as the day and the hour of a visit may.
    fn is_loose(&self) -> bool {
        match &self.part {
            Part::Mark(mark) => {
                ![Mark::Not, Mark::Only, Mark::Record, Mark::Waiting].contains(mark)
            }
            Part::Figure(figure) => figure.whole().is_some_and(|it| it <= 31),
            part => matches!(
                part,
                Part::Unknown
                    | Part::Name(_)
                    | Part::Work(_)
                    | Part::Unit(_)
                    | Part::Shift(Unit::Day, 1)
            ),
        }
    }
}
