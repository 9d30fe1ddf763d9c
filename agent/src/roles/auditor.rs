//! The Auditor: answers from the index. It prepares nothing, and every figure is a query's.

mod questions;

use govexe_config::System;
use govexe_core::{
    Date, ProjectId, Text,
    adapter::{Answer, Query},
    catalogue::{AgentRole, Failure},
};
use govexe_tools::{
    audit::{Books, FindProjects, ListDrafts, ListSteps, MAX_ROWS, ReadBooks},
    chat::Block,
    reader::Fetch,
    rules::LegalTransitions,
};

pub use self::questions::answer;
use super::clerk;
use crate::{cards, conversation::Conversation, halt::Halt, language::Utterance};

const ROLE: AgentRole = AgentRole::Auditor;
/// The most steps that one message lists.
const LONGEST_HISTORY: u32 = 300;

pub async fn status(talk: &Conversation, utterance: &Utterance) -> Result<Vec<Block>, Halt> {
    let subject = utterance.subject();
    if subject.is_empty() {
        let found = talk.call(ROLE, FindProjects { text: subject }).await?;
        let heading = if found.total == 0 { say!("no-projects") } else { say!("latest-projects") };
        return Ok(cards::projects(heading, &found));
    }
    let project = match clerk::project(talk, subject.clone()).await {
        Err(Halt::Because(not_found)) => return unsigned_create(talk, &subject, not_found).await,
        outcome => outcome?,
    };
    let id = Some(project.id.clone());
    let books = books(talk, &project.id, None).await?;
    let drafts = talk.call(ROLE, ListDrafts { project: id.clone() }).await?;
    let position = talk.call(ROLE, LegalTransitions { project: id }).await?;
    Ok(cards::status(talk, &project, &books, &drafts, &position))
}

/// An id whose Create is still out for signature is no project yet, but its draft can be shown.
async fn unsigned_create(
    talk: &Conversation,
    subject: &str,
    otherwise: Vec<Block>,
) -> Result<Vec<Block>, Halt> {
    let Ok(project) = subject.parse() else { return Ok(otherwise) };
    let drafts = talk.call(ROLE, ListDrafts { project: Some(project) }).await?;
    Ok(if drafts.is_empty() { otherwise } else { cards::drafts(talk, &drafts) })
}

pub async fn history(talk: &Conversation, utterance: &Utterance) -> Result<Vec<Block>, Halt> {
    let project = clerk::project(talk, utterance.subject()).await?;
    let from = |skip| talk.call(ROLE, ListSteps { project: Some(project.id.clone()), skip });
    let mut page = from(0).await?;
    let skipped = page.total.saturating_sub(LONGEST_HISTORY);
    if skipped > 0 {
        page = from(skipped).await?;
    }
    let mut steps = page.rows;
    for skip in (skipped..page.total).step_by(MAX_ROWS).skip(1) {
        steps.extend(from(skip).await?.rows);
    }
    Ok(cards::history(talk, &project, &steps))
}

pub async fn accounts(
    talk: &Conversation,
    utterance: &Utterance,
    as_of: Option<Date>,
) -> Result<Vec<Block>, Halt> {
    let project = clerk::project(talk, utterance.subject()).await?;
    Ok([vec![cards::title(&project)], figures_of(talk, &project.id, as_of).await?].concat())
}

/// A project's accounts, and the entry up to which they count.
async fn figures_of(
    talk: &Conversation,
    project: &ProjectId,
    as_of: Option<Date>,
) -> Result<Vec<Block>, Halt> {
    let position = talk.call(ROLE, LegalTransitions { project: Some(project.clone()) }).await?;
    let mut blocks = cards::accounts(&books(talk, project, as_of).await?, as_of);
    let through = position.state.map(|(tx, _)| say!("through-entry", tx = tx.to_string()));
    blocks.extend(through.map(|value| Block::Fact { label: Text::default(), value, note: None }));
    Ok(blocks)
}

pub async fn pending(talk: &Conversation) -> Result<Vec<Block>, Halt> {
    let drafts = talk.call(ROLE, ListDrafts { project: None }).await?;
    let heading = if drafts.is_empty() { say!("nothing-pending") } else { say!("pending") };
    Ok([vec![Block::Line(heading)], cards::drafts(talk, &drafts)].concat())
}

/// Looks among the projects and then in each procurement system.
pub async fn search(talk: &Conversation, utterance: &Utterance) -> Result<Vec<Block>, Halt> {
    let text = utterance.subject();
    if text.is_empty() {
        return Ok(vec![Block::Line(say!("how-to-search"))]);
    }
    let found = talk.call(ROLE, FindProjects { text: text.clone() }).await?;
    let heading = if found.total == 0 {
        say!("no-such-project", subject = text)
    } else {
        say!("projects-found")
    };
    let mut blocks = cards::projects(heading, &found);
    for system in talk.service.systems.get(&System::Tender).into_iter().flatten() {
        let query = Query::Search { text: text.clone() };
        match talk.call(ROLE, Fetch { system: system.clone(), query }).await.map(|it| it.answer) {
            Ok(Answer::Matches { tenders, total }) => {
                blocks.extend(cards::tenders(system, &tenders, total))
            }
            Ok(_) => {}
            Err(Halt::Failed(Failure::Unavailable { detail } | Failure::Broken { detail })) => {
                blocks.push(Block::Line(say!("system-down", system = system, detail = detail)));
            }
            Err(halt) => return Err(halt),
        }
    }
    Ok(blocks)
}

async fn books(
    talk: &Conversation,
    project: &ProjectId,
    as_of: Option<Date>,
) -> Result<Books, Halt> {
    talk.call(ROLE, ReadBooks { project: project.clone(), as_of, detail_of: vec![], without: None })
        .await
}
