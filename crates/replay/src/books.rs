//! The accounts that the agent was shown, against those that the anchored records give.

use std::collections::BTreeMap;

use govexe_audit::{Project, Report, Standing, Step};
use govexe_core::{ProjectId, TxHash, accounts::History, record::Annex};
use govexe_tools::audit::{Books, ReadBooks};
use rayon::prelude::*;

use crate::{exchange::Exchange, outcome::Stop, sealed::annex_of, source::Source};

pub(crate) struct Ledgers<'a> {
    projects: BTreeMap<&'a ProjectId, &'a Project>,
    /// By the project that carries on from each.
    predecessors: BTreeMap<&'a ProjectId, &'a Project>,
    annexes: BTreeMap<TxHash, Result<Option<Annex>, Stop>>,
}

impl<'a> Ledgers<'a> {
    pub fn of(report: &'a Report, source: Source) -> Self {
        let projects = report.projects.iter();
        let steps: Vec<_> = report.steps().collect();
        Self {
            projects: projects.clone().map(|project| (&project.id, project)).collect(),
            predecessors: projects.filter_map(|it| Some((it.continued_by.as_ref()?, it))).collect(),
            annexes: steps.into_par_iter().map(|step| (step.tx, annex_of(step, source))).collect(),
        }
    }

    /// Each time that the books were read for a step, they held all that came before it.
    pub fn check_answers(&self, exchanges: &[Exchange], step: &Step) -> Result<(), Stop> {
        for call in exchanges.iter().filter(|call| call.is::<ReadBooks>()) {
            let (asked, Some(told)) = (call.input::<ReadBooks>()?, call.answer::<ReadBooks>()?)
            else {
                continue;
            };
            let earlier = self.steps_of(&asked.project).take_while(|it| it.tx != step.tx);
            let counts =
                |it: &&Step| it.standing == Standing::Proven || !told.unattested.contains(&it.tx);
            let history = self.history(earlier.filter(counts))?;
            let due = Books::of(&history, &asked).map_err(|error| call.differs(error))?;
            call.require(
                (told.facts, told.accounts, told.awards) == (due.facts, due.accounts, due.awards),
                "the agent was shown other accounts than the earlier records give",
            )?;
        }
        Ok(())
    }

    /// Every anchored amount can be posted: nothing is paid on a contract never awarded, say.
    pub fn check_sums(&self, project: &ProjectId) -> Result<(), Stop> {
        let proven = self.steps_of(project).filter(|step| step.standing == Standing::Proven);
        self.history(proven)?.accounts(None).map(drop).map_err(Stop::differs)
    }

    /// Oldest first, across handovers.
    fn steps_of(&self, project: &ProjectId) -> impl Iterator<Item = &'a Step> + use<'a> {
        let earlier = |project: &&Project| self.predecessors.get(&project.id).copied();
        let line = std::iter::successors(self.projects.get(project).copied(), earlier);
        Vec::from_iter(line).into_iter().rev().flat_map(|project| &project.steps)
    }

    fn history(&self, steps: impl Iterator<Item = &'a Step>) -> Result<History, Stop> {
        let mut history = History::default();
        for step in steps {
            let lacking = || Stop::Skipped(format!("the record of {} is not at hand", step.tx));
            let annex = self.annexes[&step.tx].as_ref().map_err(Stop::clone)?;
            history.push(step.tx, step.record.as_ref().ok_or_else(lacking)?, annex.as_ref());
        }
        Ok(history)
    }
}
