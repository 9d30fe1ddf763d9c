//! What is said when a request is incomplete, unclear or not allowed.

use std::collections::BTreeSet;

use govexe_config::{FieldSpec, Words};
use govexe_core::{Kind, Language, Status, Text, record::ValueType, rules::Edge};
use govexe_tools::{chat::Block, rules::Position};

use super::item_name;
use crate::{conversation::Conversation, language::Wish, roles::items::Item};

pub fn help(talk: &Conversation) -> Vec<Block> {
    let steps = Text::join(talk.service.kinds.keys().map(|kind| command(talk, kind)), ", ");
    let lines = [
        say!("help-propose"),
        say!("help-create"),
        say!("help-facts"),
        say!("help-ask"),
        say!("help-audit"),
        say!("help-refuse"),
        say!("help-steps", steps = steps),
    ];
    [Block::Title(say!("help"))].into_iter().chain(lines.map(Block::Line)).collect()
}

pub fn how_to_ask(talk: &Conversation, kind: &Kind) -> Text {
    say!("how-to-ask", step = talk.kind(kind), command = command(talk, kind))
}

pub fn one_at_a_time(talk: &Conversation, kinds: &[Kind]) -> Text {
    say!("one-at-a-time", commands = Text::join(kinds.iter().map(|kind| command(talk, kind)), "; "))
}

/// The shortest way to ask for a kind of step.
fn command(talk: &Conversation, kind: &Kind) -> Text {
    let Some(words) = talk.service.kinds.get(kind) else { return Text::verbatim(kind) };
    let by_noun = say!("propose-noun", noun = first(&words.nouns));
    Text::new(|language| match first(&words.verbs).get(language) {
        verb if verb.is_empty() || verb.ends_with('*') => by_noun.get(language).to_owned(),
        verb => verb.to_owned(),
    })
}

fn first(words: &Words) -> Text {
    Text::new(|language| {
        let phrases = if language == Language::Es { &words.es } else { &words.en };
        phrases.first().cloned().unwrap_or_default()
    })
}

/// Says where the project stands, and what it can do from there.
pub fn illegal(talk: &Conversation, wish: &Wish, position: &Position) -> Vec<Block> {
    let stages = Text::join([wish.from, wish.to].into_iter().flatten().map(|it| it.label()), " → ");
    let step = wish.kind.as_ref().map_or(stages, |kind| talk.kind(kind));
    let mut lines = vec![match &position.state {
        None => say!("illegal-create", step = step),
        Some((_, state)) => {
            let key = match state.status {
                Status::Active if wish.kind.is_none() && wish.to == Some(state.stage) => {
                    "already-there"
                }
                Status::Active => "illegal-active",
                Status::Suspended => "illegal-suspended",
                Status::Closed => "illegal-closed",
                Status::Annulled => "illegal-annulled",
            };
            say!(key, step = step, project = state.id, stage = state.stage.label())
        }
    }];
    lines.extend(next_steps(talk, position));
    lines.extend(position.busy.then(|| say!("illegal-busy")));
    lines.push(say!("nothing-changed"));
    lines.into_iter().map(Block::Line).collect()
}

pub(super) fn next_steps(talk: &Conversation, position: &Position) -> Option<Text> {
    let kinds: BTreeSet<_> = position.edges.iter().map(|edge| &edge.kind).collect();
    let steps = Text::join(kinds.iter().map(|kind| talk.kind(kind)), ", ");
    (!kinds.is_empty()).then(|| say!("possible-steps", steps = steps))
}

pub fn which_edge(talk: &Conversation, edges: &[&Edge]) -> Text {
    let option = |edge: &&Edge| {
        say!("edge-option", command = command(talk, &edge.kind), to = edge.to.label())
    };
    say!("which-step", options = Text::join(edges.iter().map(option), "; "))
}

/// Asks for the documents and the facts that an item lacks.
pub fn lacking(
    item: &Item,
    among_several: bool,
    documents: Vec<Text>,
    facts: &[&FieldSpec],
) -> Vec<Text> {
    let example = |field: &&FieldSpec| {
        let key = match field.value_type {
            ValueType::Text if field.identifier => "example-code",
            ValueType::Text => "example-text",
            ValueType::Number => "example-number",
            ValueType::Date => "example-date",
            ValueType::Money => "example-money",
        };
        say!(key, field = field.label, word = first(&field.words))
    };
    let attach =
        (!documents.is_empty()).then(|| say!("attach", documents = Text::join(documents, ", ")));
    let state = (!facts.is_empty())
        .then(|| say!("state", facts = Text::join(facts.iter().map(example), "; ")));
    let named = |line| if among_several { Text::join([item_name(item), line], ": ") } else { line };
    attach.into_iter().chain(state).map(named).collect()
}
