//! When the committee withdraws an agent, its unsigned drafts are made again by an approved one.
//!
//! A signed draft is left as it is, and the check before submission refuses it.

use govexe_core::{Language, SessionId, catalogue::Tool, draft::Notice, journal::EventKind, say};
use govexe_drafts::DraftError;
use govexe_runtime::JournalRow;
use govexe_sessions::lookup;
use govexe_tools::{
    chat::{Block, Message, Post},
    drafts::Release,
};

use super::Relay;

const BY: &str = "GOV.EXE";

impl Relay {
    pub(super) async fn redo_drafts_of_withdrawn_agents(&self) -> anyhow::Result<()> {
        let book = self.index.book()?;
        if !book.components.contains(&self.component) {
            return Ok(());
        }
        // A refusal's reason is plain text, so it is given in both built-in languages.
        let reason = say!("upgrade-agent-withdrawn");
        let reason = Language::BUILT_IN.map(|it| reason.get(it)).join(" / ");
        let mut sessions = self.drafts.unsigned_sessions().await?;
        let sealed_in = Vec::from_iter(sessions.iter().map(|(_, it)| it.as_str()));
        let agents = lookup::components(&self.pool, &sealed_in).await?;
        sessions
            .retain(|(_, it)| agents.get(it).is_some_and(|agent| !book.components.contains(agent)));
        // A replica may have withdrawn a draft here, and died before it began the new session.
        let notice = Notice::Refused { by: BY.into(), reason: reason.clone() };
        for (old, sealed_in) in self.drafts.sessions_ended_by(&notice).await? {
            if lookup::principal(&self.pool, &SessionId::named(old.as_str())).await?.is_none() {
                sessions.push((old, sealed_in));
            }
        }
        for (old, sealed_in) in sessions {
            let Some(recorded) = self.harness.journal(&sealed_in).await? else { continue };
            match self.drafts.refuse(&old, BY, &reason).await {
                Err(DraftError::NoDraft | DraftError::AlreadySubmitted) => continue,
                outcome => outcome?,
            }
            let new = SessionId::named(old.as_str());
            for (index, mut message) in request(&recorded.steps)?.into_iter().enumerate() {
                if index == 0 {
                    message.id = new.clone();
                }
                govexe_messaging::deliver(&self.harness, &new, &message).await?.at_rest().await?;
            }
        }
        Ok(())
    }
}

/// The messages to give the new session: what the official said before seeing any check, and each
/// later message that withdrew a draft. Reasons given for the old agent's warnings are left out, so
/// that they do not excuse the new agent's.
fn request(steps: &[JournalRow]) -> anyhow::Result<Vec<Message>> {
    let (mut messages, mut checked) = (Vec::new(), false);
    for step in steps {
        let payload = step.payload()?;
        let withdraws = step.entry.calls.iter().any(|call| call.tool == Release::NAME);
        if step.entry.event == EventKind::Message && (!checked || withdraws) {
            messages.push(serde_json::from_str(payload.event.get())?);
        }
        for (_, input) in
            step.entry.calls.iter().zip(payload.inputs).filter(|(it, _)| it.tool == Post::NAME)
        {
            let post: Post = serde_json::from_str(input.get())?;
            checked |= post.card.blocks.iter().any(|block| matches!(block, Block::Check { .. }));
        }
    }
    Ok(messages)
}
