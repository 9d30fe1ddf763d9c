//! The one question about figures that nothing bears out, and what bore out the others.

use govexe_core::{
    Amount, Field, Money, Text,
    borne::{Borne, BorneBy},
    record::{ByName, Fact, Facts, Source, Value},
};
use govexe_tools::chat::Block;

use super::{Dossier, Evidence, Item, figures::BUDGET};
use crate::{
    cards,
    conversation::Conversation,
    roles::reader::{Choice, Question},
};

impl Dossier {
    /// Finds what is open in each item, and notes the choices so that a number can answer them.
    pub(super) fn raise_questions(&mut self, talk: &Conversation, evidence: &mut Evidence) {
        let questions: Vec<_> = self.items.iter().map(|item| self.questions_of(talk, item, evidence)).collect();
        evidence.offered.clear();
        for (item, questions) in self.items.iter_mut().zip(questions) {
            let is_identity = |(name, _): &(&Field, &Fact)| self.rules.step.identity.contains(name);
            let identity = item.facts.iter().filter(is_identity);
            item.identity = identity.map(|(name, fact)| (name.clone(), fact.value.clone())).collect();
            item.questions = questions;
        }
        let is_alone = self.items.len() == 1;
        for item in &mut self.items {
            item.identity.retain(|_, _| !is_alone);
            for choice in item.questions.iter().flat_map(|it| &it.choices) {
                let mut values = item.identity.clone();
                values.insert(choice.fact.clone(), Value::Money(choice.money));
                evidence.offered.push(values);
            }
        }
    }

    fn questions_of(&self, talk: &Conversation, item: &Item, evidence: &Evidence) -> Vec<Question> {
        let is_settled = |choice: &Choice| {
            item.facts.get(&choice.fact).is_some_and(|fact| match fact.source {
                Source::Person { .. } => true,
                Source::System { .. } => choice.fact.as_str() == BUDGET || choice.is(&choice.fact, fact),
                _ => false,
            })
        };
        let open = item.sheets.iter().filter_map(|sheet| sheet.question.clone());
        let mut questions: Vec<_> = open.filter(|it| !it.choices.is_empty() && !it.choices.iter().any(is_settled)).collect();
        let choice = |name: &Field, fact: &Fact| {
            let grounds = cards::source(talk, self, &fact.source);
            Some(Choice { fact: name.clone(), money: fact.value.as_money()?, grounds })
        };
        for question in &mut questions {
            let name = question.choices[0].fact.clone();
            let given = item.facts.get(&name).filter(|it| name.as_str() != BUDGET && !matches!(it.source, Source::Model { .. }));
            let is_new = |fact: &&Fact| question.choices.iter().all(|it| !it.is(&name, fact));
            question.choices.extend(given.filter(is_new).and_then(|fact| choice(&name, fact)));
        }
        for (name, other) in item.disagreements.iter().filter(|(name, _)| name.as_str() != BUDGET) {
            let chosen = item.facts.get(name).filter(|it| !matches!(it.source, Source::Person { .. }));
            let choices: Vec<_> = chosen.into_iter().chain([other]).filter_map(|it| choice(name, it)).collect();
            if choices.len() == 2 {
                questions.push(Question { why: say!("figures-differ", field = self.label(name)), choices });
            }
        }
        // An official who speaks of a reduction may well type it with no sign.
        let amount = item.facts.get_key_value("amount").filter(|(_, it)| !evidence.chosen.contains(&it.value));
        let rise = amount.and_then(|(name, fact)| choice(name, fact)).filter(|it| it.money.amount > Amount::ZERO);
        let is_net = item.borne.get("amount").is_some_and(|it| it.by.iter().any(|by| [BorneBy::Account, BorneBy::Arithmetic].contains(by)) || it.working.is_some());
        if let Some(rise) = rise.filter(|_| questions.is_empty() && !is_net && self.changes_a_value() && evidence.speaks_of_a_reduction()) {
            let money = Money { amount: Amount::ZERO - rise.money.amount, ..rise.money };
            let fall = Choice { money, grounds: say!("as-a-reduction"), ..rise.clone() };
            questions.push(Question { why: say!("which-way"), choices: vec![fall, rise] });
        }
        questions
    }

    /// Every open figure with its candidates, numbered throughout.
    pub(super) fn choices(&self) -> Vec<Block> {
        let (mut blocks, mut answers) = (Vec::new(), Vec::new());
        for item in &self.items {
            for Question { why, choices } in &item.questions {
                blocks.push(Block::Line(why.clone()));
                for Choice { fact, money, grounds } in choices {
                    let (number, field) = (answers.len() + 1, self.label(fact));
                    blocks.push(Block::Line(say!("figure-choice", number = number, field = field, value = *money, grounds = grounds)));
                    let values = item.identity.clone().into_iter().chain([(fact.clone(), Value::Money(*money))]);
                    answers.push((*money, values.filter_map(|(name, value)| self.stating(&name, &value)).collect()));
                }
            }
        }
        blocks.extend(cards::choose_a_figure(answers));
        blocks
    }

    /// The words that state a fact.
    fn stating(&self, name: &Field, value: &Value) -> Option<Text> {
        let spec = self.rules.fields.iter().find(|spec| spec.name == *name)?;
        Some(Text::join([cards::first(&spec.words), value.into()], " "))
    }

    /// A reason lets a warning pass, and never a figure whose digits are in doubt.
    pub fn doubts_a_figure(&self) -> bool {
        self.items.iter().any(|item| item.doubts.iter().any(|(name, _)| item.money(name.as_str()).is_some()))
    }

    /// For the record, what bore out each figure that was read or chosen.
    pub fn borne(&self) -> Vec<Borne> {
        let each = (0..).zip(&self.items).flat_map(|(index, item)| {
            let is_kept = |facts: &Facts, name: &Field| facts.contains_key(name);
            item.borne.iter().filter(move |(name, _)| is_kept(&item.facts, name)).map(move |(name, it)| Borne {
                item: index,
                field: name.clone(),
                by: it.by.clone(),
                working: it.working.clone(),
            })
        });
        each.collect()
    }
}
