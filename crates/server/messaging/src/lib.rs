//! The conversation with officials, whatever platform carries it: an inbox of messages, an outbox of
//! cards, and the chat accounts that speak for each official.

mod delivery;
mod directory;
mod flags;
pub mod identities;
mod inbox;
mod intake;
mod lanes;
mod notices;
mod outbox;
mod pace;
mod platforms;
pub mod recovery;
mod styles;
mod terminal;
mod thread;
mod topics;
mod upkeep;
mod waits;

use govexe_core::{SessionId, journal::EventKind, text::printable};
use govexe_sessions::{Delivered, Harness, Input};
use govexe_tools::{chat::Message, signal::Signal};
use serde_json::value::to_raw_value;

pub use self::{
    delivery::Backlog,
    directory::offered_file,
    identities::Identities,
    inbox::Inbox,
    notices::too_long,
    outbox::{Outbox, lines},
    platforms::Settings,
    terminal::Filter,
    thread::Thread,
    upkeep::{longest_waits, trim_posts},
    waits::Wait,
};

govexe_core::messages!();

/// The recipient who runs the service.
pub const OPERATOR: &str = "operator";
pub const MAX_TEXT_BYTES: usize = 16_000;
pub const MAX_FILE_BYTES: usize = 256 << 20;
/// The most bytes in all the files of one message.
pub const MAX_MESSAGE_BYTES: usize = 1 << 30;
pub const MAX_ATTACHMENTS: usize = 200;

/// Gives a message to a session. If the session has the message's own id, the message begins it.
pub async fn deliver(
    harness: &Harness,
    session: &SessionId,
    message: &Message,
) -> anyhow::Result<Delivered> {
    let input = Input {
        key: format!("message {}", message.id),
        kind: EventKind::Message,
        body: to_raw_value(message)?,
        opens_for: (*session == message.id).then(|| message.official.clone()),
    };
    Ok(harness.begin(session, input).await?)
}

/// Gives a session news that no person wrote, once for each `key`. With `opens_for`, the news may
/// begin the session, which then acts for that official.
pub async fn signal(
    harness: &Harness,
    session: &SessionId,
    key: String,
    signal: &Signal,
    opens_for: Option<String>,
) -> anyhow::Result<Delivered> {
    let input = Input { key, kind: EventKind::Notice, body: to_raw_value(signal)?, opens_for };
    Ok(harness.deliver(session, input).await?)
}

/// A person's words, with their line breaks and no other control characters.
pub fn words(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
