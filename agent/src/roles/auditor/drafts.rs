//! The drafts that are out for signature.

use govexe_core::{ProjectId, Role, Text, record::Light, say, text::fold};
use govexe_tools::{
    audit::{ListDrafts, ListOverrides, MAX_ROWS, PendingDraft},
    chat::{Block, Recipient},
    rules::Service,
};

use super::ROLE;
use crate::{
    cards::{self, findings},
    conversation::Conversation,
    halt::Halt,
    language::Request,
    roles::naming,
};

/// A person and their office share this many letters, as "treasurer" and "Treasury" do.
const ROLE_STEM: usize = 6;

pub async fn pending(talk: &Conversation) -> Result<Vec<Block>, Halt> {
    let awaiting = talk.call(ROLE, ListDrafts::Awaiting).await?;
    let proposed = talk.call(ROLE, ListDrafts::Proposed).await?;
    let heading = if awaiting.is_empty() { say!("nothing-pending") } else { say!("pending") };
    let mut blocks = [vec![Block::Line(heading)], cards::drafts(&talk.service, &awaiting)].concat();
    blocks.extend((!proposed.is_empty()).then(|| Block::Line(say!("proposed-by-you"))));
    Ok([blocks, cards::drafts(&talk.service, &proposed)].concat())
}

/// What a change of authorities does, and to which drafts.
pub async fn succession(talk: &Conversation) -> Result<Vec<Block>, Halt> {
    let drafts = talk.call(ROLE, ListDrafts::All).await?;
    let lines = [
        say!("succession-entered"),
        say!("succession-drafts"),
        say!("succession-how", operator = talk.service.operator),
        if drafts.is_empty() { say!("no-open-drafts") } else { say!("open-drafts") },
    ];
    Ok([lines.map(Block::Line).into(), cards::drafts(&talk.service, &drafts)].concat())
}

/// An id whose Create is still out for signature is no project yet, but its draft can be shown.
pub async fn unsigned_create(
    talk: &Conversation,
    subject: &str,
    otherwise: Vec<Block>,
) -> Result<Vec<Block>, Halt> {
    let Ok(project) = subject.parse() else { return Ok(otherwise) };
    let drafts = talk.call(ROLE, ListDrafts::Of(project)).await?;
    Ok(if drafts.is_empty() { otherwise } else { cards::drafts(&talk.service, &drafts) })
}

/// The drafts that are out, of the works, the kinds and the roles that a question names.
pub async fn waiting(talk: &Conversation, request: &Request) -> Result<Vec<Block>, Halt> {
    let (service, work) = (&talk.service, naming::only_work(talk, request).await?);
    let wanted = work.as_ref().map_or(ListDrafts::All, |it| ListDrafts::Of(it.id.clone()));
    let mut drafts = talk.call(ROLE, wanted).await?;
    let mut is_whole = drafts.len() < MAX_ROWS && !request.sets_a_time_or_an_amount();
    if work.is_none() && !request.scope.is_empty() {
        let found = naming::works(talk, request).await?;
        is_whole &= found.total as usize == found.projects.len();
        drafts.retain(|it| found.projects.iter().any(|work| work.id == it.project));
    }
    let roles = roles_named(service, &request.unknown);
    drafts.retain(|it| {
        let waits = roles.is_empty() || it.awaiting.iter().any(|(role, _)| roles.contains(&role));
        waits && service.kinds.get(&it.kind).is_none_or(|words| request.takes(&it.kind, words))
    });
    let heading = match drafts.len() {
        0 if request.is_a_query() || !request.scope.is_empty() || !roles.is_empty() => {
            say!("no-such-drafts")
        }
        0 => say!("no-open-drafts"),
        _ => say!("open-drafts"),
    };
    let unread = (roles.is_empty() && !request.unknown.is_empty())
        .then(|| say!("question-unknown-of-drafts", words = request.unknown.join(", ")));
    let notes = (!is_whole).then(|| say!("question-drafts-limits", most = MAX_ROWS));
    let lines = cards::lines(notes.into_iter().chain(unread).chain([heading]));
    Ok([lines, cards::drafts(service, &drafts)].concat())
}

/// Why a check failed: the one that the thread last saw, or else those that steps went ahead of.
pub async fn failed_checks(
    talk: &Conversation,
    project: Option<ProjectId>,
) -> Result<Vec<Block>, Halt> {
    let mut blocks = talk.thread.failed_checks().await?;
    let is_of_it = |id: &ProjectId| {
        blocks
            .iter()
            .any(|it| matches!(it, Block::Title(title) if title.english().contains(id.as_str())))
    };
    if !blocks.is_empty() && project.as_ref().is_none_or(is_of_it) {
        let is_red = blocks.iter().any(|it| matches!(it, Block::Check { light: Light::Red, .. }));
        blocks.push(Block::Line(if is_red { say!("why-red") } else { say!("why-yellow") }));
        return Ok(blocks);
    }
    let overrides = talk.call(ROLE, ListOverrides { project, skip: 0 }).await?;
    Ok([cards::lines([say!("no-failed-check")]), findings::overrides(&talk.service, &overrides)]
        .concat())
}

/// The roles that some words name.
fn roles_named<'a>(service: &'a Service, words: &[String]) -> Vec<&'a Role> {
    let stem = |word: &str| fold(word).get(..ROLE_STEM).map(str::to_owned);
    let stems = Vec::from_iter(words.iter().filter_map(|it| stem(it)));
    let is_named = |label: &Text| {
        let mut own = label.wordings().flat_map(|(_, it)| it.split(' '));
        own.any(|word| stem(word).is_some_and(|it| stems.contains(&it)))
    };
    service.roles.iter().filter(|it| is_named(it.1)).map(|it| it.0).collect()
}

/// Reminds the roles that some drafts wait for: those of a work, or else those that the official
/// proposed. If some words name roles, only those are reminded.
pub async fn remind(
    talk: &Conversation,
    work: Option<ProjectId>,
    words: &[String],
) -> Result<Vec<Block>, Halt> {
    let service = &talk.service;
    if !service.may_propose() {
        return Err(Halt::because(say!("denied-observer")));
    }
    let named = roles_named(service, words);
    let everyones = if named.is_empty() { ListDrafts::Proposed } else { ListDrafts::All };
    let drafts = talk.call(ROLE, work.map_or(everyones, ListDrafts::Of)).await?;
    let mut blocks = Vec::new();
    for role in service.roles.keys().filter(|it| named.is_empty() || named.contains(it)) {
        let waits = |it: &&PendingDraft| it.awaiting.iter().any(|(own, _)| own == role);
        let own = Vec::from_iter(drafts.iter().filter(waits).cloned());
        if !own.is_empty() {
            let heading = Block::Line(say!("reminded-by", name = service.official.name));
            let card = [vec![heading], cards::drafts(service, &own)].concat();
            talk.thread.tell_others(vec![Recipient::Role(role.clone())], card).await?;
            blocks.push(Block::Line(say!(
                "reminded",
                role = service.role(role),
                count = own.len()
            )));
        }
    }
    if blocks.is_empty() {
        return Ok([
            cards::lines([say!("reminded-nobody")]),
            waiting(talk, &Request::default()).await?,
        ]
        .concat());
    }
    Ok(blocks)
}
