//! The accounts that the agent was shown, against those that the anchored records give.

use govexe_audit::{Standing, Step};
use govexe_core::{ProjectId, TxHash, accounts::History};
use govexe_tools::audit::{Books, ReadBooks};

use crate::{exchange::Exchange, outcome::Stop, source::Source};

/// One reading of the books.
pub(crate) struct Shown {
    call: String,
    asked: ReadBooks,
    told: Books,
}

/// The records of some steps. Asked about each step in turn, it reads each record once.
pub(crate) struct Ledger<'a> {
    source: Source<'a>,
    posted: Vec<TxHash>,
    history: History,
}

pub(crate) fn shown_in(exchanges: &[Exchange]) -> Result<Vec<Shown>, Stop> {
    let mut shown = Vec::new();
    for call in exchanges.iter().filter(|call| call.is::<ReadBooks>()) {
        if let Some(told) = call.answer::<ReadBooks>()? {
            shown.push(Shown { call: call.to_string(), asked: call.input()?, told });
        }
    }
    Ok(shown)
}

impl<'a> Ledger<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, posted: Vec::new(), history: History::default() }
    }

    /// Each time that the books were read for a step, they held all that came before it.
    pub fn check(&mut self, shown: Vec<Shown>, step: &Step) -> Result<(), Stop> {
        for Shown { call, asked, told } in shown {
            let differs = |how: &dyn std::fmt::Display| Stop::Differs(format!("{call}: {how}"));
            let line = self.source.report.steps_across_handovers(&asked.project);
            let earlier = line.into_iter().take_while(|it| it.tx != step.tx);
            let counts =
                |it: &&Step| it.standing == Standing::Proven || !told.unattested.contains(&it.tx);
            let history = self.history(earlier.filter(counts).collect())?;
            let due = Books::of(history, &asked).map_err(|error| differs(&error))?;
            if (told.facts, told.accounts, told.awards) != (due.facts, due.accounts, due.awards) {
                let how = "the agent was shown other accounts than the earlier records give";
                return Err(differs(&how));
            }
        }
        Ok(())
    }

    /// Every anchored amount can be posted: nothing is paid on a contract never awarded, say.
    pub fn check_sums(&mut self, project: &ProjectId) -> Result<(), Stop> {
        let mut steps = self.source.report.steps_across_handovers(project);
        steps.retain(|step| step.standing == Standing::Proven);
        self.history(steps)?.accounts(None).map(drop).map_err(Stop::differs)
    }

    fn history(&mut self, steps: Vec<&Step>) -> Result<&History, Stop> {
        if !steps.iter().map(|step| &step.tx).take(self.posted.len()).eq(&self.posted) {
            *self = Self::new(self.source);
        }
        for step in &steps[self.posted.len()..] {
            let lacking = || Stop::Skipped(format!("the record of {} is not at hand", step.tx));
            let annex = self.source.annex(step)?;
            self.history.push(step.tx, step.record.as_ref().ok_or_else(lacking)?, annex.as_ref());
            self.posted.push(step.tx);
        }
        Ok(&self.history)
    }
}
