//! How a command talks to the daemon that runs on a data folder.

use std::path::PathBuf;

use govexe_cardano::Witness;
use govexe_core::{Digest, KeyHash, ProjectId, Text, draft::Draft};
use reqwest::{RequestBuilder, StatusCode};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Home, Signing,
    api::chat::{Cards, Inbox, Say},
};

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error(
        "no daemon is running on {folder}. Start one with `govexe serve --data {folder}`",
        folder = .0.display()
    )]
    NotRunning(PathBuf),
    /// The request was understood and is not allowed.
    #[error("{}", .0.en)]
    Refused(Text),
    #[error("{0}")]
    Failed(String),
    #[error("the daemon stopped answering; nothing that it had accepted is lost")]
    Interrupted(#[source] reqwest::Error),
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    folder: PathBuf,
    url: String,
    token: String,
}

impl Client {
    pub fn of(home: &Home) -> Result<Self, ClientError> {
        let folder = home.root().to_owned();
        let contact = home.contact().ok_or_else(|| ClientError::NotRunning(folder.clone()))?;
        // The daemon is on this machine: no proxy, and no certificates to load.
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build();
        Ok(Self {
            http: http.map_err(ClientError::Interrupted)?,
            folder,
            url: contact.url,
            token: contact.token,
        })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, ClientError> {
        self.send(self.http.get(format!("{}{path}", self.url))).await
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, ClientError> {
        self.send(self.http.post(format!("{}{path}", self.url)).json(body)).await
    }

    /// Stores a file, for a message to attach.
    pub async fn upload(&self, file: impl Into<reqwest::Body>) -> Result<Digest, ClientError> {
        self.send(self.http.post(format!("{}/files", self.url)).body(file)).await
    }

    pub async fn say(&self, message: &Say) -> Result<Cards, ClientError> {
        self.post("/chat/messages", message).await
    }

    pub async fn inbox(&self, inbox: &Inbox) -> Result<Cards, ClientError> {
        self.post("/chat/inbox", inbox).await
    }

    pub async fn signing(&self, project: &ProjectId) -> Result<Signing, ClientError> {
        self.get(&format!("/drafts/{project}")).await
    }

    pub async fn take_place(
        &self,
        project: &ProjectId,
        key: KeyHash,
    ) -> Result<Draft, ClientError> {
        self.post(&format!("/drafts/{project}/places"), &key).await
    }

    pub async fn add_witness(
        &self,
        project: &ProjectId,
        witness: &Witness,
    ) -> Result<Draft, ClientError> {
        self.post(&format!("/drafts/{project}/witnesses"), witness).await
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, ClientError> {
        let lost = |error: reqwest::Error| match error.is_connect() {
            true => ClientError::NotRunning(self.folder.clone()),
            false => ClientError::Interrupted(error),
        };
        let response = request.bearer_auth(&self.token).send().await.map_err(lost)?;
        match response.status() {
            StatusCode::OK => response.json().await.map_err(lost),
            StatusCode::CONFLICT => Err(ClientError::Refused(response.json().await.map_err(lost)?)),
            _ => Err(ClientError::Failed(response.text().await.map_err(lost)?)),
        }
    }
}
