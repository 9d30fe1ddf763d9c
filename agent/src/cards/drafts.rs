//! The draft card, its signatures and its receipt.

use govexe_core::{
    ProjectId, Text, TxHash,
    accounts::Mark,
    evidence::Entry,
    record::{ByName, CORRECTED, Fact, Justification, Source},
    rules::Place,
};
use govexe_tools::{
    chat::{Block, Target, Tone},
    watch::Flag,
};

use super::{accounts::changes, button, fact, link, noted};
use crate::{
    conversation::Conversation,
    roles::{
        courier::Drafted,
        dossier::{Corrected, Dossier, Item},
        verifier::Report,
    },
    say::Phrase,
};

/// The viewer's page for the project has the rest.
const MOST_DOCUMENT_LINKS: usize = 10;

/// Names the step and its project.
pub fn heading(talk: &Conversation, what: Text, dossier: &Dossier) -> Vec<Block> {
    let step = talk.kind(&dossier.subject.edge.kind);
    let id = dossier.subject.page.as_ref().map(|(project, _)| project.phrase());
    let names = id.into_iter().chain([dossier.title().phrase()]).filter(|name| !name.en.is_empty());
    vec![Block::Title(Text::join([Text::join([what, step], ": ")].into_iter().chain(names), " · "))]
}

/// The step, its facts and its checks.
pub fn draft(
    talk: &Conversation,
    what: Text,
    dossier: &Dossier,
    report: &Report,
    justification: Option<&Justification>,
    summary: Option<Text>,
) -> Vec<Block> {
    let edge = &dossier.subject.edge;
    let mut blocks = heading(talk, what, dossier);
    blocks.push(Block::Line(match edge.from {
        None => say!("begins-in", to = edge.to.label()),
        Some(from) if from == edge.to => say!("stays-in", to = edge.to.label()),
        Some(from) => say!("moves", from = from.label(), to = edge.to.label()),
    }));
    blocks.extend(summary.map(|it| Block::Line(say!("advisory-summary", summary = it))));
    blocks.extend(facts(talk, dossier));
    if let Some(Corrected { correction, item }) = &dossier.corrected {
        let key = if correction.cancels { "cancels-step" } else { "corrects-step" };
        blocks.push(Block::Line(say!(key, step = item.step, kind = talk.kind(&item.kind))));
        blocks.extend(correction.replaced.iter().filter_map(|(name, old)| {
            let label = dossier.label(&format!("{CORRECTED}{name}").parse().ok()?);
            let new = item.facts.get(name).filter(|_| !correction.cancels);
            let new = new.map_or_else(|| Text::verbatim("—"), |it| Text::from(&it.value));
            Some(noted(label, new, say!("was", value = Text::from(&old.value))))
        }));
    }
    blocks.extend(dossier.rules.posting.is(Mark::Void).then(|| Block::Line(say!("leaves-totals"))));
    blocks.extend(changes(talk, &report.accounts));
    blocks.extend(report.blocks(|_| true));
    blocks.extend(justification.map(|it| {
        Block::Line(say!("justification", who = talk.service.official.name, reason = it.reason))
    }));
    blocks
}

/// A draft that an earlier agent made, and what its checks find now.
pub fn adopted(talk: &Conversation, dossier: &Dossier, warnings: &[Block]) -> Vec<Block> {
    let verdict = if warnings.is_empty() { say!("adopted-agrees") } else { say!("adopted-warns") };
    let heading = heading(talk, say!("draft"), dossier);
    [heading, vec![Block::Line(verdict)], warnings.to_vec(), facts(talk, dossier)].concat()
}

fn facts(talk: &Conversation, dossier: &Dossier) -> Vec<Block> {
    let (mut blocks, borne) = (Vec::new(), dossier.borne());
    for (number, item) in (1_usize..).zip(&dossier.items) {
        if dossier.items.len() > 1 {
            blocks.push(Block::Line(say!("item-of", number = number, count = dossier.items.len())));
        }
        blocks.extend(dossier.rules.fields.iter().filter_map(|field| {
            let Fact { value, source: from } = item.facts.get(&field.name)?;
            let borne =
                borne.iter().find(|it| it.item as usize + 1 == number && it.field == field.name);
            let note = [source(talk, dossier, from)].into_iter().chain(borne.map(Text::from));
            Some(noted(field.label.clone(), Text::from(value), Text::join(note, "; ")))
        }));
    }
    blocks
}

/// The Watcher's flags, and links to the documents and to what the agent did.
pub fn evidence(
    talk: &Conversation,
    dossier: &Dossier,
    project: &ProjectId,
    flags: Vec<Flag>,
) -> Vec<Block> {
    let documents = dossier.entries.iter().filter(|it| it.is_document());
    let document = |it: &Entry| {
        let label = say!("with-note", text = dossier.class(&it.label), note = it.hash.short());
        link(label, Target::Document { project: project.clone(), hash: it.hash })
    };
    let mut links: Vec<_> = documents.take(MOST_DOCUMENT_LINKS).map(document).collect();
    links.extend(
        dossier.subject.history.clone().map(|id| link(say!("link-project"), Target::Project(id))),
    );
    links.push(link(say!("link-session"), Target::Session(talk.thread.session.clone())));
    flags.into_iter().flat_map(|flag| flag.card.blocks).chain([Block::Links(links)]).collect()
}

/// Each signer, and whether they have signed.
pub fn places(talk: &Conversation, drafted: &Drafted, is_open: bool) -> Vec<Block> {
    let place = |place: &Place| {
        let official = drafted.official(place.key);
        let key = || say!("key", key = place.key.short());
        let standing = match (drafted.draft.signed.contains(&place.key), is_open) {
            (true, _) => say!("has-signed"),
            (false, true) => say!("yet-to-sign"),
            (false, false) => say!("did-not-sign"),
        };
        Block::Mention {
            official: official.map(|it| it.id.clone()),
            name: official.map_or_else(key, |it| it.name.phrase()),
            note: Text::join([talk.role(&place.role), standing], ": "),
        }
    };
    let heading = if is_open { say!("to-be-signed-by") } else { say!("signers") };
    [Block::Line(heading)].into_iter().chain(drafted.draft.places.iter().map(place)).collect()
}

/// The two things that a signer can do.
pub fn to_sign(project: &ProjectId) -> [Block; 2] {
    let refuse =
        button(say!("button-refuse"), say!("says-refuse", project = project), Tone::Danger);
    [Block::Sign { project: project.clone() }, Block::Buttons(vec![refuse])]
}

/// Who has signed, and who has yet to.
pub fn signatures(talk: &Conversation, drafted: &Drafted) -> Text {
    let draft = &drafted.draft;
    let signed =
        signers(talk, drafted, draft.places.iter().filter(|it| draft.signed.contains(&it.key)));
    let missing = signers(talk, drafted, draft.unsigned_places());
    if draft.signed.is_empty() {
        say!("substituted", missing = missing)
    } else {
        say!("partly-signed", signed = signed, missing = missing)
    }
}

/// Without the names, it holds only what is public.
pub fn receipt(talk: &Conversation, drafted: &Drafted, tx: TxHash, names: bool) -> Vec<Block> {
    let (project, places) = (drafted.project(), &drafted.draft.places);
    let step = talk.kind(&drafted.draft.transition.kind);
    let roles = || Text::join(places.iter().map(|it| talk.role(&it.role)), ", ");
    let mut links = vec![link(say!("link-pack"), Target::PublicPack(project.clone()))];
    links.extend(names.then(|| link(say!("link-project"), Target::Project(project.clone()))));
    vec![
        Block::Title(say!("receipt", step = step, project = project, title = drafted.title)),
        fact(
            say!("signed-by"),
            if names { signers(talk, drafted, places.iter()) } else { roles() },
        ),
        fact(say!("public-entry"), Text::verbatim(tx)),
        Block::Line(talk.service.complaints.clone()),
        Block::Links(links),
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
