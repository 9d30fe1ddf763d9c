//! The portfolio as tables. What is unknown is an empty cell, never a zero.

use govexe_audit::{Audience, StepStatus};
use govexe_config::{FieldSpec, term::Clock};
use govexe_core::{
    Amount, Date, Decimal, Status, Text,
    accounts::{Account, Balance, Chart, Holder, Per},
    record::{ByName, CORRECTED, Facts, Value, ValueType},
    say,
};

use crate::portfolio::{Decision, Portfolio, Work};

/// More facts about a work as a whole. Their columns come last, so that the others keep their places.
const PARTICULARS: [&str; 7] = [
    "agency",
    "place",
    "latitude",
    "longitude",
    "inspecting_office",
    "budget_line",
    "funding_source",
];

#[derive(Debug, Clone, Copy, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Subject {
    Projects,
    Steps,
    Contracts,
    /// Each certificate, payment or other item of a step, with its corrections applied.
    Items,
    /// Each certificate with its payments, and each other movement of a contract's account.
    Ledger,
    /// Each item by which money left the treasury.
    Payments,
}

#[derive(Clone)]
pub(crate) enum Cell {
    Text(Text),
    Number(i64),
    Decimal(Decimal),
    Amount(Amount),
    Date(Date),
}

/// A cell with its column's header, so that the two cannot get out of step.
pub(crate) type Column = (Text, Option<Cell>);

impl Subject {
    pub(crate) fn name(self) -> Text {
        say!(match self {
            Self::Projects => "table-projects",
            Self::Steps => "table-steps",
            Self::Contracts => "table-contracts",
            Self::Items => "table-items",
            Self::Ledger => "table-ledger",
            Self::Payments => "table-payments",
        })
    }
}

impl Portfolio {
    /// A work's rows in a table. Every row of a table has the same columns.
    pub(crate) fn rows(&self, subject: Subject, work: &Work) -> Vec<Vec<Column>> {
        let mut rows = match subject {
            Subject::Projects => self.project(work),
            Subject::Steps => self.steps(work),
            Subject::Contracts => self.contracts(work),
            Subject::Items => self.items(work),
            Subject::Ledger => self.ledger(work),
            Subject::Payments => self.payments(work),
        };
        for row in &mut rows {
            row.insert(0, column("table-project-id", plain(&work.state().id)));
        }
        rows
    }

    fn project(&self, work: &Work) -> Vec<Vec<Column>> {
        let unproven = work.steps.iter().filter(|it| it.proven.is_none()).count();
        let mut row = self
            .facts(&work.facts, |it| ["title", "file_number", "tender", "budget"].contains(&it));
        row.extend([
            column("table-stage", Cell::Text(work.state().stage.label())),
            column("table-status", Cell::Text(status(work.state().status))),
            column("table-steps", Cell::Number(work.steps.len() as i64)),
            column("table-unproven", Cell::Number(unproven as i64)),
            column("table-last-entry", plain(work.last().tx)),
            column("table-left-out-of-accounts", work.left_out().map(plain)),
            column("table-voided-by", work.voided_by.as_ref().map(plain)),
        ]);
        row.extend(self.facts(&work.facts, |it| PARTICULARS.contains(&it)));
        vec![row]
    }

    fn steps(&self, work: &Work) -> Vec<Vec<Column>> {
        let row = |(number, decision): (i64, &Decision)| {
            let (step, state) = (&decision.step, &decision.step.state);
            let signers = step.signatures.iter().map(|it| format!("{} {}", it.role, it.key));
            let warnings =
                decision.proven.as_ref().map(|_| Text::join(self.warnings(decision), "; "));
            let mut row = vec![
                column("table-step", Cell::Number(number)),
                column("table-kind", Cell::Text(self.kind(&state.kind))),
                column("table-stage", Cell::Text(state.stage.label())),
                column("table-act-date", decision.date.map(Cell::Date)),
                column("table-entered", step.time.map(|it| Cell::Date(self.day(it)))),
                column("table-signatures", plain(Vec::from_iter(signers).join("; "))),
                column("table-warnings", warnings.map(Cell::Text)),
                column("table-verification", Cell::Text(standing(step.standing))),
                column("table-fee", Cell::Number(step.fee.cast_signed())),
                column("table-entry", plain(step.tx)),
            ];
            if self.audience == Audience::Auditor {
                let given = decision.proven.as_ref().and_then(|it| it.justification.as_ref());
                row.push(column("table-reason", given.map(|it| plain(&it.reason))));
                row.push(column("table-reason-by", given.map(|it| plain(&it.official))));
            }
            row.push(column("table-signed-by", Cell::Text(self.signers(decision))));
            row
        };
        (1..).zip(&work.steps).map(row).collect()
    }

    /// A budget line has a row too, where the jurisdiction keeps balances for those.
    fn contracts(&self, work: &Work) -> Vec<Vec<Column>> {
        let accounts = &work.posted.accounts;
        let rows = accounts.each().map(|(holder, currency, totals)| {
            let (number, line) = match &holder {
                Holder::Contract(number) => (number.as_str(), None),
                Holder::BudgetLine(line) => ("", Some(plain(line))),
            };
            let award = work.history.award(number).map(|it| it.facts.clone()).unwrap_or_default();
            let shown = ["contract", "date", "tender", "supplier", "supplier_tax_id", "reissue_of"];
            let mut row = self.facts(&award, |it| shown.contains(&it));
            row.push(column("table-currency", plain(currency)));
            let account = accounts.contracts.get(number);
            let figure = |Balance { name, label, .. }: &Balance| {
                let is_known = account.is_none_or(|it| !it.unknown.contains(name));
                (label.clone(), is_known.then(|| Cell::Amount(totals[name.as_str()])))
            };
            let is_standard = |it: &&Balance| Chart::standard().balance(it.name.as_str()).is_some();
            row.extend(self.balances.iter().filter(is_standard).map(figure));
            let ends = [
                ("table-terminated", account.and_then(|it| it.terminated)),
                ("table-provisional-reception", account.and_then(|it| it.provisional_reception)),
                ("table-final-reception", account.and_then(|it| it.final_reception)),
            ];
            row.extend(ends.map(|(name, day)| column(name, day.map(Cell::Date))));
            row.push(column("table-up-to-entry", plain(work.last().tx)));
            row.push(column("table-left-out", work.left_out().map(plain)));
            if self.balances.iter().any(|balance| balance.per == Per::BudgetLine) {
                row.push(column("table-budget-line", line));
            }
            row.extend(self.balances.iter().filter(|it| !is_standard(it)).map(figure));
            row.extend(self.standing(account));
            row
        });
        rows.collect()
    }

    /// A contract's time as it stands today, and the balances that nobody knows.
    fn standing(&self, account: Option<&Account>) -> Vec<Column> {
        let it = account.map(Clock::from).unwrap_or_default().on(self.day(self.now));
        let is_unknown = |it: &&Balance| account.is_some_and(|own| own.unknown.contains(&it.name));
        let unknown = self.balances.iter().filter(is_unknown).map(|it| it.label.clone());
        vec![
            column("table-start", it.start.map(Cell::Date)),
            column("table-due", it.due.map(Cell::Date)),
            column("table-days-late", it.days_late.map(|days| Cell::Number(days.into()))),
            column("table-stopped-since", it.stopped_since.map(Cell::Date)),
            column("table-progress", it.progress.map(Cell::Decimal)),
            column("table-planned", it.planned.map(Cell::Decimal)),
            column("table-measured", it.measured.map(Cell::Date)),
            column("table-unknown", Cell::Text(Text::join(unknown, "; "))),
        ]
    }

    fn items(&self, work: &Work) -> Vec<Vec<Column>> {
        let rows = work.items().map(|item| {
            let mut row = vec![column("table-kind", Cell::Text(self.kind(&item.kind)))];
            row.extend(self.facts(&item.facts, |name| !name.starts_with(CORRECTED)));
            row.push(column("table-entry", plain(item.at.tx)));
            row
        });
        rows.collect()
    }

    /// A column for each wanted field of the policy, and for money another with its currency.
    pub(crate) fn facts(&self, facts: &Facts, wanted: impl Fn(&str) -> bool) -> Vec<Column> {
        let may_show = |it: &&FieldSpec| {
            !it.private || it.public_when.is_some() || self.audience == Audience::Auditor
        };
        let mut columns = Vec::new();
        for field in self.configuration.policy.fields.iter().filter(may_show) {
            if !wanted(field.name.as_str()) {
                continue;
            }
            let value = facts.value(field.name.as_str());
            columns.push((field.label.clone(), value.map(Cell::from)));
            if field.value_type == ValueType::Money {
                let header = say!("table-currency-of", field = field.label);
                let currency = value.and_then(Value::as_money).map(|it| plain(it.currency));
                columns.push((header, currency));
            }
        }
        columns
    }
}

impl From<&Value> for Cell {
    fn from(value: &Value) -> Self {
        match value {
            Value::Text(text) => plain(text),
            Value::Number(number) => Self::Number((*number).into()),
            Value::Decimal(number) => Self::Decimal(*number),
            Value::Date(date) => Self::Date(*date),
            Value::Money(money) => Self::Amount(money.amount),
            Value::Sealed(_) => Self::Text(Text::withheld()),
        }
    }
}

pub(crate) fn status(status: Status) -> Text {
    say!(match status {
        Status::Active => "table-active",
        Status::Suspended => "table-suspended",
        Status::Closed => "table-closed",
        Status::Annulled => "table-annulled",
    })
}

fn standing(standing: StepStatus) -> Text {
    say!(match standing {
        StepStatus::Proven => "table-proven",
        StepStatus::Unattested => "table-unattested",
        StepStatus::Unproven => "table-newer-format",
        StepStatus::Failed => "table-failed",
    })
}

/// `header` is the id of a message.
pub(crate) fn column(header: &str, cell: impl Into<Option<Cell>>) -> Column {
    (say!(header), cell.into())
}

pub(crate) fn plain(text: impl ToString) -> Cell {
    Cell::Text(Text::verbatim(text))
}
