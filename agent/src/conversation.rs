//! The thread with one official: telling, and asking until there is an answer.

use govexe_core::{
    Kind, Language, Role, Text,
    catalogue::{AgentRole, Tool},
};
use govexe_tools::{
    chat::{Block, Card, Message, PassOn, Post, Recipient, Signal},
    model::Answered,
    rules::Service,
};

use crate::{
    executor::{Context, Input},
    halt::Halt,
    language::{Intent, Utterance},
};

/// Where an official is answered.
#[derive(Clone)]
pub struct Thread {
    pub context: Context,
    pub official: String,
    pub name: String,
    pub language: Option<Language>,
}

pub struct Conversation {
    pub thread: Thread,
    pub service: Service,
}

/// A message that may answer a question.
pub struct Answer {
    pub message: Message,
    pub utterance: Utterance,
}

impl Thread {
    pub async fn tell(&self, blocks: Vec<Block>) -> Result<(), Halt> {
        self.post(Vec::new(), Card { blocks, ..Card::default() }, false).await
    }

    /// Tells the official, and others too.
    pub async fn post(
        &self,
        mut to: Vec<Recipient>,
        card: Card,
        listens: bool,
    ) -> Result<(), Halt> {
        to.insert(0, Recipient::Official(self.official.clone()));
        let card = Card { language: self.language, ..card };
        self.context
            .call(AgentRole::Clerk, Post { to, thread: self.name.clone(), card, listens })
            .await
    }

    pub async fn tell_operator(&self, text: Text) -> Result<(), Halt> {
        let card = Card { blocks: vec![Block::Line(text)], ..Card::default() };
        let post =
            Post { to: vec![Recipient::Operator], thread: self.name.clone(), card, listens: false };
        self.context.call(AgentRole::Clerk, post).await
    }
}

impl Conversation {
    pub async fn call<T: Tool>(&self, role: AgentRole, input: T) -> Result<T::Output, Halt> {
        self.thread.context.call(role, input).await
    }

    /// What a model answers, if one may and does. The work never waits on a model that is out.
    pub async fn consult<T: Tool<Output = Answered>>(
        &self,
        role: AgentRole,
        question: T,
    ) -> Result<Option<String>, Halt> {
        match self.call(role, question).await {
            Ok(Answered { answer, .. }) => Ok(answer.map(|answer| answer.text)),
            Err(Halt::Failed(_)) => Ok(None),
            Err(halt) => Err(halt),
        }
    }

    /// Waits for a signal. No message comes, since the session is not listening.
    pub async fn signal(&self) -> Result<Signal, Halt> {
        loop {
            match self.thread.context.next().await? {
                Input::Signal(signal) => return Ok(signal),
                Input::Message(message) => self.call(AgentRole::Clerk, PassOn { message }).await?,
            }
        }
    }

    /// Asks, and waits. Other questions are answered meanwhile; another proposal replaces this one.
    pub async fn ask(&self, mut blocks: Vec<Block>, about: Option<&Kind>) -> Result<Answer, Halt> {
        blocks.push(Block::Line(say!("or-cancel")));
        let question = Card { blocks, ..Card::default() };
        self.thread.post(Vec::new(), question.clone(), true).await?;
        loop {
            let message = match self.thread.context.next().await? {
                Input::Message(message) => message,
                Input::Signal(Signal::Timer) => return Err(Halt::because(say!("unanswered"))),
                Input::Signal(_) => continue,
            };
            let utterance = Utterance::of(&message.text, &self.service);
            match &utterance.intent {
                Intent::Cancel => return Err(Halt::because(say!("cancelled"))),
                Intent::Negated => self.thread.post(Vec::new(), question.clone(), true).await?,
                // A mere "dale, ok" must never be what a draft follows from.
                Intent::Acknowledge
                    if message.attachments.is_empty() && !utterance.adds_anything() =>
                {
                    self.thread.post(Vec::new(), question.clone(), true).await?;
                }
                Intent::Unclear { .. } | Intent::Acknowledge => {
                    return Ok(Answer { message, utterance });
                }
                Intent::Propose(wish)
                    if utterance.project.is_none() && wish.kind.as_ref() == about =>
                {
                    return Ok(Answer { message, utterance });
                }
                Intent::Propose(_) => return Err(Halt::Replaced(Box::new(message))),
                _ => self.call(AgentRole::Clerk, PassOn { message }).await?,
            }
        }
    }

    pub fn kind(&self, kind: &Kind) -> Text {
        self.service.kinds.get(kind).map_or_else(|| Text::verbatim(kind), |it| it.label.clone())
    }

    pub fn role(&self, role: &Role) -> Text {
        self.service.roles.get(role).cloned().unwrap_or_else(|| Text::verbatim(role))
    }
}
