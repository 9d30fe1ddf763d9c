//! The results of a step's checks, for the record and for people.

use govexe_config::Builtin;
use govexe_core::{
    Field, Text,
    record::{Check, Light},
};
use govexe_tools::chat::Block;

use crate::{cards, conversation::Conversation, halt::Halt, roles::dossier::Dossier};

#[derive(Default)]
pub struct Report(Vec<Outcome>);

struct Outcome {
    check: Check,
    label: Text,
    detail: Option<Text>,
}

impl Report {
    pub(super) fn add(
        &mut self,
        name: Field,
        item: Option<usize>,
        light: Light,
        label: Text,
        detail: Option<Text>,
    ) {
        let check = Check { name, item: item.map(|index| index as u32), light };
        self.0.push(Outcome { check, label, detail });
    }

    pub(super) fn builtin(
        &mut self,
        check: Builtin,
        item: Option<usize>,
        light: Light,
        detail: Text,
    ) {
        if let Ok(name) = <&str>::from(check).parse() {
            self.add(name, item, light, check.label(), Some(detail));
        }
    }

    /// In a record of several items, says which one each problem is about.
    pub(super) fn name_items(&mut self, dossier: &Dossier) {
        for Outcome { check, detail, .. } in self.0.iter_mut().filter(|_| dossier.items.len() > 1) {
            let item = check.item.and_then(|index| dossier.items.get(index as usize));
            if let (Some(item), Some(detail)) = (item, detail) {
                *detail = Text::join([cards::item_name(item), detail.clone()], ": ");
            }
        }
    }

    pub fn checks(&self) -> Vec<Check> {
        self.0.iter().map(|outcome| outcome.check.clone()).collect()
    }

    pub fn needs_reason(&self) -> bool {
        self.0.iter().any(|outcome| outcome.check.light != Light::Green)
    }

    pub fn has_red(&self) -> bool {
        self.0.iter().any(|outcome| outcome.check.light == Light::Red)
    }

    /// Red blocks the draft.
    pub fn unless_red(self, talk: &Conversation, dossier: &Dossier) -> Result<Self, Halt> {
        if !self.has_red() {
            return Ok(self);
        }
        let heading = cards::heading(talk, say!("blocked"), dossier);
        let problems = self.blocks(|light| light != Light::Green);
        Err(Halt::Because([heading, problems, vec![Block::Line(say!("nothing-changed"))]].concat()))
    }

    /// The worst first. A check that is green for every item is shown once.
    pub fn blocks(&self, shown: impl Fn(Light) -> bool) -> Vec<Block> {
        let mut outcomes: Vec<_> = self.0.iter().collect();
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.check.light));
        let mut listed = Vec::<&Outcome>::new();
        for outcome in outcomes {
            let repeats = listed.iter().any(|it| it.check.name == outcome.check.name);
            if outcome.detail.is_some() || !repeats {
                listed.push(outcome);
            }
        }
        let block = |it: &Outcome| Block::Check {
            light: it.check.light,
            label: it.label.clone(),
            detail: it.detail.clone(),
        };
        listed.into_iter().filter(|outcome| shown(outcome.check.light)).map(block).collect()
    }
}
