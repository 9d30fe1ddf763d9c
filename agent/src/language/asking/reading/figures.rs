//! What the figures of a question are compared with.

use govexe_core::{Amount, Money};
use govexe_tools::query::{Filter, Holds, Operator, Subject};

use super::{Figure, Item, Mark, Part, Reader};

/// Each balance whose share is a column too.
const SHARES: [(&str, &str); 8] = [
    ("progress", "progress"),
    ("increase", "increase_share"),
    ("retained", "retained_share"),
    ("amended", "amended_share"),
    ("redetermined", "redetermined_share"),
    ("certified", "certified_share"),
    ("paid", "paid_share"),
    ("budget", "over_budget"),
];

impl Reader<'_> {
    /// The share that "percent" with no figure asks for, if one measure of the question has one.
    pub(super) fn share(&self) -> Option<String> {
        let is_named = |name: &str| {
            self.items.iter().any(|it| matches!(&it.part, Part::Column(own) if own == name))
        };
        match Vec::from_iter(SHARES.iter().filter(|it| it.0 != "budget" && is_named(it.0)))[..] {
            [(_, share)] => Some((*share).to_owned()),
            _ => None,
        }
    }

    /// A figure that is compared with nothing says how many rows are wanted, or is an exact share.
    pub(super) fn figure(&mut self, figure: &Figure) -> Option<()> {
        if self.follows(Mark::Between) && self.ahead(0) == Some(&Part::Mark(Mark::And)) {
            let Some(Part::Figure(upper)) = self.ahead(1) else { return None };
            self.at += 1;
            self.bound(Operator::AtMost)?;
            // In "between 1 and 2 million", the scale is of both.
            let scale =
                if upper.whole().is_none_or(|it| it >= 1_000_000) && figure.whole()? < 10_000 {
                    "000000"
                } else {
                    ""
                };
            let column = self.request.bounds.last()?.column.clone();
            let lower = format!("{}{scale}", figure.text);
            self.request.bounds.push(Filter::new(&column, Operator::AtLeast, [lower]));
            return Some(());
        }
        if self.ahead(0) == Some(&Part::Mark(Mark::Percent)) {
            self.at -= 1;
            return self.bound(Operator::Is);
        }
        let ranks = |it: &Item| {
            matches!(it.part, Part::Order(..) | Part::Mark(Mark::Last | Mark::First | Mark::Next))
        };
        let is_measured = matches!(self.ahead(0), Some(Part::Unit(_)));
        let count = figure.whole().filter(|it| (1..=100).contains(it) && !is_measured)?;
        let ranks =
            self.items.iter().any(ranks) || self.request.goes_on || self.request.has(Mark::Only);
        ranks.then(|| self.request.limit = count.try_into().ok())
    }

    /// Reads the figure that comes next, and finds the column that it is compared with.
    pub(super) fn bound(&mut self, operator: Operator) -> Option<()> {
        let Some(Part::Figure(figure)) = self.ahead(0) else { return None };
        let (place, unit) = (self.at, self.ahead(1));
        self.at += 1;
        let of_state =
            |it: &Filter| it.values.iter().any(|it| it == "stopped" || it == "suspended");
        let nearest = |fit: &dyn Fn(&Part) -> Option<String>| {
            let (before, after) = self.items.split_at(place);
            let around = after.iter().take(3).chain(before.iter().rev()).chain(after);
            around.filter_map(|it| fit(&it.part)).next()
        };
        let holding = |part: &Part, holds: Holds| match part {
            Part::Column(name) if self.holds(name) == Some(holds) => Some(name.clone()),
            _ => None,
        };
        let (column, value) = match unit {
            Some(Part::Mark(Mark::Percent)) => {
                let share = |part: &Part| {
                    let name = match part {
                        Part::Column(name) => name.as_str(),
                        Part::Kind(kind) => self.balance_of(kind)?,
                        _ => return None,
                    };
                    SHARES.iter().find(|it| it.0 == name).map(|it| it.1.into())
                };
                let column = nearest(&|it| holding(it, Holds::Percent).or_else(|| share(it)));
                // With no measure named it is the progress, unless something else could have a share.
                let is_other = |it: &Item| {
                    matches!(it.part, Part::Kind(_)) || holding(&it.part, Holds::Money).is_some()
                };
                (column.is_some() || !self.items.iter().any(is_other)).then_some(())?;
                (column.unwrap_or("progress".into()), figure.text.clone())
            }
            Some(Part::Unit(unit)) => {
                let column = nearest(&|part| match part {
                    Part::Where(it) if of_state(it) => Some("days_stopped".into()),
                    Part::Where(it)
                        if ["late", "overdue", "days_late"].contains(&it.column.as_str()) =>
                    {
                        Some("days_late".into())
                    }
                    _ => holding(part, Holds::Days),
                });
                let of_papers = nearest(&|part| match part {
                    Part::Where(it) if it.column == "owed" => Some("age".into()),
                    Part::Column(it) if it == "owed" => Some("age".into()),
                    _ => None,
                });
                (column.or(of_papers)?, figure.whole()?.saturating_mul(unit.days()).to_string())
            }
            Some(Part::Subject(_) | Part::One(_)) if self.request.lists_groups => {
                ("count".into(), figure.whole()?.to_string())
            }
            Some(Part::Subject(Subject::Contracts) | Part::One(Subject::Contracts)) => {
                self.at += 1;
                ("contracts".into(), figure.whole()?.to_string())
            }
            _ => {
                let plain = || {
                    Some(Money {
                        amount: figure.text.parse().ok()?,
                        currency: self.service.notation.currency,
                    })
                };
                let mut money = figure.money.or_else(plain)?;
                if unit == Some(&Part::Mark(Mark::Million)) {
                    money.amount =
                        Amount::from_cents((money.amount.cents() * 1_000_000).try_into().ok()?);
                }
                // Nobody asks about so small an amount, so its unit was left out.
                (money.amount == Amount::ZERO || money.amount > Amount::from_cents(100_000))
                    .then_some(())?;
                (
                    nearest(&|it| holding(it, Holds::Money)).unwrap_or("amount".into()),
                    money.to_string(),
                )
            }
        };
        self.at += usize::from(matches!(
            unit,
            Some(Part::Unit(_) | Part::Mark(Mark::Percent | Mark::Million))
        ));
        self.request.bounds.push(Filter::new(&column, operator, [value]));
        Some(())
    }
}
