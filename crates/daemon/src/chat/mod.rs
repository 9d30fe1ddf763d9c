//! The conversation, whatever platform carries it: messages in, and an outbox of cards.

mod outbox;

use govexe_core::{SessionId, journal::EventKind};
use govexe_harness::{Delivered, Input};
use govexe_tools::chat::Message;
use serde_json::value::to_raw_value;

pub use self::outbox::{Filter, Outbox, Wait};
use crate::Services;

/// The recipient who runs the service.
pub const OPERATOR: &str = "operator";
pub const MAX_TEXT_BYTES: usize = 16_000;
pub const MAX_FILE_BYTES: usize = 256 << 20;
pub const MAX_ATTACHMENTS: usize = 200;

/// Gives a message to the session that has asked its author a question in that thread, or else
/// to a new one. Returns once the message is in a journal, with the session that took it.
pub async fn receive(
    services: &Services,
    message: &Message,
) -> anyhow::Result<(SessionId, Delivered)> {
    if let Some(listener) = services.outbox.listener(&message.official, &message.thread).await? {
        let delivered = deliver(services, &listener, message).await?;
        if delivered.taken {
            return Ok((listener, delivered));
        }
    }
    Ok((message.id.clone(), deliver(services, &message.id, message).await?))
}

/// A message begins the session that has its id.
pub(crate) async fn deliver(
    services: &Services,
    session: &SessionId,
    message: &Message,
) -> anyhow::Result<Delivered> {
    let input = Input {
        key: format!("message {}", message.id),
        kind: EventKind::Message,
        body: to_raw_value(message)?,
        opens_for: (*session == message.id).then(|| message.official.clone()),
    };
    Ok(services.harness()?.deliver(session, input).await?)
}
