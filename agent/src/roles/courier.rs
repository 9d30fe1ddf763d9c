//! The Composer's errands: waiting for the project's turn, and following a draft until it is final.

use std::collections::BTreeMap;

use govexe_config::Tables;
use govexe_core::{
    KeyHash, Money, ProjectId, Role, Text,
    draft::{Draft, Notice, StaleCause, Turn},
    rules::Place,
};
use govexe_tools::{
    chat::{Block, Card, Recipient, SetTimer, Signal},
    drafts::{Submission, Submit, TakeTurn},
    rules::{Holder, Person},
};

use super::{
    composer::{self, ROLE},
    watcher,
};
use crate::{cards, conversation::Conversation, halt::Halt};

/// Each retry waits a minute longer, so that a draft expires before its session runs out of calls.
const LONGEST_RETRY_MINUTES: u32 = 30;

pub struct Drafted {
    pub draft: Draft,
    pub holders: BTreeMap<Role, Vec<Holder>>,
    pub amounts: Vec<Money>,
    pub title: String,
}

#[derive(PartialEq, Eq)]
pub enum Journey {
    /// Final, refused or expired.
    Over,
    /// It must be checked and drafted again.
    Restart,
}

impl Drafted {
    pub fn project(&self) -> &ProjectId {
        &self.draft.transition.project
    }

    pub fn official(&self, key: KeyHash) -> Option<&Person> {
        self.holders.values().flatten().find(|holder| holder.key == key)?.official.as_ref()
    }

    /// For a key that the mandates do not yet name, the whole role is told.
    pub fn signers(&self) -> Vec<Recipient> {
        let recipient = |place: &Place| match self.official(place.key) {
            Some(official) => Recipient::Official(official.id.clone()),
            None => Recipient::Role(place.role.clone()),
        };
        self.draft.places.iter().map(recipient).collect()
    }

    fn is_complete(&self) -> bool {
        self.draft.unsigned_places().next().is_none()
    }

    async fn announce(&self, talk: &Conversation, blocks: Vec<Block>) -> Result<(), Halt> {
        talk.thread.post(self.signers(), Card { blocks, ..Card::default() }, false).await
    }
}

/// Whether it had to wait, in which case the project has probably changed.
pub async fn wait_for_turn(
    talk: &Conversation,
    project: &ProjectId,
    step: &Text,
    urgent: bool,
) -> Result<bool, Halt> {
    let turn = talk.call(ROLE, TakeTurn { project: project.clone(), urgent }).await?;
    let Turn::Queued { ahead } = turn else { return Ok(false) };
    let queued = say!("queued", step = step, project = project, ahead = ahead);
    talk.thread.tell(vec![Block::Line(queued)]).await?;
    loop {
        match talk.signal().await? {
            Signal::Draft(notice) if *notice == Notice::Turn => return Ok(true),
            Signal::Draft(notice)
                if matches!(*notice, Notice::Refused { .. } | Notice::Expired) =>
            {
                return Err(Halt::because(say!("left-the-queue", step = step, project = project)));
            }
            _ => {}
        }
    }
}

pub async fn follow(
    talk: &Conversation,
    mut drafted: Drafted,
    tables: &Tables,
) -> Result<Journey, Halt> {
    let (project, step) = (drafted.project().clone(), talk.kind(&drafted.draft.transition.kind));
    let mut delays = 0;
    let mut signatures = Vec::new();
    loop {
        let notice = match talk.signal().await? {
            Signal::Draft(notice) => Some(*notice),
            _ => None,
        };
        if let Some(Notice::Signed { key, .. }) = notice {
            signatures.push((key, talk.thread.context.now()));
        }
        if let Some(Notice::Signed { draft, .. } | Notice::Substituted { draft }) = &notice {
            drafted.draft = draft.clone();
        }
        let (news, journey) = match notice {
            // No notice is the timer of a submission that had to wait.
            Some(Notice::Signed { .. }) | None if drafted.is_complete() => {
                match submit(talk, &drafted, &mut delays).await? {
                    Some(Submission::SignerLapsed) => {
                        (say!("signer-lapsed"), Some(Journey::Restart))
                    }
                    _ => continue,
                }
            }
            Some(Notice::Signed { .. } | Notice::Substituted { .. }) => {
                drafted.announce(talk, cards::signatures(talk, &drafted)).await?;
                continue;
            }
            Some(Notice::OnChain { tx }) => {
                let blocks = cards::receipt(talk, &drafted, tx);
                let card = Card { blocks, receipt: Some(tx), ..Card::default() };
                talk.thread.post(drafted.signers(), card, false).await?;
                watcher::review_signatures(talk, &drafted, tables, &signatures).await;
                continue;
            }
            Some(Notice::Final { .. }) => (say!("final"), Some(Journey::Over)),
            Some(Notice::RolledBack { .. }) => (say!("rolled-back"), None),
            Some(Notice::Stuck { tx, detail }) => {
                let alert =
                    say!("stuck-alert", project = project, tx = tx.to_string(), detail = detail);
                talk.thread.tell_operator(alert).await?;
                (say!("stuck"), None)
            }
            Some(Notice::Refused { by, reason }) => {
                (say!("refused", who = by, reason = reason), Some(Journey::Over))
            }
            Some(Notice::Expired) => (say!("expired"), Some(Journey::Over)),
            Some(Notice::Overtaken) => (say!("overtaken"), Some(Journey::Restart)),
            Some(Notice::Stale { cause }) => (stale(cause), Some(Journey::Restart)),
            Some(Notice::Turn) | None => continue,
        };
        let line = say!("news", project = project, step = step, news = news);
        drafted.announce(talk, vec![Block::Line(line)]).await?;
        if let Some(journey) = journey {
            return Ok(journey);
        }
    }
}

/// An outage must not cost the signatures, so a submission that cannot go now is tried again.
async fn submit(
    talk: &Conversation,
    drafted: &Drafted,
    delays: &mut u32,
) -> Result<Option<Submission>, Halt> {
    let (project, amounts) = (drafted.project(), drafted.amounts.clone());
    match talk.call(ROLE, Submit { project: project.clone(), amounts }).await {
        Ok(Submission::SignerLapsed) => {
            composer::release(&talk.thread.context).await?;
            Ok(Some(Submission::SignerLapsed))
        }
        Err(halt) if halt.is_passing() => {
            if *delays == 0 {
                let line = Block::Line(say!("submission-delayed", project = project));
                drafted.announce(talk, vec![line]).await?;
            }
            *delays += 1;
            talk.call(ROLE, SetTimer { seconds: 60 * (*delays).min(LONGEST_RETRY_MINUTES) })
                .await?;
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

fn stale(cause: StaleCause) -> Text {
    match cause {
        StaleCause::Registry => say!("stale-registry"),
        StaleCause::Collateral | StaleCause::Parameters => say!("stale-network"),
        StaleCause::ProjectMoved => say!("stale-project"),
    }
}
