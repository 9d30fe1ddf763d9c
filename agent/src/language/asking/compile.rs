//! Settles a request's subject and columns, and what its period applies to.

mod rewording;
mod showing;

use govexe_core::{Date, ProjectId, Text, say};
use govexe_query::Vocabulary;
use govexe_tools::{
    query::{
        Ask, Filter, Holds, Operator,
        Subject::{self, Certificates, Contracts, Guarantees, Payments, Steps, Works},
    },
    rules::Service,
};

use super::{lexicon::Mark, period::Span, request::Request};

/// These stand at an amount on each day. Any other measure moves, and is summed over a period.
const STOCKS: [&str; 8] = [
    "owed",
    "unpaid",
    "retained",
    "advance_outstanding",
    "remaining",
    "value",
    "budget",
    "accrued_interest",
];
/// Every work has these, so to name one asks for no filter.
const PRICES: [&str; 3] = ["value", "budget", "amount"];
const MOST_ANSWERS: usize = 6;

impl Request {
    /// One query for each of its alternatives and periods. `work` is the one work that it means.
    pub fn queries(
        &self,
        work: Option<&ProjectId>,
        service: &Service,
        vocabulary: &Vocabulary,
        today: Date,
    ) -> Result<Vec<Ask>, Text> {
        let either = or_none(&self.either);
        let each = either
            .iter()
            .flat_map(|it| or_none(&self.periods).into_iter().map(move |span| (it, span)));
        let compile = |(filter, period): (&Option<Filter>, Option<Span>)| {
            let mut request = self.clone();
            request.filters.extend(filter.clone());
            request.reword(service, work.is_some(), period.is_some())?;
            Compiler { request, period, work, vocabulary, today }.query()
        };
        let queries = each.map(compile).collect::<Result<Vec<_>, _>>()?;
        if queries.len() > MOST_ANSWERS { Err(say!("question-too-many")) } else { Ok(queries) }
    }
}

fn or_none<T: Clone>(list: &[T]) -> Vec<Option<T>> {
    if list.is_empty() { vec![None] } else { list.iter().cloned().map(Some).collect() }
}

struct Compiler<'a> {
    request: Request,
    period: Option<Span>,
    work: Option<&'a ProjectId>,
    vocabulary: &'a Vocabulary,
    today: Date,
}

impl Compiler<'_> {
    fn holds(&self, name: &str) -> Option<Holds> {
        self.vocabulary.column(name).map(|it| it.holds)
    }

    fn is_of(&self, name: &str, subject: Subject) -> bool {
        self.vocabulary.column(name).is_some_and(|it| it.subjects.contains(&subject))
    }

    /// Every column that the request names.
    fn named(&self) -> impl Iterator<Item = &str> {
        let Request { columns, filters, bounds, by, order, .. } = &self.request;
        let conditions = filters.iter().chain(bounds).map(|it| &it.column);
        let order = order.iter().flat_map(|it| &it.1);
        columns.iter().chain(conditions).chain(by).chain(order).map(String::as_str)
    }

    fn uses(&self, names: &[&str]) -> bool {
        self.named().any(|it| names.contains(&it))
    }

    /// The measures in money that it names and that move over a period.
    fn flows(&self) -> Vec<&str> {
        let moves = |it: &&str| {
            self.holds(it) == Some(Holds::Money) && !STOCKS.contains(it) && *it != "amount"
        };
        let mut flows = Vec::from_iter(self.named().filter(moves));
        flows.dedup();
        flows
    }

    fn query(mut self) -> Result<Ask, Text> {
        let is_dated = !self.flows().is_empty()
            || self.uses(&["due"])
            || !self.request.kinds.is_empty()
            || self.request.names(Payments)
            || self.request.names(Steps);
        if self.request.has(Mark::Today)
            && is_dated
            && !self.uses(&STOCKS)
            && !self.uses(&["state", "late", "overdue"])
        {
            self.period = self.period.or(Some(Span::of(self.today, self.today)));
        }
        let subject = self.subject();
        if subject != Guarantees && self.request.names(Guarantees) {
            return Err(say!("question-too-many"));
        }
        let is_unsaid = self.request.kinds.is_empty() && self.request.had.is_empty();
        if self.request.wants_steps() && subject == Steps && is_unsaid {
            let wanted = [(Certificates, "certified"), (Contracts, "contracted")];
            let mut wanted = wanted.into_iter().filter(|it| self.request.names(it.0));
            let moved = wanted.next().map(|it| Filter::new(it.1, Operator::IsNot, [0]));
            self.request.filters.extend(moved);
            let is_of_import = self.request.names(Certificates);
            self.request
                .filters
                .extend(is_of_import.then(|| Filter::new("imported", Operator::Is, [false])));
        }
        self.adapt(subject);
        let mut query = Ask { subject, as_of: self.request.as_of, ..Ask::default() };
        query.filters = match self.work {
            Some(id) => {
                let of_contract = self.request.scope.filters().into_iter();
                let of_contract =
                    of_contract.filter(|it| ["contract", "supplier"].contains(&it.column.as_str()));
                [Filter::new("work", Operator::Is, [id])].into_iter().chain(of_contract).collect()
            }
            None => self.request.scope.filters(),
        };
        self.apply_period(&mut query)?;
        self.pick(&mut query);
        self.show(&mut query)?;
        Ok(query)
    }

    fn subject(&self) -> Subject {
        let request = &self.request;
        let own = request.subjects.iter().map(|it| it.0).find(|it| *it > Contracts);
        let (flows, is_by_time) = (self.flows(), self.uses(&["month", "year"]));
        let is_of_works = request.names(Works) && self.work.is_none() || request.names(Contracts);
        let is_timed = self.period.is_some() || is_by_time;
        let is_denied = request
            .filters
            .iter()
            .any(|it| flows.contains(&it.column.as_str()) && it.operator == Operator::Is);
        let itemises = !is_denied
            && !self.uses(&STOCKS)
            && !flows.is_empty()
            && (is_by_time
                || request.has(Mark::When)
                || self.uses(&["date"])
                || is_timed && !is_of_works);
        let is_of_supplier = self.uses(&["supplier"])
            && !request.columns.iter().any(|it| it == "supplier")
            || request
                .scope
                .others
                .iter()
                .any(|it| it.column.starts_with("supplier") || it.column == "contract");
        let is_listed = !(is_of_works
            || request.has(Mark::HowMuch)
            || request.has(Mark::Amount)
            || request.has(Mark::Every))
            && request.by.is_empty()
            && request.bounds.is_empty()
            && (request.order.is_none()
                || !request.has(Mark::Topic) && request.subjects.is_empty());
        let wanted = match (own, &flows[..]) {
            _ if request.wants_steps() && own != Some(Payments) => Steps,
            (_, ["paid"]) if !request.kinds.is_empty() => Payments,
            (Some(Certificates), ["paid"])
                if request.has(Mark::When) || is_timed && request.is_a_list() =>
            {
                Payments
            }
            (Some(own), _) if request.kinds.is_empty() || own == Payments || own == Guarantees => {
                own
            }
            _ if !request.kinds.is_empty() => Steps,
            _ if self.uses(&["owed"])
                && self.uses(&["overdue", "late", "due", "days_late", "age"]) =>
            {
                Certificates
            }
            (_, ["paid"]) if itemises => Payments,
            (_, ["certified"]) if itemises => Certificates,
            (_, [flow])
                if is_listed
                    && !is_denied
                    && ["amended", "redetermined", "fined"].contains(flow) =>
            {
                Steps
            }
            _ if itemises && (is_by_time || !is_timed) => Steps,
            _ if request.names(Contracts) || is_of_supplier => Contracts,
            _ => Works,
        };
        let is_adapted =
            |name: &&str| ["amount", "date", "late", "overdue", "count"].contains(name);
        let suits = |it: &Subject| {
            self.named()
                .chain(request.kinds.first().map(|_| "kind"))
                .filter(|name| !is_adapted(name))
                .all(|name| self.is_of(name, *it))
        };
        let others = [Works, Certificates, Guarantees, Payments, Steps];
        let others = others.into_iter().filter(|it| own.is_none() || *it > Contracts);
        [wanted].into_iter().chain(others).find(suits).unwrap_or(wanted)
    }

    /// Gives the words that mean one thing for each subject their column.
    fn adapt(&mut self, subject: Subject) {
        let measure = self.request.had.first().cloned().unwrap_or(main_measure(subject).to_owned());
        let date = match subject {
            Works | Contracts => self.date_column().unwrap_or("start".to_owned()),
            Guarantees => "due".to_owned(),
            _ => "date".to_owned(),
        };
        let Request { columns, filters, bounds, order, by, .. } = &mut self.request;
        for filter in filters.iter_mut() {
            let is_late = ["late", "overdue"].contains(&filter.column.as_str());
            match subject {
                Payments if is_late => {
                    let is_true = (filter.values == ["true"]) == (filter.operator == Operator::Is);
                    let operator = if is_true { Operator::Over } else { Operator::Is };
                    *filter = Filter::new("days_late", operator, [0]);
                }
                Certificates | Guarantees if is_late => filter.column = "overdue".to_owned(),
                _ => {}
            }
        }
        let names = bounds.iter_mut().map(|it| &mut it.column).chain(columns.iter_mut());
        for name in names.chain(order.iter_mut().flat_map(|it| &mut it.1)) {
            match name.as_str() {
                "amount" => name.clone_from(&measure),
                "date" => name.clone_from(&date),
                _ => {}
            }
        }
        by.retain(|it| {
            !(subject == Works && it == "work" || subject == Contracts && it == "contract")
        });
        if by.iter().any(|it| it == "work") {
            by.push("title".to_owned());
        }
    }

    /// The date that it speaks of, other than that of the row itself.
    fn date_column(&self) -> Option<String> {
        let named = self.named().find(|it| *it != "date" && self.holds(it) == Some(Holds::Date));
        let implied =
            self.request.filters.iter().find_map(|it| match it.values.first()?.as_str() {
                "stopped" | "suspended" => Some("stopped_since"),
                "finished" => Some("received"),
                "true" if it.column == "overdue" => Some("due"),
                _ => None,
            });
        let is_of_awards = self.request.subjects.iter().all(|it| it.0 == Contracts)
            && self.request.names(Contracts)
            && self.named().next().is_none();
        named.or(implied).or(is_of_awards.then_some("awarded")).map(str::to_owned)
    }

    fn apply_period(&mut self, query: &mut Ask) -> Result<(), Text> {
        let Some(span) = self.period else { return Ok(()) };
        let moves = !self.flows().is_empty() || self.uses(&["had"]);
        if let Some(column) = self.date_column() {
            let is_ahead = ["due", "warranty_end"].contains(&column.as_str());
            let span = if is_ahead { span.nearest(self.today) } else { span };
            query.filters.extend(span.from.map(|it| Filter::new(&column, Operator::AtLeast, [it])));
            query.filters.extend(span.until.map(|it| Filter::new(&column, Operator::AtMost, [it])));
            // Only what is still owed falls due.
            let falls_due =
                query.subject == Certificates && is_ahead && !self.uses(&["owed", "paid"]);
            query.filters.extend(falls_due.then(|| Filter::new("owed", Operator::Over, [0])));
        } else if query.subject > Contracts || moves && !self.uses(&STOCKS) {
            let span = if query.subject == Guarantees { span.nearest(self.today) } else { span };
            (query.from, query.until) = (span.from, span.until);
        } else if self.uses(&STOCKS)
            && !moves
            && span.until.is_some()
            && span.from < Some(self.today)
        {
            query.as_of = span.until.filter(|it| *it < self.today);
        } else if !(self.uses(&["state"]) && (span.from..=span.until).contains(&Some(self.today))) {
            return Err(say!("question-period-of-what"));
        }
        Ok(())
    }

    /// Adds the conditions. Asked of one work, a condition is a question, and so is shown instead.
    fn pick(&mut self, query: &mut Ask) {
        let is_of_one = self.work.is_some() && query.subject <= Contracts;
        let Request { filters, bounds, had, columns, kinds, .. } = self.request.clone();
        if is_of_one {
            let shown = filters.iter().chain(&bounds).map(|it| it.column.clone());
            return self.request.columns.extend(shown);
        }
        let is_on_totals = self.request.lists_groups;
        let is_idle =
            |it: &Filter| it.operator == Operator::Is && it.values == ["0"] || it.column == "had";
        // Only a work that is under way can be expected to certify.
        if query.from.is_some()
            && query.subject <= Contracts
            && filters.iter().any(is_idle)
            && !self.uses(&["state"])
        {
            query.filters.push(Filter::new("state", Operator::Is, ["running"]));
        }
        query.filters.extend(filters);
        query
            .filters
            .extend((!kinds.is_empty()).then(|| Filter::new("kind", Operator::Is, &kinds)));
        let is_least = matches!(self.request.order, Some((false, _)));
        let is_numbered = query.filters.iter().any(|it| it.column == "certificate")
            || self.work.is_some() && self.request.subjects.contains(&(Certificates, false));
        let is_bound = |name: &String| {
            query
                .filters
                .iter()
                .chain(&bounds)
                .any(|it| it.column.starts_with(name.as_str()) || name == "budget")
        };
        let is_all = self.request.has(Mark::Every) && self.request.names(Works)
            || is_least
            || is_numbered
            || self.request.wants_the_last() && query.subject != Steps
            || columns.iter().any(|it| it.ends_with("_share") || it == "budget_spent");
        let measures = columns.iter().filter(|it| self.holds(it) == Some(Holds::Money));
        let mut measures = Vec::from_iter(measures);
        measures.dedup();
        let wanted = had.iter().filter(|it| {
            !PRICES.contains(&it.as_str()) && !is_bound(it) && *it != main_measure(query.subject)
        });
        let wanted = wanted.filter(|it| !is_all && (measures.len() < 2 || !measures.contains(it)));
        let mut present = Vec::from_iter(wanted.map(|it| Filter::new(it, Operator::IsNot, [0])));
        present.dedup();
        query.filters.extend(present);
        if is_on_totals { &mut query.having } else { &mut query.filters }.extend(bounds);
        // An opening balance has the date of its import, which is no month's work.
        if self.uses(&["month", "year"]) && query.subject != Payments
            || query.subject == Steps && query.from.is_some() && !had.is_empty()
        {
            query.filters.push(Filter::new("imported", Operator::Is, [false]));
        }
    }
}

fn main_measure(subject: Subject) -> &'static str {
    match subject {
        Works | Contracts => "value",
        Certificates => "certified",
        Payments => "paid",
        Guarantees | Steps => "amount",
    }
}
