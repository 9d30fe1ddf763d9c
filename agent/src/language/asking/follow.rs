//! A question that builds on the one before it: "and in November?", "only those of Paraná".

use govexe_tools::query::Subject;

use super::{
    lexicon::Mark,
    request::{Request, Scope},
};

/// These are seldom asked of all the works without saying so.
const OF_ONE_WORK: [&str; 6] = ["value", "budget", "contracted", "increase", "remaining", "unpaid"];

impl Request {
    /// Whether it makes sense only after another question.
    pub fn is_a_sequel(&self, earlier: &Self) -> bool {
        let has_own_rows = self.subjects.iter().any(|(_, is_plural)| *is_plural);
        let points_back =
            self.has(Mark::Its) && self.scope.is_empty() && !has_own_rows && !self.lists_groups;
        // After a question about one work, "what does it cost?" is about that work too.
        let is_of_the_same = earlier.means_one_work()
            && self.scope.is_empty()
            && !(self.is_a_list()
                || self.has_a_time()
                || self.has(Mark::Every)
                || self.order.is_some())
            && !self.has(Mark::Topic)
            && self.had.len() + self.kinds.len() > 0
            && self.had.iter().all(|it| OF_ONE_WORK.contains(&it.as_str()));
        let is_whole = !self.subjects.is_empty()
            || !self.had.is_empty()
            || self.has(Mark::HowMuch) && !self.unknown.is_empty()
            || !self.kinds.is_empty()
            || self.lists_groups && (self.order.is_some() || !self.filters.is_empty())
            || !self.scope.is_empty()
                && (self.has(Mark::Status) || self.is_a_query() && !self.has(Mark::Only));
        let says_something =
            self.is_a_query() || self.has_a_time() || !self.scope.is_empty() || self.points_back();
        let is_own = [Mark::Briefing, Mark::Check, Mark::Waiting].iter().any(|it| self.has(*it))
            && !self.refers_back();
        says_something
            && !is_own
            && (self.goes_on || self.has(Mark::Those) || points_back || is_of_the_same || !is_whole)
    }

    /// What it asks, with all that it leaves unsaid taken from the earlier one.
    pub fn after(mut self, mut earlier: Self) -> Self {
        let narrows = self.has(Mark::Only) || self.has(Mark::Those) || self.has(Mark::Not);
        let picks = !(self.filters.is_empty() && self.either.is_empty());
        let is_detail = self.has(Mark::Which) && !self.is_a_query();
        let changes_rows =
            self.subjects.iter().any(|(it, _)| *it != Subject::Works && !earlier.names(*it))
                || !self.kinds.is_empty();
        let asks_more = self.is_a_query() && self.order.is_none() && self.scope.is_empty();
        let is_of_one = earlier.means_one_work() && earlier.lists_groups;
        let is_of_a_group = earlier.lists_groups && (narrows || is_detail || self.has(Mark::Its));
        if let Some(picked) = earlier.picked.take().filter(|it| match it.column.as_str() {
            "work" => asks_more,
            _ => is_of_a_group && self.order.is_none() && self.scope.is_empty(),
        }) {
            if asks_more {
                earlier = Self { unknown: earlier.unknown, ..Self::default() };
                self.columns.extend(self.by.pop_if(|_| self.lists_groups));
            }
            (earlier.by, earlier.lists_groups, earlier.order, earlier.limit) = Default::default();
            match picked.column.as_str() {
                "work" => earlier.scope.works = picked.values,
                _ => earlier.scope.others.push(picked),
            }
        }
        let stands =
            (narrows || self.goes_on || self.had.is_empty() && !changes_rows) && !is_detail;
        // A word that was not understood still stands in the way of a question that only narrows its own.
        self.unknown.extend(earlier.unknown.drain(..).filter(|_| stands));
        let changes_measure = !self.had.is_empty() && self.had != earlier.had;
        // After "the last payment", "and its taxes?" asks for more of that one row.
        let is_of_the_row =
            earlier.limit == Some(1) && narrows && !changes_rows && self.order.is_none();
        if (changes_rows || changes_measure) && !is_of_the_row {
            let is_dated = !earlier.periods.is_empty();
            earlier.subjects.retain(|(it, _)| {
                !changes_rows
                    && (*it <= Subject::Contracts || *it == Subject::Certificates && !is_dated)
            });
            let is_of_work =
                |column: &str| narrows || ["state", "late", "status"].contains(&column);
            earlier.filters.retain(|it| !changes_rows || is_of_work(&it.column));
            (earlier.columns, earlier.kinds, earlier.order) = Default::default();
            earlier.limit = None;
            earlier.had.retain(|_| narrows && !changes_rows);
        }
        if picks && !narrows && self.columns.is_empty() && earlier.had.is_empty() {
            earlier.filters.retain(|it| {
                self.filters.iter().all(|own| own.column != it.column)
                    && !["state", "late"].contains(&it.column.as_str())
            });
            earlier.either.clear();
        }
        earlier.bounds.retain(|it| self.bounds.iter().all(|own| own.column != it.column));
        let is_all = self.has(Mark::Every)
            && self.scope.is_empty()
            && !self.is_a_query()
            && !self.has(Mark::Workbook);
        self.scope =
            if is_all { Scope::default() } else { self.scope.after(earlier.scope, narrows) };
        // A bare month is of the year that was being spoken of.
        let year = earlier.periods.iter().find(|it| !it.is_yearless).and_then(|it| it.from);
        self.periods.iter_mut().for_each(|it| *it = it.in_year_of(year));
        if earlier.as_of.is_some() && self.periods.len() == 1 {
            self.as_of = self.periods.pop().and_then(|it| it.until);
        }
        if !self.has_a_time() {
            (self.periods, self.as_of) = (earlier.periods, earlier.as_of);
        }
        // "Who builds it?" named a column of one work, and no grouping that a sequel could keep.
        if self.by.is_empty()
            && !is_of_one
            && !is_detail
            && !changes_rows
            && self.subjects.is_empty()
        {
            (self.by, self.lists_groups) = (earlier.by, earlier.lists_groups);
        }
        let kept =
            [Mark::HowMuch, Mark::Amount, Mark::Average, Mark::Status, Mark::Document, Mark::Who];
        let is_of_drafts = !changes_rows
            && self.had.is_empty()
            && self.filters.is_empty()
            && !self.has(Mark::Every);
        let keeps = |it: &Mark| match it {
            Mark::Waiting | Mark::Mine => is_of_drafts,
            _ => kept.contains(it) && !(is_detail || changes_rows || changes_measure),
        };
        self.marks.extend(earlier.marks.into_iter().filter(keeps));
        Self {
            subjects: [earlier.subjects, self.subjects].concat(),
            columns: [earlier.columns, self.columns].concat(),
            had: [earlier.had, self.had].concat(),
            filters: [earlier.filters, self.filters].concat(),
            either: [earlier.either, self.either].concat(),
            bounds: [earlier.bounds, self.bounds].concat(),
            kinds: [earlier.kinds, self.kinds].concat(),
            order: self.order.or(earlier.order),
            limit: self.limit.or(earlier.limit),
            ..self
        }
    }
}

impl Scope {
    /// A name takes the place of an earlier one of its kind.
    fn after(mut self, mut earlier: Self, narrows: bool) -> Self {
        let names_a_work = !(self.works.is_empty() && self.titles.is_empty());
        let was_one = !earlier.works.is_empty() || !earlier.titles.is_empty() && !earlier.is_plural;
        if !self.works.is_empty() || was_one && !narrows && !self.others.is_empty() {
            return self;
        }
        earlier.others.retain(|it| self.others.iter().all(|own| own.column != it.column));
        earlier.others.retain(|_| narrows || !names_a_work);
        self.others.extend(earlier.others);
        if !names_a_work && self.places.is_empty() {
            self.works = earlier.works;
        }
        if self.titles.is_empty() {
            (self.titles, self.is_plural) = (earlier.titles, earlier.is_plural);
        }
        if self.places.is_empty() {
            self.places = earlier.places;
        }
        self
    }
}
