//! The questions that come before a draft.

use govexe_core::{
    Action, Amount, Money, ProjectId, Text,
    accounts::{Mark, OWED},
};
use govexe_tools::{
    audit::{Found, Summary},
    chat::{Block, Button, Tone},
};

use super::{button, lines, projects};
use crate::{conversation::Conversation, language::Wish, roles::dossier::Dossier, say::Phrase};

const MOST_BUTTONS: usize = 5;

/// Says what was understood, with the configuration's advice on it.
pub fn step_wanted(talk: &Conversation, wish: &Wish, advice: &[Text]) -> Vec<Block> {
    let stage = || say!("move-to", to = wish.to.map(|it| it.label()).unwrap_or_default());
    let step = wish.kind.as_ref().map_or_else(stage, |kind| talk.kind(kind));
    let then = Text::join(wish.then.iter().map(|kind| talk.kind(kind)), ", ");
    let wanted = if wish.then.is_empty() {
        say!("step-wanted", step = step)
    } else {
        say!("steps-wanted", step = step, then = then)
    };
    lines([wanted].into_iter().chain(advice.iter().cloned()))
}

pub fn which_project(talk: &Conversation, trouble: Option<Text>, found: &Found) -> Vec<Block> {
    let mut blocks = lines(trouble);
    if found.total == 0 {
        blocks.push(Block::Line(say!("name-the-project", id = talk.service.example)));
        return blocks;
    }
    blocks.extend(projects(say!("one-of-these"), found));
    let choice = |it: &Summary| button(it.id.phrase(), it.id.phrase(), Tone::Plain);
    let few = found.projects.len() <= MOST_BUTTONS;
    let buttons = found.projects.iter().map(choice).chain([cancel()]);
    blocks.extend(few.then(|| Block::Buttons(buttons.collect())));
    blocks
}

/// A button for each candidate figure. It says the facts in full, so that a late press of it
/// cannot choose among the candidates of another question.
pub fn choose_a_figure(answers: Vec<(Money, Vec<Text>)>) -> Vec<Block> {
    if answers.is_empty() {
        return Vec::new();
    }
    let few = answers.len() <= MOST_BUTTONS;
    let buttons = (1_usize..).zip(answers).map(|(number, (money, facts))| {
        let label = Text::join([Text::verbatim(number), money.into()], ") ");
        button(label, Text::join(facts, ", "), Tone::Plain)
    });
    let buttons = few.then(|| Block::Buttons(buttons.chain([cancel()]).collect()));
    [Block::Line(say!("choose-a-figure"))].into_iter().chain(buttons).collect()
}

/// The button names the project, so that it answers no other question.
pub fn consent(project: Option<&ProjectId>) -> Vec<Block> {
    let go = Text::join([say!("says-go")].into_iter().chain(project.map(Phrase::phrase)), " ");
    let buttons = vec![button(say!("button-go"), go, Tone::Primary), cancel()];
    vec![Block::Line(say!("shall-i-draft")), Block::Buttons(buttons)]
}

/// What is still owed, before a step that pays it or after which it cannot be paid.
pub fn owed(dossier: &Dossier) -> Vec<Block> {
    let matters = dossier.subject.edge.action == Action::Close
        || dossier.rules.posting.pays()
        || dossier.rules.posting.is(Mark::FinalReception);
    let totals = dossier.books.accounts.totals().into_iter();
    let unpaid = totals.filter(|(_, totals)| matters && totals[OWED] > Amount::ZERO);
    lines(
        unpaid
            .map(|(currency, it)| say!("still-owed", owed = Money { amount: it[OWED], currency })),
    )
}

fn cancel() -> Button {
    button(say!("button-cancel"), say!("says-cancel"), Tone::Plain)
}
