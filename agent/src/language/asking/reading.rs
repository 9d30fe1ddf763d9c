//! Says what each part of a question is for, from its neighbours.

mod figures;

use govexe_core::{
    Kind,
    accounts::{AMENDED, REDETERMINED},
};
use govexe_query::Vocabulary;
use govexe_tools::{
    query::{Filter, Holds, Mention, Operator, Subject},
    rules::Service,
};

use super::{
    lexicon::{Figure, Mark, Part},
    period::Unit,
    request::Request,
    scan::Item,
};

/// The columns that a question may list the values of, as in "which contractors".
pub(super) const GROUPS: [&str; 6] =
    ["supplier", "agency", "place", "funding_source", "insurer", "inspecting_office"];

/// A second question begins at a word such as "how many", if it has something of its own to count.
pub fn requests(items: &[Item], service: &Service, vocabulary: &Vocabulary) -> Vec<Request> {
    let picks = |it: &Item| matches!(it.part, Part::Subject(_) | Part::Where(_));
    let counts = |it: &Item| picks(it) || matches!(it.part, Part::Column(_));
    let begins = |at: &usize| {
        let (before, own) = items.split_at(*at);
        let asks = [Mark::HowMuch, Mark::HowMany, Mark::Which].iter().any(|it| own[0].is(*it));
        let is_apart = before.last().is_some_and(|it| it.is(Mark::And) || it.ends_a_clause);
        asks && is_apart && before.iter().any(counts) && own.iter().any(picks)
    };
    let read =
        |items| Reader { items, at: 0, request: Request::default(), service, vocabulary }.read();
    let Some(second) = (1..items.len()).find(begins) else { return vec![read(items)] };
    let (mut first, mut second) = (read(&items[..second]), read(&items[second..]));
    if second.scope.is_empty() {
        second.scope = first.scope.clone();
    } else if first.scope.is_empty() && second.subjects.is_empty() {
        first.scope = second.scope.clone();
    }
    if second.subjects.is_empty() {
        second = second.after(first.clone());
    }
    vec![first, second]
}

struct Reader<'a> {
    items: &'a [Item],
    at: usize,
    request: Request,
    service: &'a Service,
    vocabulary: &'a Vocabulary,
}

impl<'a> Reader<'a> {
    fn read(mut self) -> Request {
        self.request.goes_on = self.items.first().is_some_and(|it| it.is(Mark::And));
        let mut denial: Option<&Item> = None;
        while let Some(item) = self.items.get(self.at) {
            self.at += 1;
            match &item.part {
                Part::Mark(Mark::Not) => denial = Some(item),
                Part::Mark(mark) => self.mark(*mark, item),
                // In "except the works of Roads", what is denied comes after the noun.
                Part::Subject(subject) | Part::One(subject)
                    if *subject == Subject::Works && denial.is_some() => {}
                Part::Column(name) if denial.is_some() && self.introduces(name) => {}
                part => {
                    if self.take(part, denial.take().is_some()).is_none() {
                        self.request.unknown.push(item.text.clone());
                    }
                }
            }
        }
        self.request.unknown.extend(denial.map(|it| it.text.clone()));
        self.request
    }

    fn ahead(&self, by: usize) -> Option<&'a Part> {
        self.items.get(self.at + by).map(|it| &it.part)
    }

    /// The part so many before the one that is being read.
    fn behind(&self, by: usize) -> Option<&'a Part> {
        self.items.get(self.at.checked_sub(by + 1)?).map(|it| &it.part)
    }

    fn follows(&self, mark: Mark) -> bool {
        self.behind(1) == Some(&Part::Mark(mark))
    }

    fn holds(&self, column: &str) -> Option<Holds> {
        self.vocabulary.column(column).map(|it| it.holds)
    }

    /// Whether a word such as "contractor" only says what the name after it is.
    fn introduces(&self, column: &str) -> bool {
        matches!(self.ahead(0), Some(Part::Name(it))
            if it.column == column || column == "supplier" && it.column == "supplier_tax_id")
    }

    fn mark(&mut self, mark: Mark, item: &Item) {
        match mark {
            Mark::First if matches!(self.behind(1), Some(Part::Order(..))) => {}
            Mark::Last | Mark::First | Mark::Next => {
                let column = if mark == Mark::Next { "due" } else { "date" };
                let is_one =
                    matches!(self.ahead(0), Some(Part::One(_) | Part::Kind(_) | Part::Column(_)));
                self.request.order = Some((mark == Mark::Last, Some(column.to_owned())));
                self.request.limit = self.request.limit.or(is_one.then_some(1));
                self.request
                    .filters
                    .extend("overdue=false".parse().ok().filter(|_| mark == Mark::Next));
            }
            // "For each" at the end is of the rows, but "by" has lost its noun.
            Mark::Per if self.ahead(0).is_none() && !self.request.is_a_list() => {
                self.request.unknown.push(item.text.clone())
            }
            Mark::Percent if self.share().is_some() => self.request.columns.extend(self.share()),
            Mark::Before
            | Mark::After
            | Mark::Million
            | Mark::Percent
            | Mark::Vague
            | Mark::Aside
            | Mark::Record => {
                self.request.marks.insert(mark);
                self.request.unknown.push(item.text.clone());
            }
            _ => drop(self.request.marks.insert(mark)),
        }
    }

    /// Returns `None` if the part has no place in a query.
    fn take(&mut self, part: &Part, is_denied: bool) -> Option<()> {
        match part {
            Part::Subject(subject) | Part::One(subject) => {
                return self.subject(*subject, matches!(part, Part::Subject(_)), is_denied);
            }
            Part::Column(name) => return self.column(name, is_denied),
            Part::Where(filter) => self.condition(filter.clone(), is_denied),
            Part::Name(name) => self.name(name, is_denied),
            Part::Kind(kind) if self.balance_of(kind).is_some() => {
                return self.column(self.balance_of(kind)?, is_denied);
            }
            Part::Kind(kind) if is_denied => {
                self.request.filters.push(Filter::new("had", Operator::IsNot, [kind]));
            }
            Part::Work(id) if is_denied => {
                self.request.scope.others.push(Filter::new("work", Operator::IsNot, [id]));
            }
            Part::Compare(it) => return self.bound(if is_denied { it.opposite() } else { *it }),
            _ if is_denied => return None,
            Part::Work(id) => self.request.scope.works.push(id.clone()),
            Part::Kind(kind) => self.request.kinds.push(kind.clone()),
            Part::By(name) => self.request.by.push(name.clone()),
            Part::Order(is_descending, column) => self.order(*is_descending, column.clone()),
            Part::Period(span) if self.follows(Mark::AsOf) => self.request.as_of = span.until,
            Part::Period(span) => self.request.periods.push(*span),
            Part::Unit(unit) if self.follows(Mark::Per) || self.follows(Mark::Which) => {
                let by = [(Unit::Month, "month"), (Unit::Year, "year")];
                self.request.by.push(by.iter().find(|it| it.0 == *unit)?.1.to_owned());
            }
            // "How many days late" asks for a column that is shown anyway.
            Part::Unit(Unit::Day) if self.follows(Mark::HowMany) => {}
            Part::Figure(figure) => return self.figure(figure),
            Part::Ordinal(number) if self.ahead(0) == Some(&Part::Column("certified".into())) => {
                self.at += 1;
                self.numbered(Subject::Certificates, "certificate", &number.to_string());
            }
            _ => return None,
        }
        Some(())
    }

    /// The balance that a kind of step is known by. It has what an imported work came in with too.
    fn balance_of(&self, kind: &Kind) -> Option<&'static str> {
        let own = self.service.kinds.get(kind).filter(|it| it.marks.is_none())?;
        [AMENDED, REDETERMINED]
            .into_iter()
            .find(|name| own.moves.iter().any(|it| it.as_str() == *name))
    }

    /// Takes the number of a paper, if one comes next.
    fn number(&mut self) -> Option<&'a str> {
        let Some(Part::Figure(figure)) = self.ahead(0) else { return None };
        let is_measured = matches!(self.ahead(1), Some(Part::Unit(_) | Part::Mark(Mark::Percent)));
        (!is_measured && !self.items[self.at - 1].ends_a_clause).then(|| {
            self.at += 1;
            figure.text.as_str()
        })
    }

    fn numbered(&mut self, subject: Subject, column: &str, number: &str) {
        let mut numbers = vec![number];
        while self.ahead(0) == Some(&Part::Mark(Mark::And))
            && matches!(self.ahead(1), Some(Part::Figure(_)))
        {
            self.at += 1;
            numbers.extend(self.number());
        }
        self.request.subjects.push((subject, false));
        self.request.filters.push(Filter::new(column, Operator::Is, numbers));
    }

    fn subject(&mut self, subject: Subject, is_plural: bool, is_denied: bool) -> Option<()> {
        let (key, absence) = match subject {
            Subject::Works => ("work", None),
            Subject::Contracts => ("contract", Some("contracts")),
            Subject::Certificates => ("certificate", Some("certified")),
            Subject::Payments => ("order", Some("paid")),
            Subject::Guarantees => ("policy", Some("policies")),
            Subject::Steps => ("step", None),
        };
        // Only the policies in force are counted, so those words add nothing.
        let is_in_force =
            matches!(self.ahead(0), Some(Part::Where(it)) if it.to_string() == "overdue=false");
        self.at += usize::from(is_denied && subject == Subject::Guarantees && is_in_force);
        if is_denied && !matches!(self.ahead(0), Some(Part::Where(_))) {
            self.request.filters.push(Filter::new(absence?, Operator::Is, [0]));
        } else if is_denied {
            return None;
        } else if self.follows(Mark::Per) && subject <= Subject::Contracts && !self.introduces(key)
        {
            self.request.by.push(key.to_owned());
        } else if let Some(number) =
            (!is_plural || subject == Subject::Certificates).then(|| self.number()).flatten()
        {
            match subject {
                Subject::Works => self.request.scope.works.push(format!("{number:0>4}")),
                _ => self.numbered(subject, key, number),
            }
        } else {
            self.request.subjects.push((subject, is_plural));
        }
        Some(())
    }

    fn column(&mut self, name: &str, is_denied: bool) -> Option<()> {
        let holds = self.holds(name)?;
        let is_measure =
            matches!(holds, Holds::Money | Holds::Count | Holds::Days | Holds::Percent);
        let is_shown = self.items[..self.at].iter().any(|it| it.is(Mark::Showing));
        if self.introduces(name) {
            return Some(());
        } else if holds == Holds::Flag {
            self.condition(Filter::new(name, Operator::Is, [true]), is_denied);
        } else if is_denied {
            let nothing = is_measure.then_some(0);
            self.request.filters.push(Filter::new(name, Operator::Is, nothing));
        } else if let Some(number) =
            (holds == Holds::Serial || name == "certified").then(|| self.number()).flatten()
        {
            match name {
                "certified" => self.numbered(Subject::Certificates, "certificate", number),
                "order" | "invoice" => self.numbered(Subject::Payments, name, number),
                "act_number" | "step" => self.numbered(Subject::Steps, name, number),
                _ => self.request.scope.others.push(Filter::new(name, Operator::Is, [number])),
            }
        } else if self.follows(Mark::Per) && matches!(holds, Holds::Text | Holds::Code) {
            self.request.by.push(name.to_owned());
        } else if GROUPS.contains(&name)
            && self.request.subjects.is_empty()
            && self.request.by.is_empty()
            && !is_shown
        {
            self.request.by.push(name.to_owned());
            self.request.lists_groups = true;
        } else {
            self.request.columns.push(name.to_owned());
            self.request.had.extend((holds == Holds::Money && !is_shown).then(|| name.to_owned()));
        }
        Some(())
    }

    fn condition(&mut self, mut filter: Filter, is_denied: bool) {
        if is_denied {
            filter.operator = filter.operator.opposite();
        }
        let is_listed = self.follows(Mark::And) && matches!(self.behind(2), Some(Part::Where(_)))
            || matches!(self.behind(1), Some(Part::Where(_)))
                && self.items[self.at - 2].ends_a_clause;
        let is_state = |it: &Filter| it.column == "state" && it.operator == Operator::Is;
        let Request { filters, either, .. } = &mut self.request;
        // A work has one state, so "late and stopped" may be two lists, and is answered as two.
        let last = filters.last().filter(|_| either.is_empty()).or(either.last());
        if is_listed && !is_denied && last.is_some_and(|it| is_state(it) || is_state(&filter)) {
            let first = filters.pop_if(|_| either.is_empty());
            either.extend(first.into_iter().chain([filter]));
        } else if !filters.contains(&filter) {
            filters.push(filter);
        }
    }

    fn name(&mut self, name: &Mention, is_denied: bool) {
        self.request.naming.push(self.items[self.at - 1].text.clone());
        let is_title =
            |it: Option<&Part>| matches!(it, Some(Part::Name(it)) if it.column == "title");
        let continues = is_title(self.behind(1)) && !self.items[self.at - 2].ends_a_clause;
        let (scope, value) = (&mut self.request.scope, name.value.clone());
        let is_number = !GROUPS.contains(&name.column.as_str()) && name.column != "title";
        let operator = if is_number || name.is_whole { Operator::Is } else { Operator::Has };
        let operator = if is_denied { operator.opposite() } else { operator };
        match (name.column.as_str(), scope.titles.last_mut()) {
            ("title", Some(last)) if !is_denied && continues => *last = format!("{last} {value}"),
            ("title", _) if !is_denied => {
                scope.is_paired =
                    !scope.places.is_empty() && scope.titles.len() == scope.places.len();
                scope.is_plural |= name.is_plural;
                scope.titles.push(value);
            }
            ("place", _) if !is_denied => scope.places.push(value),
            (column, _) => {
                let own = Filter::new(column, operator, [value]);
                let is_alike = |it: &&mut Filter| it.column == column && !is_denied;
                match scope.others.iter_mut().find(is_alike) {
                    Some(earlier) => {
                        let is_loose =
                            own.operator == Operator::Has && earlier.operator == Operator::Is;
                        earlier.operator = if is_loose { Operator::Has } else { earlier.operator };
                        earlier.values.extend(own.values);
                    }
                    None => scope.others.push(own),
                }
            }
        }
    }

    /// "The most" is of the measure that comes next, if one does.
    fn order(&mut self, is_descending: bool, column: Option<String>) {
        let rest = self.items[self.at..].iter().map(|it| &it.part);
        // "The agency with the most late works" counts them.
        let counts = self.request.lists_groups && matches!(self.ahead(1), Some(Part::Subject(_)));
        let next =
            rest.filter(|it| !matches!(it, Part::Mark(_))).take(1).find_map(|part| match part {
                Part::Column(name) if name == "late" => Some("days_late".into()),
                Part::Column(name) if !GROUPS.contains(&name.as_str()) => Some(name.clone()),
                Part::Where(_) if counts => Some("count".into()),
                Part::Where(it) if ["late", "overdue"].contains(&it.column.as_str()) => {
                    Some("days_late".into())
                }
                Part::Subject(_) if self.request.lists_groups => Some("count".into()),
                _ => None,
            });
        // "The largest number of" is of a measure, if one follows.
        let column = column.filter(|it| it != "count" || next.is_none());
        let earlier = self.request.order.take().and_then(|(_, column)| column);
        self.request.order = Some((is_descending, column.or(next).or(earlier)));
    }
}
