//! The draft card, its signatures and its receipt.

use govexe_core::{
    Text, TxHash,
    record::{Fact, Justification, Source},
    rules::Place,
};
use govexe_tools::chat::Block;

use crate::{
    conversation::Conversation,
    roles::{courier::Drafted, dossier::Dossier, items::Item, verifier::Report},
    say::Phrase,
};

/// Names the step and its project.
pub fn heading(talk: &Conversation, what: Text, dossier: &Dossier) -> Vec<Block> {
    let step = talk.kind(&dossier.subject.edge.kind);
    let id = dossier.subject.page.as_ref().map(|(project, _)| project.phrase());
    let names = id.into_iter().chain([dossier.title().phrase()]).filter(|name| !name.en.is_empty());
    vec![Block::Title(Text::join([Text::join([what, step], ": ")].into_iter().chain(names), " · "))]
}

pub fn draft(
    talk: &Conversation,
    dossier: &Dossier,
    report: &Report,
    justification: Option<&Justification>,
    summary: Option<Text>,
    drafted: &Drafted,
) -> Vec<Block> {
    let edge = &dossier.subject.edge;
    let mut blocks = heading(talk, say!("draft"), dossier);
    blocks.push(Block::Line(match edge.from {
        None => say!("begins-in", to = edge.to.label()),
        Some(from) if from == edge.to => say!("stays-in", to = edge.to.label()),
        Some(from) => say!("moves", from = from.label(), to = edge.to.label()),
    }));
    blocks.extend(summary.map(|it| Block::Line(say!("advisory-summary", summary = it))));
    for (number, item) in (1_usize..).zip(&dossier.items) {
        if dossier.items.len() > 1 {
            blocks.push(Block::Line(say!("item-of", number = number, count = dossier.items.len())));
        }
        blocks.extend(dossier.rules.fields.iter().filter_map(|field| {
            let fact = item.facts.get(&field.name)?;
            let note = Some(source(talk, dossier, &fact.source));
            Some(Block::Fact { label: field.label.clone(), value: Text::from(&fact.value), note })
        }));
    }
    blocks.extend(report.blocks(|_| true));
    blocks.extend(justification.map(|it| {
        Block::Line(say!("justification", who = talk.service.official.name, reason = it.reason))
    }));
    blocks.push(Block::Line(say!(
        "to-be-signed-by",
        signers = signers(talk, drafted, drafted.draft.places.iter())
    )));
    blocks.push(Block::Sign { project: drafted.project().clone() });
    blocks
}

/// Who has signed, and who has yet to.
pub fn signatures(talk: &Conversation, drafted: &Drafted) -> Vec<Block> {
    let draft = &drafted.draft;
    let signed =
        signers(talk, drafted, draft.places.iter().filter(|it| draft.signed.contains(&it.key)));
    let missing = signers(talk, drafted, draft.unsigned_places());
    let news = if draft.signed.is_empty() {
        say!("substituted", missing = missing)
    } else {
        say!("partly-signed", signed = signed, missing = missing)
    };
    let step = talk.kind(&draft.transition.kind);
    vec![Block::Line(say!("news", project = drafted.project(), step = step, news = news))]
}

pub fn receipt(talk: &Conversation, drafted: &Drafted, tx: TxHash) -> Vec<Block> {
    let step = talk.kind(&drafted.draft.transition.kind);
    let fact = |label, value| Block::Fact { label, value, note: None };
    vec![
        Block::Title(say!(
            "receipt",
            step = step,
            project = drafted.project(),
            title = drafted.title
        )),
        fact(say!("signed-by"), signers(talk, drafted, drafted.draft.places.iter())),
        fact(say!("public-entry"), Text::verbatim(tx)),
        Block::Line(talk.service.complaints.clone()),
    ]
}

/// A value, and in brackets where it came from.
pub fn sourced(talk: &Conversation, dossier: &Dossier, fact: &Fact) -> Text {
    say!("with-note", text = Text::from(&fact.value), note = source(talk, dossier, &fact.source))
}

/// Tells one item of a record from the others.
pub fn item_name(item: &Item) -> Text {
    let parts = ["contract", "certificate", "order"].iter().filter_map(|name| item.value(name));
    Text::join(parts.map(Text::from), " / ")
}

pub fn source(talk: &Conversation, dossier: &Dossier, source: &Source) -> Text {
    let class = |document| {
        let entry = dossier.entries.iter().find(|entry| entry.hash == document);
        dossier.class(entry.map_or("", |entry| &entry.label))
    };
    match source {
        Source::System { adapter, .. } => say!("from-system", system = adapter),
        Source::Pattern { document, page } => {
            say!("from-document", class = class(*document), page = page)
        }
        Source::Model { document, page } => {
            say!("from-model", class = class(*document), page = page)
        }
        Source::Person { role } => say!("from-person", role = talk.role(role)),
        Source::History => say!("from-history"),
        Source::Today => say!("from-today"),
    }
}

fn signers<'a>(
    talk: &Conversation,
    drafted: &Drafted,
    places: impl Iterator<Item = &'a Place>,
) -> Text {
    let signer = |place: &Place| match drafted.official(place.key) {
        Some(official) => say!("with-note", text = talk.role(&place.role), note = official.name),
        None => say!(
            "with-note",
            text = talk.role(&place.role),
            note = say!("key", key = place.key.short())
        ),
    };
    Text::join(places.map(signer), ", ")
}
