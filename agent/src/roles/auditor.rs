//! The Auditor: answers from the index. It prepares nothing, and every figure is a query's.

mod answering;
mod asking;
mod briefing;
mod conversing;
mod drafts;
mod questions;
mod search;
mod steps;

use govexe_core::{Date, ProjectId, Text, catalogue::AgentRole, say};
use govexe_tools::{
    audit::{
        Books, FindAmendments, FindProjects, ListDrafts, ListFlags, ReadAccounts, Summary, View,
    },
    chat::Block,
    rules::{LegalTransitions, Position, ReadCalendar},
};

pub use self::{
    asking::{Outcome, consider},
    briefing::briefing,
};
use super::naming;
use crate::{
    cards::{self, findings},
    conversation::{Answer, Conversation},
    halt::Halt,
    language::{Intent, Utterance},
};

const ROLE: AgentRole = AgentRole::Auditor;

/// Answers whatever asks for nothing to be done.
pub async fn inform(talk: &Conversation, request: Answer) -> Result<Vec<Block>, Halt> {
    let Answer { message, mut utterance } = request;
    match utterance.intent.clone() {
        Intent::Status => status(talk, &utterance).await,
        Intent::Question(asked) => questions::answer(talk, asked, &utterance, &message).await,
        Intent::About { kind, happened } => steps::about(talk, &utterance, &kind, happened).await,
        Intent::Headroom { percent } => headroom(talk, &mut utterance, percent).await,
        Intent::Search => search::search(talk, &utterance).await,
        Intent::Proof => Ok(cards::proof(mentioned(talk, &utterance).await?.map(|it| it.id))),
        Intent::Pending => drafts::pending(talk).await,
        Intent::Succession => drafts::succession(talk).await,
        Intent::SignForMe => {
            Ok([vec![Block::Line(say!("cannot-sign"))], drafts::pending(talk).await?].concat())
        }
        intent @ (Intent::History | Intent::Accounts { .. } | Intent::Flags) => {
            let (project, guessed) = naming::subject(talk, &utterance).await?;
            let answer = match intent {
                Intent::Accounts { as_of } => figures_of(talk, &project.id, as_of).await?,
                Intent::Flags => findings::flags(
                    &talk.call(ROLE, ListFlags { project: project.id.clone() }).await?,
                ),
                _ => steps::history(talk, &project.id).await?,
            };
            Ok([guessed, vec![cards::title(&project)], answer].concat())
        }
        _ => {
            let advice = Vec::from_iter(utterance.advice.iter().cloned().map(Block::Line));
            let (unclear, about) = match mentioned(talk, &utterance).await? {
                Some(it) => (vec![Block::Line(say!("unclear-of"))], standing(talk, &it).await?),
                None => (cards::unclear(&talk.service), Vec::new()),
            };
            Ok([if advice.is_empty() { unclear } else { advice }, about].concat())
        }
    }
}

async fn status(talk: &Conversation, utterance: &Utterance) -> Result<Vec<Block>, Halt> {
    let subject = utterance.subject();
    if subject.is_empty() {
        let found = talk.call(ROLE, FindProjects { text: subject }).await?;
        let heading = if found.total == 0 { say!("no-projects") } else { say!("latest-projects") };
        return Ok(cards::projects(heading, &found));
    }
    match naming::subject(talk, utterance).await {
        Ok((project, guessed)) => Ok([guessed, standing(talk, &project).await?].concat()),
        Err(Halt::Because(not_found)) => drafts::unsigned_create(talk, &subject, not_found).await,
        Err(halt) => Err(halt),
    }
}

async fn standing(talk: &Conversation, project: &Summary) -> Result<Vec<Block>, Halt> {
    let books = books(talk, ReadAccounts::of(project.id.clone())).await?;
    let drafts = talk.call(ROLE, ListDrafts::Of(project.id.clone())).await?;
    let position = position(talk, &project.id).await?;
    let mut terms = Vec::new();
    let is_live = position.state.as_ref().is_some_and(|(_, it)| !it.status.has_ended());
    if is_live && books.accounts.contracts.values().any(|it| !it.schedule.is_empty()) {
        let today = talk.call(ROLE, ReadCalendar { version: position.version }).await?.today;
        terms = cards::terms(&books.accounts, today);
    }
    Ok(cards::status(&talk.service, project, &books, &drafts, &position, terms))
}

/// The project that a message speaks of in passing, if there is just one.
async fn mentioned(talk: &Conversation, utterance: &Utterance) -> Result<Option<Summary>, Halt> {
    let mut found = match utterance.project.clone() {
        Some(_) if utterance.names_several => return Ok(None),
        Some(text) => talk.call(ROLE, FindProjects { text }).await?,
        None => naming::guess(talk, utterance).await?.unwrap_or_default().1,
    };
    Ok(found.projects.pop_if(|_| found.total == 1))
}

async fn headroom(
    talk: &Conversation,
    utterance: &mut Utterance,
    percent: Option<u32>,
) -> Result<Vec<Block>, Halt> {
    let purpose = vec![Block::Line(say!("headroom-purpose"))];
    let project = naming::settle(talk, utterance, None, purpose).await?.project;
    let query = FindAmendments { project: Some(project.id.clone()), ..FindAmendments::default() };
    let cap = talk.call(ROLE, query).await?.percent;
    let room =
        cards::headroom(&books(talk, ReadAccounts::of(project.id.clone())).await?, cap, percent);
    Ok([vec![cards::title(&project)], room, through(&position(talk, &project.id).await?)].concat())
}

/// A project's accounts, and the entry up to which they count.
async fn figures_of(
    talk: &Conversation,
    project: &ProjectId,
    as_of: Option<Date>,
) -> Result<Vec<Block>, Halt> {
    let position = position(talk, project).await?;
    let accounts = match &position.voided_by {
        Some(by) => vec![Block::Line(say!("voided-by", project = project, by = by))],
        None => {
            let view = as_of.map_or(View::Now, View::AsOf);
            let wanted =
                ReadAccounts { view, certificates: true, ..ReadAccounts::of(project.clone()) };
            let mut calendar = talk.call(ROLE, ReadCalendar { version: position.version }).await?;
            calendar.today = as_of.unwrap_or(calendar.today);
            cards::accounts(&talk.service, &books(talk, wanted).await?, as_of, &calendar)
        }
    };
    Ok([accounts, through(&position)].concat())
}

async fn position(talk: &Conversation, project: &ProjectId) -> Result<Position, Halt> {
    talk.call(ROLE, LegalTransitions { project: Some(project.clone()) }).await
}

fn through(position: &Position) -> Vec<Block> {
    let through = position.state.as_ref().map(|(tx, _)| say!("through-entry", tx = tx.to_string()));
    Vec::from_iter(through.map(|value| cards::fact(Text::default(), value)))
}

async fn books(talk: &Conversation, wanted: ReadAccounts) -> Result<Books, Halt> {
    Ok(talk.call(ROLE, wanted).await?.unsealed())
}
