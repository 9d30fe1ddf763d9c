//! The daemon's own HTTP interface, for commands run by whoever can read its data folder.

pub mod admin;
pub(crate) mod audit;
pub mod chat;
mod drafts;
mod holds;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use govexe_core::{Digest, Text};

use crate::{Services, SigningError};

type Shared = State<Arc<Services>>;
type Answer<T> = Result<Json<T>, ApiError>;

pub(crate) fn router(services: Arc<Services>, token: &str) -> Router {
    let expected = Digest::of(format!("Bearer {token}").as_bytes());
    Router::new()
        .merge(admin::routes())
        .merge(audit::routes())
        .merge(chat::routes())
        .merge(drafts::routes())
        .merge(holds::routes())
        .layer(middleware::from_fn_with_state(expected, authenticate))
        .with_state(services)
}

/// Comparing hashes tells nothing of the token by its timing.
async fn authenticate(State(expected): State<Digest>, request: Request, next: Next) -> Response {
    match request.headers().get(AUTHORIZATION) {
        Some(given) if Digest::of(given.as_bytes()) == expected => next.run(request).await,
        _ => (StatusCode::UNAUTHORIZED, "this needs the token in daemon.json").into_response(),
    }
}

enum ApiError {
    /// For an official to read.
    Refused(Text),
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for ApiError {
    fn from(error: E) -> Self {
        let error = error.into();
        error.downcast_ref().map(SigningError::text).map_or(Self::Failed(error), Self::Refused)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        match self {
            Self::Refused(text) => (StatusCode::CONFLICT, Json(text)).into_response(),
            Self::Failed(error) => {
                (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")).into_response()
            }
        }
    }
}
