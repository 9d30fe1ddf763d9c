//! The routes of terminal chat.

use std::{sync::Arc, time::Duration};

use axum::{Json, Router, body::Bytes, extract::DefaultBodyLimit, routing::post};
use govexe_core::{Digest, Language, SessionId, Text, text::printable};
use govexe_tools::chat::{Attachment, Card, Message};
use serde::{Deserialize, Serialize};

use super::{Answer, ApiError, Shared};
use crate::{
    Services,
    chat::{self, Filter, MAX_ATTACHMENTS, MAX_FILE_BYTES, MAX_TEXT_BYTES, OPERATOR},
};

const LONG_POLL: Duration = Duration::from_secs(20);

#[derive(Debug, Serialize, Deserialize)]
pub struct Say {
    /// An official's id, or a role, which stands for its first holder in office.
    pub speaker: String,
    pub thread: String,
    pub text: String,
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Inbox {
    pub speaker: String,
    pub thread: Option<String>,
    /// Whether to wait a while if there is nothing yet.
    pub wait: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cards {
    pub official: String,
    /// The official's own, or else the service's.
    pub language: Language,
    pub cards: Vec<Card>,
}

pub(super) fn routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/files", post(upload).layer(DefaultBodyLimit::max(MAX_FILE_BYTES)))
        .route("/chat/messages", post(say))
        .route("/chat/inbox", post(inbox))
}

async fn upload(services: Shared, file: Bytes) -> Answer<Digest> {
    Ok(Json(services.store.put(file).await?))
}

async fn say(services: Shared, Json(say): Json<Say>) -> Answer<Cards> {
    let (official, language) = identify(&services, &say.speaker)?;
    if say.text.len() > MAX_TEXT_BYTES
        || say.attachments.len() > MAX_ATTACHMENTS
        || say.thread.len() > 200
    {
        return Err(ApiError::Refused(Text {
            es: format!(
                "Un mensaje admite {MAX_TEXT_BYTES} caracteres y {MAX_ATTACHMENTS} adjuntos. Dividilo."
            ),
            en: format!(
                "A message holds {MAX_TEXT_BYTES} characters and {MAX_ATTACHMENTS} attachments. Divide it."
            ),
        }));
    }
    let message = Message {
        id: SessionId::new(rand::random()),
        official: official.clone(),
        thread: printable(&say.thread),
        text: say.text.lines().map(printable).collect::<Vec<_>>().join("\n"),
        attachments: say.attachments,
    };
    let _reservation = services.outbox.reserve(&official, &message.thread);
    let (session, delivered) = chat::receive(&services, &message).await?;
    delivered.at_rest().await?;
    let cards = services.outbox.take(&official, Filter::Sessions(&[session, message.id])).await?;
    Ok(Json(Cards { official, language, cards }))
}

async fn inbox(services: Shared, Json(inbox): Json<Inbox>) -> Answer<Cards> {
    let (official, language) = identify(&services, &inbox.speaker)?;
    let filter = inbox.thread.as_deref().map_or(Filter::All, Filter::Thread);
    let patience = if inbox.wait { LONG_POLL } else { Duration::ZERO };
    let cards = services.outbox.take_next(&official, filter, patience).await?;
    Ok(Json(Cards { official, language, cards }))
}

fn identify(services: &Services, speaker: &str) -> Result<(String, Language), ApiError> {
    let (local, today) = (services.rules.local(), services.rules.today());
    let (officials, usual) =
        (&local.folder.mandates.officials, local.folder.configuration.service.language);
    let holder = || {
        let holders =
            officials.iter().filter(|it| it.roles.iter().any(|role| role.as_str() == speaker));
        holders.min_by_key(|official| !official.in_office(today))
    };
    match local.official(speaker).or_else(holder) {
        Some(official) => Ok((official.id.clone(), official.language.unwrap_or(usual))),
        None if speaker == OPERATOR => Ok((OPERATOR.to_owned(), Language::En)),
        None => {
            let known = officials.iter().map(|it| it.id.as_str()).collect::<Vec<_>>().join(", ");
            let speaker = printable(speaker);
            Err(ApiError::Refused(Text {
                es: format!("No hay ningún funcionario ni rol «{speaker}». Hay: {known}."),
                en: format!("There is no official or role \"{speaker}\". There are: {known}."),
            }))
        }
    }
}
