//! What is said when a request is incomplete, unclear or not allowed.

use std::collections::BTreeSet;

use govexe_config::{FieldSpec, Words};
use govexe_core::{
    Action, Kind, Language, ProjectId, Status, Text,
    record::ValueType,
    rules::{CONTINUE, Edge, HANDOVER},
};
use govexe_tools::{
    chat::{Block, Tone},
    rules::Position,
};

use super::{button, item_name, lines};
use crate::{
    conversation::Conversation,
    language::{Utterance, Wish},
    roles::dossier::Item,
    say::Phrase,
};

/// For a message that names a step and does not ask for it.
pub fn how_to_ask(
    talk: &Conversation,
    kind: &Kind,
    said: &Utterance,
    project: Option<&ProjectId>,
) -> Vec<Block> {
    let spec = talk.service.kinds.get(kind);
    let signers = spec.iter().flat_map(|it| &it.signers).map(|role| talk.role(role));
    let (step, signers, command) =
        (talk.kind(kind), Text::join(signers, ", "), command(talk, kind));
    let how = match project {
        _ if !talk.service.may_propose() => return super::unclear(talk),
        _ if spec.is_some_and(|it| it.action == Action::Create) => {
            say!("how-to-begin", step = step, command = command, signers = signers)
        }
        _ => {
            let id = project.map_or_else(|| say!("its-id"), Phrase::phrase);
            say!("how-to-ask", step = step, command = command, id = id, signers = signers)
        }
    };
    lines(said.advice.iter().cloned().chain([how]))
}

/// Offers the first of the steps that were asked for and are still to do.
pub fn next_step(talk: &Conversation, project: &ProjectId, kinds: &[Kind]) -> Vec<Block> {
    let steps = Text::join(kinds.iter().map(|kind| talk.kind(kind)), ", ");
    let orders = kinds.iter().map(|kind| command(talk, kind));
    let orders = orders.enumerate().map(|(at, order)| {
        if at == 0 { Text::join([order, project.phrase()], " ") } else { order }
    });
    let go = button(say!("button-next"), Text::join(orders, ", "), Tone::Primary);
    vec![
        Block::Line(say!("still-to-do", project = project, steps = steps)),
        Block::Buttons(vec![go]),
    ]
}

/// The shortest way to ask for a kind of step.
pub(super) fn command(talk: &Conversation, kind: &Kind) -> Text {
    let Some(words) = talk.service.kinds.get(kind) else { return Text::verbatim(kind) };
    let by_noun = say!("propose-noun", noun = first(&words.nouns));
    Text::new(|language| {
        let is_plain = |(it, verb): &(Language, &str)| {
            (*it == language || words.nouns.iter().next().is_none()) && !verb.ends_with('*')
        };
        words.verbs.iter().find(is_plain).map_or(by_noun.get(language), |(_, verb)| verb).to_owned()
    })
}

pub fn first(words: &Words) -> Text {
    Text::new(|language| {
        let own = words.iter().find(|(it, _)| *it == language).or(words.iter().next());
        own.map(|(_, phrase)| phrase.to_owned()).unwrap_or_default()
    })
}

/// Says where the project stands, and what it can do from there.
pub fn illegal(talk: &Conversation, wish: &Wish, position: &Position) -> Vec<Block> {
    let stages = Text::join([wish.from, wish.to].into_iter().flatten().map(|it| it.label()), " → ");
    let step = wish.kind.as_ref().map_or(stages, |kind| talk.kind(kind));
    let is_newer = wish.kind.as_ref().is_some_and(|kind| position.newer_kinds.contains(kind));
    let can_hand_over = position.edges.iter().any(|edge| edge.kind.as_str() == HANDOVER);
    if let Some((_, state)) = position.state.as_ref().filter(|_| is_newer && can_hand_over) {
        let offer =
            say!("offer-handover", project = state.id, version = state.version, step = step);
        let kinds = Vec::from_iter([HANDOVER, CONTINUE].iter().flat_map(|kind| kind.parse()));
        return [lines([offer]), next_step(talk, &state.id, &kinds)].concat();
    }
    let mut said = vec![match &position.state {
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
    said.extend(next_steps(talk, position));
    said.extend(position.busy.then(|| say!("illegal-busy")));
    said.push(say!("nothing-changed"));
    lines(said)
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
