//! Whether a row meets a condition, or why nobody can tell.

use std::cmp::Ordering;

use govexe_core::{Amount, Currency, Date, Decimal, Money, claims::Number};
use govexe_tools::query::{Filter, Holds, Operator, Subject};

use crate::{
    columns::{Column, Level},
    row::Row,
    value::{Sum, Value},
    work::key,
};

/// The later one prevails when a row must meet two conditions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Yes,
    Unknown,
    Unrecorded,
    Withheld,
    No,
}

pub(crate) enum Operand {
    /// As it was given, and as a key.
    Words(String, String),
    Flag(bool),
    Date(Date),
    /// In millionths.
    Number(Decimal),
    Money(Money),
}

pub(crate) struct Condition<'a> {
    pub column: Column<'a>,
    pub operator: Operator,
    pub operands: Vec<Operand>,
}

impl<'a> Condition<'a> {
    /// Returns `None` if the operator or a value does not suit the column.
    pub fn new(column: Column<'a>, filter: &Filter, main: Currency) -> Option<Self> {
        let Filter { operator, values, .. } = filter;
        let is_equality = matches!(operator, Operator::Is | Operator::IsNot);
        let is_search = matches!(operator, Operator::Has | Operator::Lacks);
        let suits = match column.holds {
            _ if is_equality => true,
            Holds::Text | Holds::Serial => is_search && !values.is_empty(),
            Holds::Code | Holds::Flag => false,
            _ => !is_search && values.len() == 1,
        };
        let operand = |text: &String| {
            Some(match column.holds {
                Holds::Text | Holds::Serial | Holds::Code => {
                    Operand::Words(text.clone(), key(text))
                }
                Holds::Flag => Operand::Flag(text.parse().ok()?),
                Holds::Date => Operand::Date(text.parse().ok()?),
                Holds::Count | Holds::Days | Holds::Percent => Operand::Number(text.parse().ok()?),
                Holds::Money => {
                    let (currency, amount) = match text.split_once(' ') {
                        Some((currency, amount)) => (currency.parse().ok()?, amount),
                        None => (main, text.as_str()),
                    };
                    Operand::Money(Money { amount: amount.parse().ok()?, currency })
                }
            })
        };
        let operands = values.iter().map(operand).collect::<Option<_>>()?;
        suits.then_some(Self { column, operator: *operator, operands })
    }

    pub fn of(&self, row: &Row<'_>) -> Verdict {
        let needs_contract = matches!(self.column.level, Level::Contract | Level::Each);
        let lacks_contract = match row.subject() {
            Subject::Works => row.work.contracts.is_empty(),
            _ => row.contract.is_none(),
        };
        match self.judge(&self.column.of(row)) {
            // What has no contract lacks nothing by having no contractor or term.
            Verdict::Unrecorded if needs_contract && lacks_contract => Verdict::No,
            Verdict::Yes if self.column.holds == Holds::Money && row.came_in_later() => {
                Verdict::Unrecorded
            }
            verdict => verdict,
        }
    }

    pub fn judge(&self, value: &Value<'_>) -> Verdict {
        let is_denial = matches!(self.operator, Operator::IsNot | Operator::Lacks);
        let verdict = match value {
            _ if self.operands.is_empty() => (*value == Value::Empty).into(),
            Value::Several(parts) if self.column.name == "name" => self.is_among(parts),
            Value::Several(each) => {
                let each = each.iter().map(|it| self.judge(it));
                return if is_denial { each.max() } else { each.min() }.unwrap_or(Verdict::No);
            }
            Value::Withheld => Verdict::Withheld,
            Value::Empty if self.column.level == Level::Own => Verdict::No,
            Value::Empty => Verdict::Unrecorded,
            _ => self.operands.iter().map(|it| self.meets(value, it)).min().unwrap_or(Verdict::No),
        };
        match verdict {
            Verdict::Yes if is_denial => Verdict::No,
            Verdict::No if is_denial => Verdict::Yes,
            verdict => verdict,
        }
    }

    /// Whether some names have, between them, every word of an operand.
    fn is_among(&self, names: &[Value<'_>]) -> Verdict {
        let keys = Vec::from_iter(names.iter().filter_map(|it| match it {
            Value::Name(name) => name.key.as_deref(),
            _ => None,
        }));
        let fits = |it: &Operand| matches!(it, Operand::Words(_, words) if has(&keys, words));
        match self.operands.iter().any(fits) {
            false if names.contains(&Value::Withheld) => Verdict::Withheld,
            fits => fits.into(),
        }
    }

    /// For a denial, whether the value is what is denied.
    fn meets(&self, value: &Value<'_>, operand: &Operand) -> Verdict {
        let is_search = matches!(self.operator, Operator::Has | Operator::Lacks);
        match (value, operand) {
            (Value::Name(name), Operand::Words(text, words)) => {
                let own = name.key.as_deref().unwrap_or_default();
                match self.column.holds {
                    _ if is_search => has(&[own], words),
                    Holds::Serial if self.column.level == Level::Own => {
                        own == words || Number::are_alike(&name.text, text)
                    }
                    Holds::Serial => own.replace(' ', "") == words.replace(' ', ""),
                    _ => own == words,
                }
                .into()
            }
            (Value::Code(code), Operand::Words(_, words)) if is_search => {
                has(&[&key(code)], words).into()
            }
            (Value::Code(code), Operand::Words(text, _)) => code.eq_ignore_ascii_case(text).into(),
            (Value::Flag(own), Operand::Flag(wanted)) => (own == wanted).into(),
            (Value::Date(own), Operand::Date(wanted)) => self.accepts(own.cmp(wanted)).into(),
            (Value::Money(sum), Operand::Money(wanted)) => self.compare(sum, *wanted),
            (_, Operand::Number(wanted)) => {
                value.number().is_some_and(|it| self.accepts(it.cmp(&wanted.millionths()))).into()
            }
            _ => Verdict::No,
        }
    }

    /// Zero is the same in every currency. Any other amount is compared only within its own.
    fn compare(&self, sum: &Sum, wanted: Money) -> Verdict {
        let is_zero = wanted.amount == Amount::ZERO;
        let mut amounts = sum.amounts.iter().filter(|it| match is_zero {
            true => it.amount != Amount::ZERO,
            false => it.currency == wanted.currency,
        });
        let own = amounts.next().map(|it| it.amount).or(is_zero.then_some(Amount::ZERO));
        match own.map(|it| it.cmp(&wanted.amount)) {
            Some(order) if order.is_gt() || !sum.is_unknown => self.accepts(order).into(),
            None if !sum.is_unknown => Verdict::No,
            _ => Verdict::Unknown,
        }
    }

    fn accepts(&self, order: Ordering) -> bool {
        match self.operator {
            Operator::Over => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
            Operator::Under => order.is_lt(),
            Operator::AtMost => order.is_le(),
            _ => order.is_eq(),
        }
    }
}

/// Whether each of some words is whole in one of the keys.
fn has(keys: &[&str], words: &str) -> bool {
    words.split_whitespace().all(|word| keys.iter().any(|it| it.split(' ').any(|own| own == word)))
}

impl From<bool> for Verdict {
    fn from(meets: bool) -> Self {
        if meets { Self::Yes } else { Self::No }
    }
}
