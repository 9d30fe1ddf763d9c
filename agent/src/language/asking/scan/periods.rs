//! Joins the words of a stretch of time into one period.

use govexe_core::Date;

use super::{Figure, Item, Mark, Part, Span, Unit};

/// Puts one period in the place of "the last 3 months", "from March to May" and the like.
pub fn joined(items: Vec<Item>, today: Date) -> Vec<Item> {
    use Mark::{After, And, AsOf, Before, Between, Last, Next, One, Since, Until};
    use Part::{Mark as M, Period};
    let mut done = Vec::<Item>::new();
    for item in items {
        done.push(item);
        loop {
            let parts = Vec::from_iter(done.iter().map(|it| &it.part));
            let reach = |unit: &Unit, count: Option<i32>, sign: i32| {
                let other = unit.after(today, count? * sign);
                Some(Period(Span::of(other.min(today), other.max(today))))
            };
            let (taken, part) = match parts[..] {
                [.., Part::Shift(unit, shift)] => (1, Some(Period(unit.around(today, *shift)))),
                [.., M(Last), Part::Figure(n), Part::Unit(unit)] => (3, reach(unit, n.whole(), -1)),
                [.., M(Next), Part::Figure(n), Part::Unit(unit)] => (3, reach(unit, n.whole(), 1)),
                [.., Part::Compare(_), M(One)] => {
                    (1, Some(Part::Figure(Figure { text: "1".into(), money: None })))
                }
                [.., M(Last), Part::Unit(Unit::Quarter), Period(year)] if year.is_a_year() => {
                    (3, Some(Period(Unit::Quarter.nth(4, year.from, today))))
                }
                [.., Part::Ordinal(n), Part::Unit(unit)] => {
                    (2, Some(Period(unit.nth(*n, None, today))))
                }
                [.., M(Mark::First), Part::Unit(unit)] => {
                    (2, Some(Period(unit.nth(1, None, today))))
                }
                [.., Part::Unit(Unit::Month | Unit::Year), Period(span)] => {
                    (2, Some(Period(*span)))
                }
                [.., Period(month), Period(year)] if month.is_yearless && year.is_a_year() => {
                    (2, Some(Period(Span { is_yearless: false, ..month.in_year_of(year.from) })))
                }
                _ => (0, None),
            };
            let Some(part) = part else { break };
            join(&mut done, taken, part);
        }
    }
    // Only now is each month's year known.
    let (items, mut done) = (done, Vec::<Item>::new());
    for item in items {
        done.push(item);
        let parts = Vec::from_iter(done.iter().map(|it| &it.part));
        let range = |first: &Span, last: &Span| {
            let start = first.in_year_of(last.from.or(last.until));
            let start = if start.from > last.until { start.plus_years(-1) } else { start };
            Span { from: start.from, ..*last }
        };
        let (taken, span) = match parts[..] {
            [.., M(Between), Period(first), M(And), Period(last)] => (4, range(first, last)),
            [.., M(Last), Part::Unit(unit @ Unit::Quarter)] => (2, unit.around(today, -1)),
            [.., M(Last), Part::Unit(unit @ Unit::Week)] => {
                (2, Span::of(unit.after(today, -1), today))
            }
            [.., Period(first), M(Until | AsOf), Period(last)] => (3, range(first, last)),
            [.., Part::Figure(day), M(Until | AsOf | And), Period(last)]
                if last.from == last.until =>
            {
                let first = last
                    .until
                    .zip(day.whole())
                    .filter(|(end, day)| (1..end.0.day().into()).contains(day));
                let Some((end, day)) = first else { continue };
                // "The 30th and the 31st" is a stretch too, but "the 3rd and the 20th" is not.
                let is_between = matches!(parts[..], [.., M(Between), _, _, _]);
                if matches!(parts[..], [.., M(And), _])
                    && !is_between
                    && day + 1 < end.0.day().into()
                {
                    continue;
                }
                (
                    3 + usize::from(is_between),
                    Span { from: Some(Date(end.0.first_of_month()).plus_days(day - 1)), ..*last },
                )
            }
            [.., M(Since), Period(it)] => (2, Span { until: None, ..*it }),
            [.., M(Until), Period(it)] => (2, Span { from: None, ..*it }),
            [.., M(Before), Period(it)] => {
                (2, Span { from: None, until: it.from.map(|day| day.plus_days(-1)), ..*it })
            }
            [.., M(After), Period(it)] => {
                (2, Span { from: it.until.map(|day| day.plus_days(1)), until: None, ..*it })
            }
            _ => continue,
        };
        join(&mut done, taken, Period(span));
    }
    done
}

/// Puts one part in the place of the last few items.
fn join(items: &mut Vec<Item>, count: usize, part: Part) {
    let mut taken = items.split_off(items.len() - count);
    let text = Vec::from_iter(taken.iter().map(|it| it.text.as_str())).join(" ");
    items.extend(taken.pop().map(|last| Item { part, text, ..last }));
}
