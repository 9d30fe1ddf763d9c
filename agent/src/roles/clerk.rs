//! The clerk takes a message, sends it to the role that deals with it, and answers for any halt.

use govexe_core::{
    ProjectId,
    catalogue::{AgentRole, Failure},
};
use govexe_tools::{
    audit::{FindProjects, ListDrafts, Summary},
    chat::{Block, Drill, Message, PassOn, Post, Recipient, Reminder, Signal},
    drafts::{Refusal, Refuse},
    rules::Describe,
};

use super::{auditor, composer, proposal};
use crate::{
    cards,
    conversation::{Conversation, Thread},
    executor::{Context, Input},
    halt::{self, Halt},
    language::{Intent, Utterance},
};

const ROLE: AgentRole = AgentRole::Clerk;

/// One agent session, from its trigger to its end.
pub async fn attend(context: Context) {
    // A halt that cannot even be told leaves nothing more to do; the journal has it.
    let _ = match context.next().await {
        Ok(Input::Message(message)) => answer(context, message).await,
        Ok(Input::Signal(Signal::Drill { steps })) => drill(&context, steps).await,
        Ok(Input::Signal(Signal::Reminder(reminder))) => remind(&context, reminder).await,
        _ => Ok(()),
    };
}

async fn answer(context: Context, message: Message) -> Result<(), Halt> {
    let (official, name) = (message.official.clone(), message.thread.clone());
    let mut thread = Thread { context, official, name, language: None };
    let outcome = async {
        let service = thread.context.call(ROLE, Describe {}).await?;
        let utterance = Utterance::of(&message.text, &service);
        thread.language = utterance.language;
        act(&Conversation { thread: thread.clone(), service }, message, utterance).await
    };
    match outcome.await {
        Ok(()) => Ok(()),
        Err(Halt::Because(blocks)) => thread.tell(blocks).await,
        Err(Halt::Replaced(message)) => {
            composer::release(&thread.context).await?;
            thread.tell(vec![Block::Line(say!("replaced"))]).await?;
            thread.context.call(ROLE, PassOn { message: *message }).await
        }
        Err(Halt::Failed(failure)) => report(&thread, &failure).await,
    }
}

async fn act(talk: &Conversation, message: Message, utterance: Utterance) -> Result<(), Halt> {
    let line = |text| vec![Block::Line(text)];
    let blocks = match &utterance.intent {
        Intent::Propose(wish) => {
            return proposal::propose(talk, wish.clone(), message, utterance).await;
        }
        Intent::Status => auditor::status(talk, &utterance).await?,
        Intent::History => auditor::history(talk, &utterance).await?,
        Intent::Accounts { as_of } => auditor::accounts(talk, &utterance, *as_of).await?,
        Intent::Question(asked) => {
            auditor::answer(talk, asked.clone(), &utterance, &message).await?
        }
        Intent::Search => auditor::search(talk, &utterance).await?,
        Intent::Pending => auditor::pending(talk).await?,
        Intent::Refuse => line(refuse(talk, &utterance).await?),
        Intent::SignForMe => [line(say!("cannot-sign")), auditor::pending(talk).await?].concat(),
        Intent::NeedsPerson => {
            let who = &talk.service.official.name;
            talk.thread
                .tell_operator(say!("asks-for-person", who = who, text = message.text))
                .await?;
            vec![Block::Line(say!("person-called")), Block::Line(talk.service.complaints.clone())]
        }
        Intent::Help => cards::help(talk),
        Intent::Several(kinds) => line(cards::one_at_a_time(talk, kinds)),
        Intent::Cancel => line(say!("nothing-to-cancel")),
        Intent::Acknowledge => line(say!("acknowledged")),
        Intent::Negated => line(say!("negated")),
        Intent::Unclear { kind: Some(kind) } => line(cards::how_to_ask(talk, kind)),
        Intent::Unclear { kind: None } if utterance.project.is_some() => {
            [line(say!("unclear")), auditor::status(talk, &utterance).await?].concat()
        }
        Intent::Unclear { kind: None } => line(say!("unclear")),
    };
    talk.thread.tell(blocks).await
}

/// The one project that some words name, or else a halt that lists those that they might.
pub async fn project(talk: &Conversation, subject: String) -> Result<Summary, Halt> {
    let mut found = talk.call(ROLE, FindProjects { text: subject.clone() }).await?;
    match found.projects.pop_if(|_| found.total == 1) {
        Some(project) => Ok(project),
        None if found.total == 0 && subject.is_empty() => Err(Halt::because(say!("no-projects"))),
        None if found.total == 0 => Err(Halt::because(say!("no-such-project", subject = subject))),
        None => Err(Halt::Because(cards::projects(say!("which-project"), &found))),
    }
}

async fn refuse(talk: &Conversation, utterance: &Utterance) -> Result<govexe_core::Text, Halt> {
    let (Some(subject), Some(reason)) = (utterance.project.clone(), utterance.reason.clone())
    else {
        return Ok(say!("how-to-refuse"));
    };
    // A draft of a Create is not yet a project that a search would find.
    let project = match subject.parse::<ProjectId>() {
        Ok(id) => id,
        Err(_) => project(talk, subject).await?.id,
    };
    let drafts = talk.call(ROLE, ListDrafts { project: Some(project.clone()) }).await?;
    let Some(draft) = drafts.into_iter().next() else {
        return Ok(say!("no-draft", project = project));
    };
    Ok(
        match talk
            .call(ROLE, Refuse { project: project.clone(), session: draft.session, reason })
            .await?
        {
            Refusal::Withdrawn => say!("refusal-recorded", project = project),
            Refusal::NotYours => say!("refusal-not-yours"),
            Refusal::TooLate => say!("refusal-too-late"),
        },
    )
}

async fn report(thread: &Thread, failure: &Failure) -> Result<(), Halt> {
    thread.tell(vec![Block::Line(halt::explain(failure))]).await?;
    if !halt::needs_operator(failure) {
        return Ok(());
    }
    let detail = match failure {
        Failure::Denied { reasons } => reasons.join(", "),
        Failure::Unavailable { detail } | Failure::Broken { detail } => detail.clone(),
    };
    thread.tell_operator(say!("request-failed", who = thread.official, detail = detail)).await
}

async fn remind(context: &Context, reminder: Reminder) -> Result<(), Halt> {
    let card = cards::reminder(&reminder);
    let to = reminder.to.into_iter().map(Recipient::Role).collect();
    context.call(ROLE, Post { to, thread: String::new(), card, listens: false }).await
}

async fn drill(context: &Context, steps: u32) -> Result<(), Halt> {
    for _ in 0..steps {
        context.call(ROLE, Drill {}).await?;
    }
    Ok(())
}
