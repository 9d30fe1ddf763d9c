//! What needs someone's attention today, by name.

use std::cmp::Reverse;

use govexe_core::{Text, Timestamp, say};

use super::deadlines::{Kind, Lapse};
use crate::portfolio::{Portfolio, Work};

pub(super) struct Concern {
    pub title: Text,
    /// Each work's name and what is the matter with it, the gravest or the latest first.
    pub cases: Vec<(Text, Text)>,
}

/// The cases of the works that have been read so far.
#[derive(Default)]
pub(super) struct Cases {
    /// Each with the name of its work.
    lapses: Vec<(Text, Lapse)>,
    flags: Vec<Remark>,
    overrides: Vec<Remark>,
}

/// When a step was entered, its work's name, and what there is to remark on it.
type Remark = (Option<Timestamp>, Text, Text);

impl Cases {
    pub fn add(&mut self, portfolio: &Portfolio, work: &Work, lapses: Vec<Lapse>) {
        // A debt outlives its work. A term does not.
        let matters = |it: &Lapse| it.is_open && (it.kind == Kind::Unpaid || work.is_live());
        self.lapses.extend(lapses.into_iter().filter(matters).map(|it| (work.name(), it)));

        for (number, decision) in (1_usize..).zip(&work.steps).filter(|_| work.is_live()) {
            let flags = Vec::from_iter(decision.proven.iter().flat_map(|it| it.flags.clone()));
            let failed = portfolio.warnings(decision).into_iter();
            let failed = failed.map(|check| say!("chart-not-held", check = check)).collect();
            for (cases, remarks) in [(&mut self.flags, flags), (&mut self.overrides, failed)] {
                if !remarks.is_empty() {
                    let (kind, remarks) =
                        (portfolio.kind(&decision.step.state.kind), Text::join(remarks, "; "));
                    let matter =
                        say!("report-step", number = number, kind = kind, remarks = remarks);
                    cases.push((decision.step.time, work.name(), matter));
                }
            }
        }
    }

    /// Those that have no case are left out.
    pub fn concerns(mut self, portfolio: &Portfolio) -> Vec<Concern> {
        let faults = portfolio.report.findings();
        let faults = faults.map(|it| (Text::verbatim(&it.place), Text::verbatim(&it.problem)));
        let mut concerns =
            vec![Concern { title: say!("report-not-proven"), cases: faults.collect() }];

        self.lapses.sort_by_key(|(_, it)| Reverse(it.days_late));
        concerns.extend(Kind::ALL.map(|kind| {
            let own = self.lapses.extract_if(.., |(_, it)| it.kind == kind);
            let cases = own.map(|(work, it)| {
                (work, say!("report-days-late", about = it.about, count = it.days_late))
            });
            Concern { title: kind.label(), cases: cases.collect() }
        }));

        for (title, mut remarks) in
            [(say!("report-flags"), self.flags), (say!("report-overrides"), self.overrides)]
        {
            remarks.sort_by_key(|(time, ..)| Reverse(*time));
            let cases = remarks.into_iter().map(|(_, work, matter)| (work, matter)).collect();
            concerns.push(Concern { title, cases });
        }
        concerns.retain(|it| !it.cases.is_empty());
        concerns
    }
}
