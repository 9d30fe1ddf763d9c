//! Every measure and dimension, declared once. Each balance of the chart of accounts is one too.
//!
//! A new one is a line here and its label, `ask-column-NAME`. Chat knows it by that label.

use govexe_core::{
    Field, Kind, Money, Stage, Status, Text,
    accounts::{AMENDED, CERTIFIED, CONTRACTED, Mark, PAID, REDETERMINED, RETAINED, VALUE},
    say,
};
use govexe_tools::query::{
    Holds::{self, Code, Count, Date, Days, Flag, Percent, Serial},
    Offered,
    Subject::{self, Certificates, Contracts, Guarantees, Payments, Steps, Works},
};

use govexe_tools::rules::Service;

use self::Level::{Contract, Each, Own, Work};
use crate::{
    row::{Row, STATES, days},
    value::{Sum, Value},
};

/// The facts that are columns as they stand, of a work, of a contract's award and of any item.
pub(crate) const WORK_FACTS: [&str; 8] = [
    "title",
    "agency",
    "place",
    "funding_source",
    "budget_line",
    "inspecting_office",
    "tender",
    "file_number",
];
pub(crate) const CONTRACT_FACTS: [&str; 3] = ["contract", "supplier", "supplier_tax_id"];
pub(crate) const ITEM_FACTS: [&str; 6] =
    ["act_number", "order", "invoice", "policy", "insurer", "reason"];

const ALL: &[Subject] = &[Works, Contracts, Certificates, Payments, Guarantees, Steps];
const POSTED: &[Subject] = &[Works, Contracts, Certificates, Payments, Steps];
const ACCOUNTS: &[Subject] = &[Works, Contracts];
const OWING: &[Subject] = &[Works, Contracts, Certificates];
const DATED: &[Subject] = &[Certificates, Payments, Steps];
const ITEMS: &[Subject] = &[Payments, Guarantees, Steps];
const PAYING: &[Subject] = &[Certificates, Payments];

/// What a column's value depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Work,
    /// A work has one for each of its contracts.
    Contract,
    /// The row itself or, for a work, each of its contracts.
    Each,
    /// The row itself.
    Own,
}

/// It is given the column's name.
type Read = for<'r> fn(&Row<'r>, &str) -> Value<'r>;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub name: &'a str,
    pub holds: Holds,
    pub subjects: &'static [Subject],
    pub(crate) level: Level,
    /// Whether only its value of today is known.
    pub(crate) is_current: bool,
    read: Read,
}

const fn column<'a>(
    name: &'a str,
    holds: Holds,
    level: Level,
    subjects: &'static [Subject],
    read: Read,
) -> Column<'a> {
    Column { name, holds, subjects, level, is_current: false, read }
}

#[rustfmt::skip]
static DECLARED: &[Column<'static>] = &[
    column("count", Count, Own, ALL, |_, _| Value::whole(Some(1))),
    column("works", Count, Own, ALL, |_, _| Value::whole(Some(1))),
    column("work", Holds::Text, Work, ALL, |it, _| Value::code(Some(it.work.id.as_str()))),
    column("name", Holds::Text, Work, ALL, |it, _| Value::Several(["title", "place"].map(|name| it.fact(Some(&it.work.facts), name)).into())),
    column("state", Code, Work, ALL, |it, _| Value::code(Some(it.state()))).current(),
    column("stage", Code, Work, ALL, |it, _| Value::code(Some(<&str>::from(it.work.stage)))).current(),
    column("status", Code, Work, ALL, |it, _| Value::code(Some(<&str>::from(it.work.status)))).current(),
    column("last_act", Date, Work, ALL, |it, _| Value::date(last_act(it))).current(),
    column("idle_days", Days, Work, ALL, |it, _| Value::whole(last_act(it).map(|day| days(day, it.today())))).current(),
    column("budget", Holds::Money, Own, &[Works], |it, _| Value::money(it.work.budget)),
    column("over_budget", Percent, Own, &[Works], over_budget),
    column("budget_spent", Percent, Own, &[Works], |it, _| it.work.budget.map_or(Value::Empty, |all| Value::share(&it.balance(PAID), &all.into()))),
    column("contracts", Count, Own, ACCOUNTS, |it, _| Value::whole(Some(it.contract.map_or(it.work.contracts.len() as i64, |_| 1)))).current(),
    column("had", Code, Own, ACCOUNTS, |it, _| Value::several(it.entries().map(|entry| Value::code(Some(entry.kind.as_str()))))),

    column("currency", Code, Contract, ALL, |it, _| Value::code(it.contract().map(|it| it.currency.to_string()))),
    column("awarded", Date, Contract, ALL, |it, _| Value::date(it.contract().filter(|it| !it.is_imported).and_then(|it| it.opened))),
    column("start", Date, Contract, ALL, |it, _| Value::date(it.contract().and_then(|it| it.clock.schedule.start))),
    column("term", Days, Contract, ALL, |it, _| Value::whole(it.contract().and_then(|it| Some(days(it.clock.schedule.start?, it.clock.agreed_end()?))))),
    column("extra_days", Days, Contract, ALL, |it, _| Value::whole(it.contract().map(|it| it.clock.extra_days))).current(),
    column("progress", Percent, Contract, ALL, |it, _| Value::decimal(it.standing().and_then(|it| it.progress))).current(),
    column("planned", Percent, Contract, ALL, |it, _| Value::decimal(it.standing().and_then(|it| it.planned))).current(),
    column("late", Flag, Contract, ALL, |it, _| it.is_late()).current(),
    column("stopped_since", Date, Contract, ALL, |it, _| Value::date(it.stopped_since())).current(),
    column("days_stopped", Days, Contract, ALL, |it, _| Value::whole(Some(it.stopped_since().map_or(0, |day| days(day, it.today()))))).current(),
    column("received", Date, Contract, ALL, |it, _| Value::date(it.contract().and_then(|it| it.provisional_reception.or(it.final_reception)))),
    column("warranty_end", Date, Contract, ALL, warranty_end),

    column("due", Date, Each, &[Works, Contracts, Certificates, Payments, Guarantees], |it, _| Value::date(it.due())),
    column("overdue", Flag, Each, &[Works, Contracts, Certificates, Guarantees], |it, _| it.is_overdue()),
    column("days_late", Days, Each, &[Works, Contracts, Certificates, Payments], |it, _| Value::whole(it.days_late())),
    column("imported", Flag, Each, POSTED, |it, _| Value::Flag(it.is_imported())),
    column("policies", Count, Each, ACCOUNTS, |it, _| Value::whole(it.contract().map(|own| own.policies.iter().filter(|policy| policy.expires.is_none_or(|day| day >= it.today())).count() as i64))).current(),
    column("last_certificate", Serial, Each, ACCOUNTS, |it, _| Value::code(it.contract().and_then(|it| it.certificates.iter().rfind(|it| !it.number.contains('R'))).map(|it| it.number.as_str()))).current(),

    column(VALUE, Holds::Money, Own, ACCOUNTS, balance),
    column("remaining", Holds::Money, Own, ACCOUNTS, |it, _| Value::Money(it.balance(VALUE).minus(&it.balance(CERTIFIED)))),
    column("unpaid", Holds::Money, Own, ACCOUNTS, |it, _| Value::Money(it.balance(VALUE).minus(&it.balance(PAID)))),
    column("increase", Holds::Money, Own, ACCOUNTS, |it, _| Value::Money(increase(it))),
    column("increase_share", Percent, Own, ACCOUNTS, |it, _| Value::share(&increase(it), &it.balance(CONTRACTED))),
    column("retained_share", Percent, Own, OWING, |it, _| it.share(RETAINED, CERTIFIED)),
    column("amended_share", Percent, Each, ACCOUNTS, |it, _| it.share(AMENDED, CONTRACTED)),
    column("redetermined_share", Percent, Each, ACCOUNTS, |it, _| it.share(REDETERMINED, CONTRACTED)),
    column("progress_gap", Percent, Each, ACCOUNTS, progress_gap).current(),
    column("certified_share", Percent, Own, ACCOUNTS, |it, _| it.share(CERTIFIED, VALUE)),
    column("paid_share", Percent, Own, ACCOUNTS, |it, _| it.share(PAID, VALUE)),
    column("accrued_interest", Holds::Money, Own, OWING, |it, _| Value::Money(it.accrued_interest())),

    column("date", Date, Own, DATED, |it, _| Value::date(it.date())),
    column("month", Holds::Text, Own, DATED, |it, _| Value::code(it.date().map(|day| format!("{}-{:02}", day.0.year(), day.0.month())))),
    column("year", Holds::Text, Own, DATED, |it, _| Value::code(it.date().map(|day| day.0.year().to_string()))),
    column("certificate", Holds::Text, Own, DATED, |it, _| Value::code(it.certificate.map(|it| it.number.as_str()))),
    column("age", Days, Each, &[Certificates], |it, _| Value::whole(it.date().filter(|_| !it.is_imported()).map(|day| days(day, it.day())))),
    column("due_by", Date, Own, &[Certificates], |it, _| Value::date(it.due_by())),
    column("paid_on", Date, Own, PAYING, |it, _| Value::date(it.paid_on())),
    column("days_to_pay", Days, Own, PAYING, |it, _| Value::whole(it.certificate.filter(|it| !it.is_imported).zip(it.paid_on()).map(|(it, paid)| days(it.date, paid)))),
    column("kind", Code, Own, ITEMS, |it, _| Value::code(it.entry.map(|it| it.kind.as_str()))),
    column("step", Serial, Own, ITEMS, |it, _| Value::code(it.entry.map(|it| it.step.to_string()))),
    column("amount", Holds::Money, Own, ITEMS, amount),
    column("days", Count, Own, &[Steps], |it, _| Value::whole(it.entry.and_then(|it| it.days).map(i64::from))),
    column("warned", Flag, Own, POSTED, |it, _| any_entry(it, |entry| entry.is_warned)),
    column("flagged", Flag, Own, POSTED, |it, _| any_entry(it, |entry| entry.is_flagged)),
    column("assigned", Flag, Own, OWING, |it, _| any_entry(it, |entry| entry.marks == Some(Mark::Assignment))),
    column("uncertified", Flag, Own, &[Payments], |it, _| Value::Flag(it.is_uncertified())),
    column("before_contract", Flag, Own, &[Payments], |it, _| Value::Flag(it.contract().is_some_and(|own| !own.is_imported && it.date() < own.opened))),
    column("covers", Code, Own, &[Guarantees], |it, _| Value::code(it.policy.and_then(|it| it.covers.as_ref()).map(Field::as_str))),
];

fn balance<'r>(row: &Row<'r>, name: &str) -> Value<'r> {
    Value::Money(row.balance(name))
}

fn increase(row: &Row<'_>) -> Sum {
    row.balance(AMENDED).plus(&row.balance(REDETERMINED))
}

fn last_act(row: &Row<'_>) -> Option<govexe_core::Date> {
    row.work.entries.iter().filter_map(|it| it.date).max()
}

fn over_budget<'r>(row: &Row<'r>, _: &str) -> Value<'r> {
    let budget = row.work.budget.filter(|_| !row.work.contracts.is_empty()).map(Sum::from);
    budget.map_or(Value::Empty, |it| Value::share(&row.balance(CONTRACTED).minus(&it), &it))
}

fn progress_gap<'r>(row: &Row<'r>, _: &str) -> Value<'r> {
    let physical = Value::decimal(row.standing().and_then(|it| it.progress)).number();
    let both = row.share(CERTIFIED, VALUE).number().zip(physical);
    // Progress is measured to a hundredth of a percent, so a smaller gap is only rounding.
    both.map_or(Value::Empty, |(share, done)| Value::Number((share - done) / 10_000 * 10_000))
}

fn warranty_end<'r>(row: &Row<'r>, _: &str) -> Value<'r> {
    let received = row.contract().and_then(|it| it.provisional_reception).zip(row.deadlines());
    Value::date(received.map(|(day, deadlines)| day.plus_days(deadlines.warranty_days.into())))
}

fn amount<'r>(row: &Row<'r>, _: &str) -> Value<'r> {
    let policy = row.policy.zip(row.contract());
    let guaranteed = policy.map(|(it, own)| Money { amount: it.amount, currency: own.currency });
    Value::money(guaranteed.or(row.entry.and_then(|it| it.amount)))
}

fn any_entry<'r>(row: &Row<'r>, fits: fn(&crate::work::Entry) -> bool) -> Value<'r> {
    Value::Flag(match (row.entry, row.certificate) {
        (Some(entry), _) => fits(entry),
        (_, Some(it)) => it.entries.iter().any(|at| fits(&row.work.entries[*at])),
        _ => row.entries().any(fits),
    })
}

impl Column<'_> {
    const fn current(self) -> Self {
        Self { is_current: true, ..self }
    }

    /// Whether it has a total.
    pub fn is_measure(&self) -> bool {
        matches!(self.holds, Holds::Money | Count | Days | Percent)
    }

    pub(crate) fn of<'r>(&self, row: &Row<'r>) -> Value<'r> {
        if row.subject() == Works && row.contract.is_none() && matches!(self.level, Contract | Each)
        {
            let mut each = row.contracts().map(|it| (self.read)(&it, self.name));
            return match (row.work.contracts.len(), self.holds) {
                (1, _) => each.next().unwrap_or(Value::Empty),
                (_, Count) => Value::Number(each.filter_map(|it| it.number()).sum()),
                _ => Value::several(each),
            };
        }
        (self.read)(row, self.name)
    }
}

/// What a jurisdiction adds to the columns: its balances, and its kinds of step.
pub struct Vocabulary {
    pub balances: Vec<(Field, Text)>,
    pub kinds: Vec<(Kind, Text)>,
}

impl Vocabulary {
    pub fn of(service: &Service) -> Self {
        let kinds = service.kinds.iter().map(|(kind, it)| (kind.clone(), it.label.clone()));
        Self { balances: service.balances.clone(), kinds: kinds.collect() }
    }

    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        let of_work = WORK_FACTS.map(|name| {
            column(name, Holds::Text, Work, ALL, |it, name| it.fact(Some(&it.work.facts), name))
        });
        let of_contract = CONTRACT_FACTS.map(|name| {
            let holds = if name == "supplier" { Holds::Text } else { Serial };
            column(name, holds, Contract, ALL, |it, name| {
                it.fact(it.contract().map(|it| &it.facts), name)
            })
        });
        let of_item = ITEM_FACTS.map(|name| {
            let holds = if ["insurer", "reason"].contains(&name) { Holds::Text } else { Serial };
            let subjects: &[Subject] = match name {
                "order" | "invoice" => &[Payments, Steps],
                "policy" | "insurer" => &[Guarantees, Steps],
                _ => ITEMS,
            };
            column(name, holds, Own, subjects, |it, name| {
                it.fact(it.entry.map(|it| &it.facts), name)
            })
        });
        let is_free = |name: &&str| DECLARED.iter().all(|it| it.name != *name);
        let balances = self.balances.iter().map(|(name, _)| name.as_str()).filter(is_free);
        let balances = balances.map(|name| column(name, Holds::Money, Own, POSTED, balance));
        let facts = of_work.into_iter().chain(of_contract).chain(of_item);
        DECLARED.iter().copied().chain(facts).chain(balances)
    }

    pub fn column(&self, name: &str) -> Option<Column<'_>> {
        self.columns().find(|it| it.name == name)
    }

    pub fn label(&self, column: &str) -> Text {
        let is_declared = DECLARED.iter().any(|it| it.name == column);
        let own = self.balances.iter().find(|(name, _)| name.as_str() == column && !is_declared);
        own.map_or_else(|| say!(&format!("ask-column-{column}")), |(_, label)| label.clone())
    }

    /// Each value that a column of codes may have, with its label. Any currency will do.
    pub fn codes(&self, column: &str) -> Vec<(String, Text)> {
        let state = |code: &str| (code.to_owned(), say!(&format!("ask-state-{code}")));
        let stages =
            [Stage::Mandate, Stage::Planning, Stage::Procurement, Stage::Payment, Stage::Closure];
        let statuses = [Status::Active, Status::Suspended, Status::Closed, Status::Annulled];
        match column {
            "state" => STATES.map(state).into(),
            "status" => statuses.map(|it| state(it.into())).into(),
            "stage" => stages.map(|it| (it.to_string(), it.label())).into(),
            "kind" | "had" => {
                self.kinds.iter().map(|it| (it.0.to_string(), it.1.clone())).collect()
            }
            "covers" => self.balances.iter().map(|it| (it.0.to_string(), it.1.clone())).collect(),
            _ => Vec::new(),
        }
    }

    pub fn offered(&self) -> Vec<Offered> {
        let offered = |it: Column<'_>| Offered {
            name: it.name.to_owned(),
            label: self.label(it.name),
            holds: it.holds,
            subjects: it.subjects.to_vec(),
            codes: self.codes(it.name).into_iter().map(|(code, _)| code).collect(),
        };
        self.columns().map(offered).collect()
    }

    /// What is shown of a subject when no column is asked for.
    pub fn usual(subject: Subject) -> &'static [&'static str] {
        match subject {
            Works => &["work", "title", "state", "supplier", "value"],
            Contracts => &["work", "title", "contract", "supplier", "value"],
            Certificates => &[
                "work",
                "title",
                "supplier",
                "certificate",
                "imported",
                "certified",
                "owed",
                "due",
            ],
            Payments => &[
                "work",
                "title",
                "date",
                "kind",
                "supplier",
                "certificate",
                "paid",
                "order",
                "invoice",
            ],
            Guarantees => &["work", "title", "policy", "insurer", "covers", "amount", "due"],
            Steps => &["work", "title", "date", "kind", "act_number", "amount"],
        }
    }
}
