//! The clerk takes a message, sends it to the role that deals with it, and answers for any halt.

mod refusal;

use std::rc::Rc;

use govexe_core::{
    catalogue::{AgentRole, Failure},
    say,
};
use govexe_tools::{
    batch::Assignment,
    chat::{Block, Listens, Message, PassOn, Post, Recipient, SetStyle},
    rules::Describe,
    signal::{Adoption, Briefing, Reminder, Signal},
};

use super::{
    adoption,
    auditor::{self, Outcome},
    batch, composer, proposal,
};
use crate::{
    cards,
    conversation::{Answer, Conversation, Thread},
    executor::{Context, Input},
    halt::{self, Halt},
    language::{Intent, Utterance},
};

const ROLE: AgentRole = AgentRole::Clerk;

/// One agent session, from its trigger to its end.
pub async fn attend(context: Context) {
    // If even the official cannot be told of a failure, the session just ends. The journal records it.
    let _ = match context.next().await {
        Ok(Input::Message(message)) => answer(context, message).await,
        Ok(Input::Signal(Signal::Adoption(draft))) => adopt(context, draft).await,
        Ok(Input::Signal(Signal::Assignment(task))) => serve(context, *task).await,
        Ok(Input::Signal(Signal::Reminder(reminder))) => remind(&context, reminder).await,
        Ok(Input::Signal(Signal::Briefing(briefing))) => brief(context, briefing).await,
        _ => Ok(()),
    };
}

async fn answer(context: Context, message: Message) -> Result<(), Halt> {
    let Message { id, official, thread, in_channel, .. } = message.clone();
    let mut thread = Thread { in_channel, ..Thread::new(context, id, official, thread) };
    let outcome = async {
        let service = thread.context.call(ROLE, Describe {}).await?;
        let utterance = Utterance::of(&message, &service);
        thread.language = utterance.language;
        act(&Conversation { thread: thread.clone(), service }, Answer { message, utterance }).await
    };
    let outcome = outcome.await;
    conclude(&thread, outcome).await
}

async fn adopt(context: Context, draft: Adoption) -> Result<(), Halt> {
    let Adoption { id, official, thread, in_channel, .. } = draft.clone();
    let thread = Thread { in_channel, ..Thread::new(context, id, official, thread) };
    let outcome = async {
        let service = thread.context.call(ROLE, Describe {}).await?;
        adoption::adopt(&Conversation { thread: thread.clone(), service }, draft).await
    };
    conclude(&thread, outcome.await).await
}

async fn serve(
    context: Context,
    Assignment { id, official, terms, task }: Assignment,
) -> Result<(), Halt> {
    let (name, terms) = (terms.thread.clone(), Rc::new(terms));
    let thread = Thread { batch: Some(terms.clone()), ..Thread::new(context, id, official, name) };
    let service = thread.context.call(ROLE, Describe {}).await?;
    proposal::member::attend(&Conversation { thread, service }, &terms, task).await
}

/// Says nothing if nothing needs attention.
async fn brief(context: Context, Briefing { id, official, parts }: Briefing) -> Result<(), Halt> {
    let thread = Thread::new(context, id, official, String::new());
    let talk = Conversation { service: thread.context.call(ROLE, Describe {}).await?, thread };
    match auditor::briefing(&talk, &parts, talk.thread.recall().await?.0).await? {
        Some(blocks) => talk.thread.tell(blocks).await,
        None => Ok(()),
    }
}

async fn conclude(thread: &Thread, outcome: Result<(), Halt>) -> Result<(), Halt> {
    match outcome {
        Ok(()) => Ok(()),
        Err(Halt::Because(blocks)) => {
            thread.note_failed_checks(&blocks).await?;
            thread.tell(blocks).await
        }
        Err(Halt::Replaced(message)) => {
            composer::release(&thread.context).await?;
            thread.tell(vec![Block::Line(say!("replaced"))]).await?;
            thread.context.call(ROLE, PassOn { message: *message }).await
        }
        Err(Halt::Failed(failure)) => report(thread, &failure).await,
    }
}

async fn act(talk: &Conversation, mut request: Answer) -> Result<(), Halt> {
    let understood = match auditor::consider(talk, &mut request).await? {
        Outcome::Answered(blocks, language) => {
            return Thread { language, ..talk.thread.clone() }.tell(blocks).await;
        }
        Outcome::Other(preface) => preface,
    };
    if batch::take_up(talk, &request).await? {
        return Ok(());
    }
    if let Some(blocks) = stock_reply(talk, &request) {
        return talk.thread.tell_openly(blocks).await;
    }
    let Answer { message, utterance } = &request;
    let blocks = match utterance.intent.clone() {
        Intent::Propose(wish) | Intent::Likely(wish) => {
            return proposal::propose(talk, wish, request, understood).await;
        }
        Intent::Refuse => refusal::refuse(talk, utterance).await?,
        Intent::NeedsPerson => talk.hand_over(message, &[]).await?,
        Intent::Alarm => {
            [vec![Block::Line(say!("no-step-covers"))], talk.hand_over(message, &[]).await?]
                .concat()
        }
        Intent::Style(Some(style)) => {
            talk.call(ROLE, SetStyle { style }).await?;
            cards::style(style)
        }
        _ => auditor::inform(talk, request).await?,
    };
    talk.thread.tell([understood, blocks].concat()).await
}

/// The answer to a message that needs no record to be read. It is safe to post in a channel.
fn stock_reply(talk: &Conversation, Answer { message, utterance }: &Answer) -> Option<Vec<Block>> {
    let line = |text| vec![Block::Line(text)];
    Some(match utterance.intent {
        Intent::Help => cards::help(&talk.service),
        Intent::Style(None) => cards::style(talk.service.style),
        Intent::Administer => cards::administration(&talk.service),
        Intent::Refuse if utterance.is_question => line(cards::how_to_refuse(&talk.service)),
        Intent::Cancel | Intent::Go => cards::no_question(&talk.service),
        Intent::Acknowledge | Intent::Unclear
            if !message.attachments.is_empty() && utterance.advice.is_empty() =>
        {
            line(say!("files-for-what"))
        }
        Intent::Acknowledge => line(say!("acknowledged")),
        Intent::Negated => line(say!("negated")),
        Intent::Unclear if utterance.asks_for_a_change() => {
            cards::no_draft_to_change(&talk.service)
        }
        _ => return None,
    })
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
    context.call(ROLE, Post { to, thread: String::new(), card, listens: Listens::No }).await
}
