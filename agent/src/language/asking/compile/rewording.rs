//! Spells out what some ways of asking only imply.

use govexe_core::{Action, Kind, Text, accounts, say};
use govexe_tools::{
    query::{Filter, Operator, Subject},
    rules::{KindWords, Service},
};

use super::{Mark, Request};

impl Request {
    /// `is_of_one` says whether it is about one work, and `is_timed` whether it has a period.
    pub(super) fn reword(
        &mut self,
        service: &Service,
        is_of_one: bool,
        is_timed: bool,
    ) -> Result<(), Text> {
        if is_of_one && self.lists_groups {
            self.columns.append(&mut self.by);
        }
        // "Roads against Waterworks" asks for the sum of each.
        let compared = self.scope.filters().into_iter().find(|it| {
            it.values.len() > 1 && ["agency", "supplier", "place"].contains(&it.column.as_str())
        });
        if self.by.is_empty() && self.subjects.is_empty() && !self.had.is_empty() {
            self.by.extend(compared.map(|it| it.column));
        }
        // The certificates of an opening balance are one row, so only the last number counts them.
        let counts = self.subjects == [(Subject::Certificates, true)]
            && self.filters.is_empty()
            && self.had.is_empty();
        if counts && is_of_one && !is_timed && self.has(Mark::HowMany) {
            self.subjects.clear();
            self.columns.push("last_certificate".to_owned());
        }
        if self.is_an_overview() {
            self.by.push("state".to_owned());
            self.columns = ["value", "certified", "paid", "owed"].map(String::from).into();
        }
        let marks = |kind: &Kind| service.kinds.get(kind).and_then(|it| it.marks);
        if self.kinds.iter().any(|it| marks(it) == Some(accounts::Mark::Surety))
            && !self.wants_steps()
        {
            self.subjects.insert(0, (Subject::Guarantees, true));
        } else if self.names(Subject::Guarantees) && !self.kinds.is_empty() {
            return Err(say!("question-too-many"));
        }
        // Beside a term, extensions are the days that they add to it.
        if self.columns.iter().any(|it| it == "due" || it == "term")
            && self.kinds.pop_if(|it| marks(it) == Some(accounts::Mark::Extension)).is_some()
        {
            self.columns.extend(["extra_days", "due"].map(String::from));
        }
        // Works that lack one kind of step are asked for, so those that have another are too.
        if self.filters.iter().any(|it| it.column == "had") {
            self.filters
                .extend(self.kinds.drain(..).map(|it| Filter::new("had", Operator::Is, [it])));
        }
        if self.columns.iter().any(|it| it == "reason")
            && self.kinds.is_empty()
            && self.had.is_empty()
        {
            let states =
                self.filters.iter().filter(|it| it.column == "state").flat_map(|it| &it.values);
            let causes = |words: &KindWords| states.clone().any(|state| leads_to(words, state));
            self.kinds
                .extend(service.kinds.iter().filter(|it| causes(it.1)).map(|it| it.0.clone()));
            if self.kinds.is_empty() {
                return Err(say!("question-why"));
            }
            // A work may have been stopped once and be running now.
            self.filters.retain(|it| !is_of_one || it.column != "state");
        }
        Ok(())
    }

    /// Whether it asks for what only a step has: its documents or its signers.
    pub(super) fn wants_steps(&self) -> bool {
        self.has(Mark::Document) || self.has(Mark::Who)
    }
}

/// Whether a kind of step puts a work in a state.
fn leads_to(kind: &KindWords, state: &str) -> bool {
    match state {
        "suspended" => kind.action == Action::Suspend,
        "annulled" => kind.action == Action::Annul,
        "stopped" => kind.marks == Some(accounts::Mark::Stoppage),
        "terminated" => kind.marks == Some(accounts::Mark::Termination),
        _ => false,
    }
}
