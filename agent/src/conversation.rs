//! The thread with one official: telling, and asking until there is an answer.

mod memory;
mod topic;

use std::rc::Rc;

use govexe_core::{
    Language, SessionId, Text,
    catalogue::{AgentRole, Tool},
    model, say,
};
use govexe_tools::{
    batch::{Outcome, Report, Terms},
    chat::{Block, Card, Listens, Message, PassOn, Post, Recipient},
    model::Answered,
    rules::Service,
    signal::Signal,
};

use self::topic::Bearing;
pub use self::topic::{Sought, Topic};
use crate::{
    cards,
    executor::{Context, Input},
    halt::Halt,
    language::Utterance,
};

const ROLE: AgentRole = AgentRole::Clerk;

/// Where an official is answered.
#[derive(Clone)]
pub struct Thread {
    pub context: Context,
    pub session: SessionId,
    pub official: String,
    pub name: String,
    pub in_channel: bool,
    pub language: Option<Language>,
    /// Set for a member of a batch. It says nothing to officials, since its batch speaks for it.
    pub batch: Option<Rc<Terms>>,
}

pub struct Conversation {
    pub thread: Thread,
    pub service: Service,
}

/// A message, and what was made of it.
pub struct Answer {
    pub message: Message,
    pub utterance: Utterance,
}

impl Thread {
    pub fn new(context: Context, session: SessionId, official: String, name: String) -> Self {
        Self { context, session, official, name, in_channel: false, language: None, batch: None }
    }

    pub async fn tell(&self, blocks: Vec<Block>) -> Result<(), Halt> {
        self.post(Vec::new(), Card { blocks, ..Card::default() }, Listens::No).await
    }

    /// Says what anyone in a channel may read.
    pub async fn tell_openly(&self, blocks: Vec<Block>) -> Result<(), Halt> {
        self.post(Vec::new(), Card { blocks, public: true, ..Card::default() }, Listens::No).await
    }

    /// Tells the official, and others too.
    pub async fn post(
        &self,
        mut to: Vec<Recipient>,
        card: Card,
        listens: Listens,
    ) -> Result<(), Halt> {
        if self.batch.is_some() {
            return Ok(());
        }
        to.insert(0, Recipient::Official(self.official.clone()));
        let card = Card { language: self.language, ..card };
        self.context.call(ROLE, Post { to, thread: self.name.clone(), card, listens }).await
    }

    /// Tells the session's batch, if it has one, how its step stands.
    pub async fn report(&self, outcome: Outcome) -> Result<(), Halt> {
        match self.batch {
            Some(_) => self.context.call(ROLE, Report { outcomes: vec![outcome] }).await,
            None => Ok(()),
        }
    }

    pub async fn tell_operator(&self, text: Text) -> Result<(), Halt> {
        self.tell_others(vec![Recipient::Operator], vec![Block::Line(text)]).await
    }

    pub async fn tell_others(&self, to: Vec<Recipient>, blocks: Vec<Block>) -> Result<(), Halt> {
        let (thread, card) = (self.name.clone(), Card { blocks, ..Card::default() });
        self.context.call(ROLE, Post { to, thread, card, listens: Listens::No }).await
    }
}

impl Conversation {
    pub async fn call<T: Tool>(&self, role: AgentRole, input: T) -> Result<T::Output, Halt> {
        self.thread.context.call(role, input).await
    }

    /// Asks a model. Returns `None` if no model is allowed or it fails, so that the work goes on.
    pub async fn consult<T: Tool<Output = Answered>>(
        &self,
        role: AgentRole,
        question: T,
    ) -> Result<Option<model::Answer>, Halt> {
        match self.call(role, question).await {
            Ok(Answered { answer, .. }) => Ok(answer),
            Err(Halt::Failed(_)) => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    pub fn hear(&self, message: Message) -> Answer {
        Answer { utterance: Utterance::of(&message, &self.service), message }
    }

    /// Gives a message that is not this session's business to a session of its own.
    pub async fn pass_on(&self, message: Message) -> Result<(), Halt> {
        self.call(ROLE, PassOn { message }).await
    }

    /// Waits for a signal. A message that arrives meanwhile is passed to a session of its own.
    pub async fn signal(&self) -> Result<Signal, Halt> {
        loop {
            match self.thread.context.next().await? {
                Input::Signal(signal) => return Ok(signal),
                Input::Message(message) => self.pass_on(message).await?,
            }
        }
    }

    /// Asks, and waits. Other questions are answered meanwhile; another proposal replaces this one.
    pub async fn ask(&self, mut question: Vec<Block>, topic: Topic<'_>) -> Result<Answer, Halt> {
        if self.thread.batch.is_some() {
            return Err(Halt::Because(question));
        }
        if !matches!(question.last(), Some(Block::Buttons(_))) {
            question.push(Block::Line(say!("or-cancel")));
        }
        let post = |preface: Vec<Block>| {
            let blocks = [preface, question.clone()].concat();
            self.thread.post(Vec::new(), Card { blocks, ..Card::default() }, Listens::ForAnswer)
        };
        self.thread.note_failed_checks(&question).await?;
        post(Vec::new()).await?;
        loop {
            let answer = match self.thread.context.next().await? {
                Input::Message(message) => self.hear(message),
                Input::Signal(Signal::Timer) => return Err(Halt::because(say!("unanswered"))),
                Input::Signal(_) => continue,
            };
            match topic.bearing(&answer) {
                Bearing::Answers => return Ok(answer),
                Bearing::Cancels => return Err(Halt::because(say!("cancelled"))),
                Bearing::Replaces => return Err(Halt::Replaced(Box::new(answer.message))),
                Bearing::FallsShort(why) => post(vec![Block::Line(why)]).await?,
                Bearing::NeedsPerson => {
                    post(self.hand_over(&answer.message, &question).await?).await?
                }
                Bearing::Unrelated => self.pass_on(answer.message).await?,
            }
        }
    }

    /// Sends a message to the people who answer for the service, with the question that was open.
    /// Gives what its author is to be told.
    pub async fn hand_over(&self, message: &Message, open: &[Block]) -> Result<Vec<Block>, Halt> {
        let contacts = self.service.contacts.iter().cloned().map(Recipient::Role);
        let to = contacts.chain([Recipient::Operator]).collect();
        self.thread
            .tell_others(to, cards::handoff(&self.service, &self.thread.session, message, open))
            .await?;
        Ok(cards::handed_over(&self.service))
    }
}
