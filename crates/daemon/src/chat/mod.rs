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
        let delivered = services.harness()?.deliver(&listener, input(message, false)?).await?;
        if delivered.taken {
            return Ok((listener, delivered));
        }
    }
    Ok((message.id.clone(), begin(services, message).await?))
}

pub(crate) async fn begin(services: &Services, message: &Message) -> anyhow::Result<Delivered> {
    Ok(services.harness()?.deliver(&message.id, input(message, true)?).await?)
}

fn input(message: &Message, opens: bool) -> serde_json::Result<Input> {
    Ok(Input {
        key: format!("message {}", message.id),
        kind: EventKind::Message,
        body: to_raw_value(message)?,
        opens_for: opens.then(|| message.official.clone()),
    })
}
