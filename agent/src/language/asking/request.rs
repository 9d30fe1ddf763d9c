//! What a question asks for, before its subject and its columns are settled.

use std::collections::BTreeSet;

use govexe_core::{Date, Kind};
use govexe_tools::{
    query::{Ask, Cell, Filter, Operator, Subject, Table},
    rules::KindWords,
};
use serde::{Deserialize, Serialize};

use super::{lexicon::Mark, period::Span};

/// No step is reported with these words alone, so a message that opens with one asks for it.
pub(super) const NEVER_NEWS: [&str; 6] =
    ["owed", "remaining", "advance_outstanding", "progress", "value", "due"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// In the order in which they are named, each with whether it is in the plural.
    pub(super) subjects: Vec<(Subject, bool)>,
    pub scope: Scope,
    pub(super) columns: Vec<String>,
    /// The measures that a row must have, as in "works with debt".
    pub(super) had: Vec<String>,
    pub(super) filters: Vec<Filter>,
    /// Each of these gets an answer of its own, as in "late or stopped".
    pub(super) either: Vec<Filter>,
    /// Conditions on measures, which may be on a group's total.
    pub(super) bounds: Vec<Filter>,
    pub(super) kinds: Vec<Kind>,
    pub(super) by: Vec<String>,
    /// Whether the groups are themselves what is asked for, as in "which contractors".
    pub(super) lists_groups: bool,
    /// With whether the largest comes first.
    pub(super) order: Option<(bool, Option<String>)>,
    pub(super) limit: Option<u32>,
    pub(super) periods: Vec<Span>,
    pub(super) as_of: Option<Date>,
    pub(super) marks: BTreeSet<Mark>,
    pub(super) goes_on: bool,
    /// The works or the groups that its answer singled out, as "the three largest" does.
    pub(super) picked: Option<Filter>,
    /// Whether it asks even with no question mark.
    #[serde(skip)]
    pub asks: bool,
    /// The words that name its works.
    #[serde(skip)]
    pub naming: Vec<String>,
    /// The words that nothing was made of.
    pub unknown: Vec<String>,
    /// The clauses that were passed over.
    #[serde(skip)]
    pub asides: Vec<String>,
}

/// The works that a question names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scope {
    /// Ids or serials.
    pub works: Vec<String>,
    /// Any of these titles, in any of these places. If they are paired, each title has its own.
    pub(super) titles: Vec<String>,
    pub(super) places: Vec<String>,
    pub(super) is_paired: bool,
    pub(super) is_plural: bool,
    /// On contractors, agencies and numbers, and on what is left out.
    pub(super) others: Vec<Filter>,
}

impl Scope {
    pub fn is_empty(&self) -> bool {
        self.filters().is_empty()
    }

    /// The ways to look for its works, the strictest first. A title may only mention a place.
    pub fn readings(&self) -> Vec<Vec<Filter>> {
        let mut strict = self.filters();
        strict.push(Filter::new("place", Operator::Has, &self.places));
        let is_mixed = !(self.titles.is_empty() || self.places.is_empty());
        is_mixed.then_some(strict).into_iter().chain([self.filters()]).collect()
    }

    pub fn filters(&self) -> Vec<Filter> {
        let Self { works, titles, places, .. } = self;
        let both = |(title, place): (&String, &String)| format!("{title} {place}");
        let named = match (titles.is_empty(), places.is_empty()) {
            (true, _) => Filter::new("place", Operator::Has, places),
            (_, true) => Filter::new("title", Operator::Has, titles),
            _ if self.is_paired => {
                Filter::new("name", Operator::Has, titles.iter().zip(places).map(both))
            }
            _ => {
                let each = titles.iter().flat_map(|title| places.iter().map(move |it| (title, it)));
                Filter::new("name", Operator::Has, each.map(both))
            }
        };
        let own = [Filter::new("work", Operator::Is, works), named].into_iter();
        own.filter(|it| !it.values.is_empty()).chain(self.others.iter().cloned()).collect()
    }
}

impl Request {
    /// One that says nothing but which work it is about, if any.
    pub fn about(work: Option<String>) -> Self {
        Self { scope: Scope { works: Vec::from_iter(work), ..Scope::default() }, ..Self::default() }
    }

    /// Keeps only the names of a work. In news, a contractor may be the bank or the insurer.
    pub fn naming_a_work(self) -> Self {
        let mut scope = Scope { works: Vec::new(), ..self.scope };
        scope.others.retain(|it| it.column == "contract" && it.operator == Operator::Is);
        Self { scope, naming: self.naming, ..Self::default() }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    pub(super) fn names(&self, subject: Subject) -> bool {
        self.subjects.iter().any(|(it, _)| *it == subject)
    }

    /// Whether it speaks of one work, as in "the school of Crespo".
    pub fn means_one_work(&self) -> bool {
        let Scope { works, titles, places, others, is_plural, .. } = &self.scope;
        let is_number = |it: &Filter| {
            it.operator == Operator::Is
                && it.values.len() == 1
                && ["contract", "tender", "file_number"].contains(&it.column.as_str())
        };
        let is_titled = titles.len() == 1 && places.len() < 2 && !is_plural;
        let is_of_many = self.subjects.contains(&(Subject::Works, true))
            || self.has(Mark::Every) && is_titled && places.is_empty();
        works.len() == 1 || (is_titled || others.iter().any(is_number)) && !is_of_many
    }

    /// Whether it asks for more than where some work stands.
    pub fn is_a_query(&self) -> bool {
        let lists = [&self.columns, &self.by].iter().any(|it| !it.is_empty());
        let picks = [&self.filters, &self.either, &self.bounds].iter().any(|it| !it.is_empty());
        let marks = [Mark::HowMuch, Mark::HowMany, Mark::Amount, Mark::Who];
        lists
            || picks
            || self.is_an_overview()
            || !self.kinds.is_empty()
            || self.order.is_some()
            || self.subjects.iter().any(|it| *it != (Subject::Works, false))
            || marks.iter().any(|it| self.has(*it))
    }

    /// Whether it asks how all the works stand, and nothing more.
    pub(super) fn is_an_overview(&self) -> bool {
        let asks_more = !(self.columns.is_empty()
            && self.by.is_empty()
            && self.filters.is_empty()
            && self.bounds.is_empty()
            && self.either.is_empty());
        self.has(Mark::Status)
            && self.scope.is_empty()
            && (self.subjects == [(Subject::Works, true)]
                || self.subjects.is_empty() && (self.has(Mark::Every) || self.has(Mark::Request)))
            && !(asks_more || self.has(Mark::Workbook) || self.order.is_some())
    }

    pub fn asks_only_how_it_stands(&self) -> bool {
        let wants_more = [Mark::Workbook, Mark::Document, Mark::Who].iter().any(|it| self.has(*it));
        !(self.is_a_query() || self.has_a_time() || wants_more)
    }

    /// Whether it picks steps in a way that the plain question of who signed cannot.
    pub fn needs_a_query_of_steps(&self) -> bool {
        let is_of_many = !self.scope.is_empty() && !self.means_one_work();
        self.has(Mark::Who)
            && (is_of_many
                || self.order.is_some()
                || self.has_a_time()
                || self.refers_back()
                || self.scope.works.is_empty() && !self.scope.is_empty())
    }

    pub fn sets_a_time_or_an_amount(&self) -> bool {
        self.has_a_time()
            || self.order.is_some()
            || self.has(Mark::HowMuch)
            || !self.bounds.is_empty()
            || self.unknown.iter().any(|it| it.contains(char::is_numeric))
    }

    /// Whether a kind of step is among those that it speaks of. If it speaks of none, all are.
    pub fn takes(&self, kind: &Kind, words: &KindWords) -> bool {
        let of_subjects = [(Subject::Certificates, "certified"), (Subject::Payments, "paid")];
        let of_subjects = of_subjects.into_iter().filter(|it| self.names(it.0)).map(|it| it.1);
        let moved = Vec::from_iter(of_subjects.chain(self.had.iter().map(String::as_str)));
        moved.is_empty() && self.kinds.is_empty()
            || self.kinds.contains(kind)
            || words.moves.iter().any(|it| moved.contains(&it.as_str()))
    }

    /// Whether it asks for some figure of a step, as "amount of the last certificate" does.
    pub fn says_more_than_a_step(&self) -> bool {
        self.columns.len() > 1
            || self.order.is_some()
            || self.is_a_list()
            || self.has(Mark::Amount)
            || self.has(Mark::Average)
    }

    /// Whether it would pick among the works that share a name, as "is any bridge late?" does.
    pub fn picks_among_namesakes(&self) -> bool {
        self.scope.places.is_empty()
            && !(self.filters.is_empty() && self.by.is_empty() && self.order.is_none())
            && self.subjects.iter().all(|it| it.0 <= Subject::Contracts)
    }

    /// Whether it speaks of many rows.
    pub fn is_a_list(&self) -> bool {
        self.subjects.iter().any(|(_, is_plural)| *is_plural) || !self.by.is_empty()
    }

    /// Whether it is plainly after a list or a figure, and so is no news and no order.
    pub fn is_plainly_a_query(&self) -> bool {
        let marks = [Mark::HowMuch, Mark::HowMany, Mark::Workbook, Mark::Document, Mark::Topic];
        self.is_a_list()
            || self.bounds.is_empty()
                && self.columns.first().is_some_and(|it| NEVER_NEWS.contains(&it.as_str()))
            || marks.iter().any(|it| self.has(*it))
    }

    /// Whether it only asks if some step took place.
    pub fn is_yes_or_no(&self) -> bool {
        self.filters.is_empty()
            && self.periods.is_empty()
            && self.columns.len() + self.kinds.len() == 1
            && self.columns.iter().all(|it| ["certified", "paid"].contains(&it.as_str()))
            && !(self.is_plainly_a_query()
                || [Mark::Which, Mark::When, Mark::Who].iter().any(|it| self.has(*it)))
    }

    /// Whether it has a word that only an earlier question gives a sense to.
    pub(super) fn points_back(&self) -> bool {
        let marks = [
            Mark::Those,
            Mark::Its,
            Mark::Workbook,
            Mark::Which,
            Mark::Average,
            Mark::Document,
            Mark::When,
        ];
        self.goes_on || self.limit.is_some() || marks.iter().any(|it| self.has(*it))
    }

    /// Whether a word that was not understood looks like a name, which may be another work's.
    pub fn has_a_name_unknown(&self) -> bool {
        self.unknown.iter().any(|it| it.starts_with(|c: char| c.is_uppercase() || c.is_numeric()))
    }

    /// Notes the works that its answer singles out, as "the three largest" does.
    pub fn single_out(&mut self, query: &Ask, table: &Table) {
        let is_one = self.subjects.first().is_none_or(|(_, is_plural)| !is_plural);
        let count = self.limit.map_or(usize::from(is_one), |it| it as usize);
        let is_ranked =
            self.order.is_some() && (query.subject <= Subject::Contracts || self.lists_groups);
        let rows = table.rows.iter().take(if is_ranked { count } else { 0 });
        let names = Vec::from_iter(rows.filter_map(|row| match (&row.source, row.cells.first()) {
            (Some(source), _) => Some(source.project.to_string()),
            (None, Some(Cell::Text(name))) if self.lists_groups => Some(name.clone()),
            _ => None,
        }));
        let column = query.by.first().map_or("work", String::as_str);
        self.picked = (!names.is_empty()).then(|| Filter::new(column, Operator::Is, names));
    }

    /// Whether it asks for the last of something.
    pub fn wants_the_last(&self) -> bool {
        self.order == Some((true, Some("date".to_owned())))
    }

    pub fn rows_wanted(&self) -> Option<u32> {
        self.limit
    }

    /// Whether it says that it is about the same work as the message before.
    pub fn refers_back(&self) -> bool {
        self.goes_on || self.has(Mark::Those) || self.has(Mark::Its)
    }

    pub fn has_a_time(&self) -> bool {
        !self.periods.is_empty() || self.as_of.is_some()
    }
}
