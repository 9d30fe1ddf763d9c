//! What a thread keeps for an hour, so that a message can build on those before it.

use govexe_core::{Date, catalogue::AgentRole, record::Light};
use govexe_tools::{
    chat::Block,
    query::{Recall, Recalled, Remember},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Thread;
use crate::{halt::Halt, language::Request};

const ROLE: AgentRole = AgentRole::Auditor;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The last question, as it was read with no model.
    pub request: Option<Request>,
    /// The last messages, each with what was done about it. They are kept only for a model.
    pub exchanges: Vec<(String, String)>,
}

impl Thread {
    /// Gives today's date too.
    pub async fn recall(&self) -> Result<(Date, Memory), Halt> {
        self.read(self.name.clone()).await
    }

    pub async fn remember(&self, memory: &Memory) -> Result<(), Halt> {
        self.write(self.name.clone(), memory).await
    }

    /// The last card in the thread that had a failed check.
    pub async fn failed_checks(&self) -> Result<Vec<Block>, Halt> {
        Ok(self.read(self.checks_key()).await?.1)
    }

    /// Keeps a card if it has a failed check, for when the official asks why.
    pub async fn note_failed_checks(&self, card: &[Block]) -> Result<(), Halt> {
        let has_failed =
            |it: &Block| matches!(it, Block::Check { light, .. } if *light != Light::Green);
        if self.batch.is_some() || !card.iter().any(has_failed) {
            return Ok(());
        }
        let kept = card.iter().filter(|it| has_failed(it) || matches!(it, Block::Title(_)));
        self.write(self.checks_key(), &Vec::from_iter(kept)).await
    }

    /// A check may name a person, so checks are kept apart and reach only the session that asks.
    fn checks_key(&self) -> String {
        format!("{} checks", self.name)
    }

    async fn read<T: DeserializeOwned + Default>(&self, thread: String) -> Result<(Date, T), Halt> {
        let Recalled { today, topic } = self.context.call(ROLE, Recall { thread }).await?;
        Ok((today, topic.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default()))
    }

    async fn write(&self, thread: String, topic: &impl Serialize) -> Result<(), Halt> {
        self.context.call(ROLE, Remember { thread, topic: serde_json::to_string(topic)? }).await
    }
}
