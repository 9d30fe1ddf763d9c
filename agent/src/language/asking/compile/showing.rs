//! Which columns an answer shows, in what order, and how many rows.

use govexe_core::{Text, say};
use govexe_query::Vocabulary;
use govexe_tools::query::{
    Ask, Holds, Operator,
    Subject::{Certificates, Contracts, Guarantees},
};

use super::{Compiler, Mark, main_measure};

/// What is shown beside a column or a condition, where the subject has it.
const BESIDE: [(&str, &[&str]); 16] = [
    ("contracts", &["budget"]),
    ("increase", &["amended", "redetermined", "increase_share"]),
    ("budget_spent", &["budget", "paid"]),
    ("retained_share", &["retained"]),
    ("stopped_since", &["days_stopped"]),
    ("progress_gap", &["certified_share", "progress"]),
    ("late", &["due", "days_late", "progress"]),
    ("overdue", &["due", "days_late"]),
    ("days_late", &["due"]),
    ("due", &["days_late", "extra_days"]),
    ("progress", &["planned", "certified_share"]),
    ("amended_share", &["contracted", "amended"]),
    ("redetermined_share", &["contracted", "redetermined"]),
    ("over_budget", &["budget", "contracted"]),
    ("days_stopped", &["stopped_since"]),
    ("idle_days", &["last_act"]),
];
const SUMMARY: [&str; 6] = ["progress", "late", "certified", "paid", "owed", "agency"];
/// How many rows back a total up.
const FEW: u32 = 10;

impl Compiler<'_> {
    pub(super) fn show(&self, query: &mut Ask) -> Result<(), Text> {
        let (request, subject) = (&self.request, query.subject);
        let is_measure = |it: &&str| self.vocabulary.column(it).is_some_and(|it| it.is_measure());
        let conditions = query.filters.iter().chain(&query.having).map(|it| it.column.as_str());
        let conditions =
            Vec::from_iter(conditions.filter(|it| !["name", "had", "count"].contains(it)));
        let asked = Vec::from_iter(request.columns.iter().map(String::as_str));
        let measure = asked.iter().chain(&conditions).copied().find(|it| {
            is_measure(it)
                && query.filters.iter().all(|own| own.column != *it || own.operator != Operator::Is)
        });
        if request.has(Mark::HowMuch)
            && measure.is_none()
            && request.subjects.is_empty()
            && request.kinds.is_empty()
            && !request.has(Mark::Amount)
            && asked.is_empty()
            && conditions.len() <= request.scope.filters().len()
        {
            return Err(say!("question-how-much-of-what"));
        }
        let mut columns = Vec::new();
        if request.by.is_empty() {
            let has_own =
                asked.iter().any(|it| self.holds(it) == Some(Holds::Money)) && subject <= Contracts;
            let usual = Vocabulary::usual(subject).iter().copied();
            columns
                .extend(usual.filter(|it| !has_own || *it != "value" || request.has(Mark::Amount)));
            // Over a period a work's value is only what it grew by, and beside a debt it would distract.
            let owes = asked.contains(&"owed") || conditions.contains(&"owed");
            columns.retain(|it| {
                !(*it == "value" && query.from.is_some() || *it == "certified" && owes)
            });
            columns.extend(asked.iter().chain(&conditions));
            let is_summary =
                request.has(Mark::Status) || request.has(Mark::Workbook) && asked.is_empty();
            columns.extend(SUMMARY.iter().filter(|_| is_summary && subject <= Contracts));
            let date = self.date_column();
            columns.extend(
                ["stopped_since", "received"].iter().filter(|it| date.as_deref() == Some(**it)),
            );
            let beside =
                BESIDE.iter().filter(|it| asked.contains(&it.0) || conditions.contains(&it.0));
            let is_its_own = |it: &&&str| {
                self.is_of(it, subject)
                    && (**it != "extra_days" || self.work.is_some() && subject <= Contracts)
            };
            columns.extend(beside.flat_map(|it| it.1).filter(is_its_own));
            columns
                .extend((request.has(Mark::When) && subject == Certificates).then_some("paid_on"));
        } else {
            columns.extend(asked.iter().copied().filter(is_measure));
            columns.extend(
                conditions
                    .iter()
                    .copied()
                    .filter(|it| self.holds(it) == Some(Holds::Money) && Some(*it) == measure),
            );
            columns.extend(columns.is_empty().then_some(main_measure(subject)));
            columns.push("count");
            query.by = request
                .by
                .iter()
                .map(String::as_str)
                .chain(asked.iter().copied().filter(|it| !is_measure(it)))
                .map(str::to_owned)
                .collect();
        }
        query.by.dedup();
        let largest = measure.unwrap_or(main_measure(subject));
        let by_time = query.by.iter().any(|it| it == "month" || it == "year");
        let (is_descending, order) = match &request.order {
            Some((is_descending, column)) => {
                (*is_descending, Some(column.as_deref().unwrap_or(largest)))
            }
            None if by_time || self.work.is_some() && subject <= Contracts => (false, None),
            None if !query.by.is_empty() => {
                (true, Some(if request.has(Mark::HowMany) { "count" } else { columns[0] }))
            }
            None if subject == Certificates => (false, Some("date")),
            None if subject == Guarantees => (false, Some("due")),
            None if subject > Contracts => (false, Some("date")),
            None => (true, measure),
        };
        query.order = order.map(|it| format!("{}{it}", if is_descending { "-" } else { "" }));
        columns.extend(order.filter(|it| !query.by.iter().any(|own| own == it)));
        for name in columns {
            query
                .columns
                .extend(query.columns.iter().all(|it| it != name).then(|| name.to_owned()));
        }
        let is_total = request.has(Mark::HowMuch) || request.has(Mark::HowMany);
        let is_brief = query.by.is_empty() && is_total && !request.has(Mark::Workbook);
        (query.limit, query.average) =
            (request.limit.or(is_brief.then_some(FEW)), request.has(Mark::Average));
        Ok(())
    }
}
