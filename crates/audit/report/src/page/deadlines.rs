//! The deadlines that were missed, whether or not the thing has been done since.

use std::collections::BTreeMap;

use govexe_config::term::Clock;
use govexe_core::{
    Action, Amount, Date, Money, Text,
    accounts::{OWED, Serial},
    record::ByName,
    say,
};

use super::{Bar, Chart};
use crate::portfolio::{Portfolio, Work};

/// Something that was not done in time.
pub(super) struct Lapse {
    pub kind: Kind,
    /// The contract, and the certificate or the amount, where there is one.
    pub about: Text,
    pub days_late: i64,
    /// Whether it is still waiting to be done.
    pub is_open: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Unpaid,
    PaidLate,
    Reception,
    Suspension,
    Term,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Unpaid, Self::PaidLate, Self::Reception, Self::Suspension, Self::Term];

    pub fn label(self) -> Text {
        say!(match self {
            Self::Unpaid => "chart-unpaid",
            Self::PaidLate => "chart-paid-late",
            Self::Reception => "chart-receptions-overdue",
            Self::Suspension => "chart-long-suspensions",
            Self::Term => "chart-past-term",
        })
    }
}

pub(super) fn missed(portfolio: &Portfolio, counts: &BTreeMap<Kind, u32>) -> Chart {
    let deadlines = &portfolio.configuration.service.deadlines;
    let method = say!(
        "chart-deadlines-method",
        payment = deadlines.payment_days,
        warranty = deadlines.warranty_days,
        suspension = deadlines.suspension_days
    );
    let count = |kind| counts.get(&kind).copied().unwrap_or_default();
    Chart::new(
        say!("chart-deadlines"),
        method,
        Kind::ALL.map(|it| Bar::count(it.label(), count(it))),
    )
}

pub(super) fn lapses(portfolio: &Portfolio, work: &Work) -> Vec<Lapse> {
    let (deadlines, today) =
        (&portfolio.configuration.service.deadlines, portfolio.day(portfolio.now));
    let mut lapses = Vec::new();
    let mut note = |kind, due: Date, done: Option<Date>, about: &dyn Fn() -> Text| {
        let days_late = done.unwrap_or(today).day_number() - due.day_number();
        if days_late > 0 {
            lapses.push(Lapse { kind, about: about(), days_late, is_open: done.is_none() });
        }
    };
    let payments = last_payments(work);
    for (contract, account) in &work.posted.accounts.contracts {
        let named = || say!("report-contract", contract = contract);
        for (serial, certificate) in account.each_certificate() {
            let Some(due) = certificate.date.map(|it| it.plus_days(deadlines.payment_days.into()))
            else {
                continue;
            };
            let owed = Money { amount: certificate.totals[OWED], currency: account.currency };
            if owed.amount > Amount::ZERO {
                let about = || {
                    say!(
                        "report-owed",
                        contract = contract,
                        number = serial.to_string(),
                        owed = owed
                    )
                };
                note(Kind::Unpaid, due, None, &about);
            } else if let Some(paid) = payments.get(&(contract.as_str(), serial)) {
                note(Kind::PaidLate, due, Some(*paid), &named);
            }
        }
        let standing = Clock::from(account).on(today);
        if let Some(due) = standing.due {
            note(Kind::Term, due, standing.ended, &named);
        }
        if let Some(received) = account.provisional_reception.filter(|_| account.is_open()) {
            note(Kind::Reception, received.plus_days(deadlines.warranty_days.into()), None, &named);
        }
    }
    for (at, it) in work.steps.iter().enumerate() {
        let Some(since) = it.date.filter(|_| it.step.state.action == Action::Suspend) else {
            continue;
        };
        let until = work.steps.get(at + 1).and_then(|next| next.date);
        if until.is_some() || at + 1 == work.steps.len() {
            let due = since.plus_days(deadlines.suspension_days.into());
            note(Kind::Suspension, due, until, &|| say!("report-since", date = since));
        }
    }
    lapses
}

/// The date of the last payment of each certificate, by contract and certificate number.
fn last_payments(work: &Work) -> BTreeMap<(&str, Serial), Date> {
    let payments = work.items().filter(|item| item.posting.pays() && item.posting.moves(OWED));
    let dated = payments.filter_map(|item| {
        let certificate = Serial::of(&item.facts)?;
        Some(((item.facts.text("contract")?, certificate), item.facts.date("date")?))
    });
    let mut dated = Vec::from_iter(dated);
    dated.sort_by_key(|(_, paid)| *paid);
    dated.into_iter().collect()
}
