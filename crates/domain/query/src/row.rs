//! One row of a subject, and the figures that follow from it.

use std::{cell::Cell, collections::BTreeMap};

use govexe_config::{Deadlines, Tables, interest, term::Standing};
use govexe_core::{
    Amount, Currency, Date, Money, Stage, Status,
    accounts::{self, Mark, OWED},
};
use govexe_tools::query::{Ask, Source, Subject};

use crate::{
    value::{Sum, Value},
    work::{Certificate, Contract, Entry, Names, Policy, Readers, Work, named},
};

/// The rules, the day and the asker.
pub struct Setting<'a> {
    pub today: Date,
    /// That of an amount which names none.
    pub currency: Currency,
    /// By version of the rules.
    pub deadlines: BTreeMap<u32, Deadlines>,
    pub tables: &'a Tables,
    pub sees: &'a dyn Fn(&Readers) -> bool,
}

/// What all the rows of one query share.
pub(crate) struct Scope<'a> {
    pub setting: &'a Setting<'a>,
    pub query: &'a Ask,
    pub has_read_private: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub scope: &'a Scope<'a>,
    pub work: &'a Work,
    pub contract: Option<(usize, &'a Contract)>,
    pub certificate: Option<&'a Certificate>,
    pub entry: Option<&'a Entry>,
    pub policy: Option<&'a Policy>,
}

pub(crate) const STATES: [&str; 9] = [
    "preparing",
    "tendering",
    "running",
    "stopped",
    "suspended",
    "finished",
    "terminated",
    "closed",
    "annulled",
];

pub(crate) fn days(from: Date, to: Date) -> i64 {
    to.day_number() - from.day_number()
}

impl<'a> Row<'a> {
    pub fn of(scope: &'a Scope<'a>, work: &'a Work) -> Self {
        Self { scope, work, contract: None, certificate: None, entry: None, policy: None }
    }

    pub fn contracts(self) -> impl Iterator<Item = Self> {
        self.work.contracts.iter().enumerate().map(move |it| Self { contract: Some(it), ..self })
    }

    pub fn subject(&self) -> Subject {
        self.scope.query.subject
    }

    pub fn today(&self) -> Date {
        self.scope.setting.today
    }

    pub fn contract(&self) -> Option<&'a Contract> {
        self.contract.map(|(_, it)| it)
    }

    /// Every fact in words is read here, so that none reaches whoever may not see it.
    pub fn fact(&self, names: Option<&'a Names>, name: &str) -> Value<'a> {
        let Some(fact) = names.and_then(|it| named(it, name)) else { return Value::Empty };
        match &fact.private_to {
            _ if fact.key.is_none() => Value::Withheld,
            None => Value::Name(fact),
            Some(readers) if (self.scope.setting.sees)(readers) => {
                self.scope.has_read_private.set(true);
                Value::Name(fact)
            }
            Some(_) => Value::Withheld,
        }
    }

    /// The step that it is, or else the last one that it counts.
    pub fn source(&self) -> Source {
        let own = self.entry.filter(|_| self.policy.is_none());
        let (step, tx) = own.map_or(self.work.last, |it| (it.step, it.tx));
        Source { project: self.work.id.clone(), step, tx }
    }

    pub fn date(&self) -> Option<Date> {
        self.entry.map_or(self.certificate.map(|it| it.date), |it| it.date)
    }

    /// Whether it is an opening balance, or a contract that began with one.
    pub fn is_imported(&self) -> bool {
        match (self.entry, self.certificate) {
            (Some(entry), _) => entry.marks == Some(Mark::Opening),
            (_, Some(certificate)) => certificate.is_imported,
            _ => self.contract().is_some_and(|it| it.is_imported),
        }
    }

    /// Whether it is a work or a contract that was imported after the query's period, so that
    /// nobody knows what moved in it.
    pub fn came_in_later(&self) -> bool {
        let is_later = |it: &Contract| {
            it.is_imported && self.scope.query.until.is_some_and(|day| Some(day) < it.opened)
        };
        match self.subject() {
            Subject::Works => self.work.contracts.iter().any(is_later),
            Subject::Contracts => self.contract().is_some_and(is_later),
            _ => false,
        }
    }

    /// The entries of its work or contract that are dated within the query's period.
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        let (Ask { from, until, as_of, .. }, own) = (self.scope.query, self.contract);
        self.work.entries.iter().filter(move |it| {
            own.is_none_or(|(at, _)| it.contract == Some(at))
                // An opening balance is of no period.
                && from.is_none_or(|day| it.date >= Some(day) && it.marks != Some(Mark::Opening))
                && [until, as_of].into_iter().flatten().all(|day| it.date.is_some_and(|own| own <= *day))
        })
    }

    fn entries_of(&self, certificate: &'a Certificate) -> impl Iterator<Item = &'a Entry> {
        let (work, as_of) = (self.work, self.scope.query.as_of);
        let entries = certificate.entries.iter().map(move |at| &work.entries[*at]);
        entries.filter(move |it| as_of.is_none_or(|day| it.date <= Some(day)))
    }

    /// What the row's entries moved of a balance.
    pub fn balance(&self, name: &str) -> Sum {
        let mut sum = Sum::default();
        let zero = |it: &Contract| Money { amount: Amount::ZERO, currency: it.currency };
        match self.contract() {
            Some(contract) => sum.add(zero(contract)),
            None if self.entry.is_some() => {}
            None => self.work.contracts.iter().for_each(|it| sum.add(zero(it))),
        }
        let mut add = |entry: &Entry| {
            let moves = entry.moves.iter().filter(|(it, _)| it.as_str() == name);
            moves.for_each(|(_, money)| sum.add(*money));
            if let (Some(Mark::Opening), Some(at)) = (entry.marks, entry.contract) {
                let unknown = &self.work.contracts[at].unknown;
                sum.is_unknown |= unknown.iter().any(|it| it.as_str() == name);
            }
        };
        match (self.entry, self.certificate) {
            (Some(entry), _) => add(entry),
            (_, Some(certificate)) => self.entries_of(certificate).for_each(add),
            _ => self.entries().for_each(add),
        }
        sum
    }

    pub fn share(&self, part: &str, whole: &str) -> Value<'a> {
        Value::share(&self.balance(part), &self.balance(whole))
    }

    pub fn deadlines(&self) -> Option<&'a Deadlines> {
        self.scope.setting.deadlines.get(&self.work.version)
    }

    pub fn standing(&self) -> Option<Standing> {
        Some(self.contract()?.clock.on(self.today()))
    }

    /// The standing of a contract whose work goes on.
    fn running(&self) -> Option<Standing> {
        self.standing().filter(|it| it.ended.is_none() && !self.work.status.has_ended())
    }

    pub fn state(&self) -> &'static str {
        let Work { stage, status, contracts, .. } = self.work;
        let mut open = contracts.iter().filter(|it| it.clock.ended.is_none());
        match (status, stage) {
            (Status::Active, Stage::Mandate | Stage::Planning) => "preparing",
            (Status::Active, Stage::Procurement) => "tendering",
            (Status::Active, _) if open.clone().next().is_none() && !contracts.is_empty() => {
                if contracts.iter().all(|it| it.is_terminated) {
                    "terminated"
                } else {
                    "finished"
                }
            }
            (Status::Active, _) if open.any(|it| it.clock.schedule.stopped_since().is_some()) => {
                "stopped"
            }
            (Status::Active, _) => "running",
            (status, _) => status.into(),
        }
    }

    pub fn stopped_since(&self) -> Option<Date> {
        let suspension = self.work.entries.last().filter(|_| self.work.status == Status::Suspended);
        self.running()?.stopped_since.or(suspension.and_then(|it| it.date))
    }

    /// Whether a contract is past its term or behind its plan. With neither recorded, nobody knows.
    pub fn is_late(&self) -> Value<'a> {
        match self.running() {
            Some(it) if it.due.is_none() && it.planned.is_none() => Value::Empty,
            running => Value::Flag(running.is_some_and(|it| it.is_late())),
        }
    }

    /// The day by which its certificate fell due. An opening balance may have done so earlier.
    pub fn due_by(&self) -> Option<Date> {
        Some(self.certificate?.date.plus_days(self.deadlines()?.payment_days.into()))
    }

    pub fn due(&self) -> Option<Date> {
        match self.subject() {
            Subject::Works | Subject::Contracts => self.standing()?.due,
            Subject::Guarantees => self.policy?.expires,
            _ => self.due_by().filter(|_| self.certificate.is_some_and(|it| !it.is_imported)),
        }
    }

    fn is_owed(&self) -> bool {
        self.balance(OWED).amounts.iter().any(|it| it.amount > Amount::ZERO)
    }

    /// The day of a payment, or of the last one of a certificate that is owed nothing more.
    pub fn paid_on(&self) -> Option<Date> {
        if let Some(entry) = self.entry {
            return entry.date;
        }
        let payments = self.entries_of(self.certificate?).filter(|it| it.pays && lowers_debt(it));
        payments.filter_map(|it| it.date).max().filter(|_| !self.is_owed())
    }

    /// The day on which the query looks at what is due.
    pub fn day(&self) -> Date {
        self.scope.query.as_of.unwrap_or(self.today())
    }

    pub fn is_overdue(&self) -> Value<'a> {
        let has_passed = |due: Date| due < self.day();
        let is_overdue = match self.subject() {
            Subject::Works | Subject::Contracts => {
                self.running().map_or(Some(false), |it| it.due.map(has_passed))
            }
            Subject::Guarantees => Some(self.due().is_some_and(has_passed)),
            _ if !self.is_owed() => Some(false).filter(|_| !self.balance(OWED).is_unknown),
            _ => self.due_by().map(has_passed).filter(|it| *it || !self.is_imported()),
        };
        is_overdue.map_or(Value::Empty, Value::Flag)
    }

    pub fn days_late(&self) -> Option<i64> {
        match self.subject() {
            Subject::Works | Subject::Contracts => self.standing()?.days_late.map(i64::from),
            Subject::Payments if self.certificate.is_none() => Some(0),
            _ => {
                let end = self.paid_on().or_else(|| self.is_owed().then(|| self.day()));
                let due = self.due()?;
                Some(end.map_or(0, |it| days(due, it).max(0)))
            }
        }
    }

    /// Whether it pays a certificate that had not been issued.
    pub fn is_uncertified(&self) -> bool {
        let is_issued = |it: &Certificate| it.is_imported || Some(it.date) <= self.date();
        self.entry.is_some_and(lowers_debt) && !self.certificate.is_some_and(is_issued)
    }

    /// The late interest that its certificates have earned. That of an opening balance is unknown.
    pub fn accrued_interest(&self) -> Sum {
        let Some(contract) = self.contract() else {
            return self
                .contracts()
                .fold(Sum::default(), |sum, it| sum.plus(&it.accrued_interest()));
        };
        let money = |amount| Money { amount, currency: contract.currency };
        let mut sum = Sum::from(money(Amount::ZERO));
        let own = self.certificate.map_or(&contract.certificates[..], std::slice::from_ref);
        for certificate in own {
            let mut owed =
                accounts::Certificate { date: Some(certificate.date), ..Default::default() };
            for entry in self.entries_of(certificate) {
                let moves = entry.moves.iter().filter(|(name, _)| name.as_str() == OWED);
                for (day, (_, moved)) in moves.filter_map(|it| Some((entry.date?, it))) {
                    *owed.owed_by_day.entry(day).or_default() += moved.amount;
                }
            }
            let tables = self.scope.setting.tables;
            let known = self.deadlines().filter(|_| !certificate.is_imported);
            match known.and_then(|it| interest::accrued(tables, &owed, it.payment_days, self.day()))
            {
                Some(amount) => sum.add(money(amount)),
                None => sum.is_unknown |= !owed.owed_by_day.is_empty(),
            }
        }
        sum
    }
}

fn lowers_debt(entry: &Entry) -> bool {
    entry.moves.iter().any(|(name, by)| name.as_str() == OWED && by.amount < Amount::ZERO)
}
