//! Each of the auditors' questions, as one query and its answer.

use govexe_core::{Digest, ProjectId, accounts::Mark, say};
use govexe_tools::{
    audit::{
        CheckSignatures, FindAmendments, FindEvidence, FindProjects, FindSingleBids, FindSplits,
        ListOverrides, ListReadings, ListSigners, Summary,
    },
    chat::{Attachment, Block, Message},
};

use super::ROLE;
use crate::{
    cards::{self, findings},
    conversation::Conversation,
    halt::Halt,
    language::{Question, Utterance},
    roles::naming,
};

pub async fn answer(
    talk: &Conversation,
    question: Question,
    utterance: &Utterance,
    message: &Message,
) -> Result<Vec<Block>, Halt> {
    let (named, unread) = scope(talk, utterance).await?;
    let (project, skip) = (named.as_ref().map(|it| it.id.clone()), 0);
    let answer = match question {
        Question::Signers { kind, step, certificate } => {
            let query = ListSigners { project, kind, step, certificate, skip };
            let mut found = talk.call(ROLE, query.clone()).await?;
            if utterance.wants_the_last && found.total > 1 {
                found = talk.call(ROLE, ListSigners { skip: found.total - 1, ..query }).await?;
                found.total = 1;
            }
            findings::signers(&talk.service, &found)
        }
        Question::Amendments { percent } => {
            findings::amendments(&talk.call(ROLE, FindAmendments { project, percent, skip }).await?)
        }
        Question::Splitting => {
            findings::splits(&talk.call(ROLE, FindSplits { project, skip }).await?)
        }
        Question::SingleBids => {
            findings::bids(&talk.service, &talk.call(ROLE, FindSingleBids { project, skip }).await?)
        }
        Question::Overrides => findings::overrides(
            &talk.service,
            &talk.call(ROLE, ListOverrides { project, skip }).await?,
        ),
        Question::Readings { step, certificate } => {
            let (project, step) = match certificate {
                Some(number) => step_of_certificate(talk, project, step, number).await?,
                None => (project, step),
            };
            findings::readings(
                &talk.service,
                &talk.call(ROLE, ListReadings { project, step, skip }).await?,
            )
        }
        Question::Evidence { document, kind } => {
            let mut blocks = Vec::new();
            for file in files(document, message)? {
                let found = talk
                    .call(
                        ROLE,
                        FindEvidence { document: file.hash, project: project.clone(), skip },
                    )
                    .await?;
                blocks.extend(findings::exhibits(&talk.service, &file, kind.as_ref(), &found));
            }
            blocks
        }
        Question::Validity { document } => {
            let mut blocks = Vec::new();
            for file in files(document, message)? {
                let checked = talk.call(ROLE, CheckSignatures { document: file.hash }).await?;
                blocks.extend(findings::signatures(&file, &checked));
            }
            return Ok([unread, blocks].concat());
        }
    };
    let heading = named.as_ref().map_or_else(|| Block::Title(say!("all-projects")), cards::title);
    Ok([vec![heading], unread, answer].concat())
}

/// The one step that entered a certificate.
async fn step_of_certificate(
    talk: &Conversation,
    project: Option<ProjectId>,
    step: Option<i32>,
    number: i32,
) -> Result<(Option<ProjectId>, Option<i32>), Halt> {
    let mut kinds = talk.service.kinds.iter();
    let kind = kinds.find(|(_, it)| it.marks == Some(Mark::Certificate)).map(|(it, _)| it.clone());
    let query = ListSigners { project, kind, step, certificate: Some(number), skip: 0 };
    let found = talk.call(ROLE, query).await?;
    match &found.rows[..] {
        [only] => Ok((Some(only.cite.project.clone()), Some(only.cite.step))),
        _ => Err(Halt::because(say!("which-certificate", number = number, count = found.total))),
    }
}

/// The project that a question names, if any, and a line on the words that went unused. There is
/// no answer where those could change it: a figure or a time.
async fn scope(
    talk: &Conversation,
    utterance: &Utterance,
) -> Result<(Option<Summary>, Vec<Block>), Halt> {
    let words = utterance.unread();
    let mut named = None;
    if let Some(id) = &utterance.project {
        named = Some(naming::project(talk, id.clone()).await?);
    } else if !words.is_empty()
        && talk.call(ROLE, FindProjects { text: words.clone() }).await?.total > 0
    {
        return Ok((Some(naming::project(talk, words).await?), Vec::new()));
    }
    if utterance.names_a_time(&talk.service) || words.contains(|c: char| c.is_ascii_digit()) {
        let mut blocks = vec![Block::Line(say!("unread-figure", words = words))];
        if let Some(text) = utterance.number() {
            let heading = say!("projects-with", number = text);
            let found = talk.call(ROLE, FindProjects { text }).await?;
            blocks.extend(
                (found.total > 0).then(|| cards::projects(heading, &found)).into_iter().flatten(),
            );
        }
        return Err(Halt::Because(blocks));
    }
    let unread = (!words.is_empty()).then(|| Block::Line(say!("unread-words", words = words)));
    Ok((named, Vec::from_iter(unread)))
}

fn files(hash: Option<Digest>, message: &Message) -> Result<Vec<Attachment>, Halt> {
    let given = hash.map(|hash| Attachment { name: hash.short(), hash });
    let files: Vec<_> = given.into_iter().chain(message.attachments.clone()).collect();
    if files.is_empty() { Err(Halt::because(say!("which-file"))) } else { Ok(files) }
}
