//! Reading over HTTP: limits of time and size, and a token that only its own server sees.

use std::{error::Error, iter, path::PathBuf, time::Duration};

use itertools::Itertools;
use reqwest::{
    Client, Response, StatusCode,
    header::{AUTHORIZATION, HeaderMap, HeaderValue, LOCATION},
    redirect::Policy,
};
use serde::Deserialize;
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::OnceCell,
};
use url::{Host, Url};

use super::shown;
use crate::{Context, SourceError};

const MAX_REDIRECTS: usize = 5;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpSettings {
    /// A file that holds a bearer token. It is read for each request, so it can be rotated.
    pub token_file: Option<PathBuf>,
    pub refresh_minutes: u32,
    /// For a whole download.
    pub timeout_seconds: u32,
    /// For a whole source. Each kind of source has its own default.
    pub max_megabytes: Option<u32>,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self { token_file: None, refresh_minutes: 60, timeout_seconds: 600, max_megabytes: None }
    }
}

pub struct Http {
    /// Made on first use: a source on disk needs no certificates.
    client: OnceCell<Client>,
    token_file: Option<PathBuf>,
    timeout: Duration,
    max_megabytes: u32,
}

impl Http {
    pub fn new(settings: &HttpSettings, usual_megabytes: u32, context: &Context) -> Self {
        Self {
            client: OnceCell::new(),
            token_file: settings.token_file.as_ref().map(|path| context.base.join(path)),
            timeout: Duration::from_secs(settings.timeout_seconds.into()),
            max_megabytes: settings.max_megabytes.unwrap_or(usual_megabytes),
        }
    }

    /// The whole body, or `None` where the server says that there is no such thing.
    pub async fn bytes(&self, url: &Url) -> Result<Option<Vec<u8>>, SourceError> {
        let response = self.get(url, HeaderMap::new()).await?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.save(url, response, &mut bytes).await?;
        Ok(Some(bytes))
    }

    /// Only the first request has the token, wherever a redirect leads.
    pub(super) async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response, SourceError> {
        let client = self.client().await.map_err(|error| failure(url, error))?;
        let mut token = self.token(url).await?;
        let mut at = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = client.get(at.clone()).headers(headers.clone());
            if let Some(token) = token.take() {
                request = request.header(AUTHORIZATION, token);
            }
            let response = request.send().await.map_err(|error| failure(url, error))?;
            match redirect(&response) {
                None => return Ok(response),
                Some(next) if next.scheme() == "https" || next.scheme() == at.scheme() => at = next,
                Some(_) => return Err(down(url, "it redirects to an address that is not https.")),
            }
        }
        Err(down(url, "it redirects without end. Check the address."))
    }

    pub(super) async fn save(
        &self,
        url: &Url,
        mut response: Response,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), SourceError> {
        if response.status() != StatusCode::OK {
            return Err(refusal(url, &response));
        }
        self.check_size(shown(url), response.content_length().unwrap_or(0))?;
        let unsaved = |error| down(url, &format!("the download could not be saved: {error}"));
        let mut size = 0;
        while let Some(chunk) = response.chunk().await.map_err(|error| failure(url, error))? {
            size += chunk.len() as u64;
            self.check_size(shown(url), size)?;
            to.write_all(&chunk).await.map_err(unsaved)?;
        }
        to.flush().await.map_err(unsaved)
    }

    pub fn check_size(&self, name: &str, size: u64) -> Result<(), SourceError> {
        let limit = self.max_megabytes;
        if size > u64::from(limit) << 20 {
            let reason =
                format!("it is over {limit} MB. If that is right, raise http.max_megabytes.");
            return Err(SourceError::changed(name, reason));
        }
        Ok(())
    }

    async fn client(&self) -> reqwest::Result<&Client> {
        let patience = self.timeout.min(Duration::from_secs(30));
        let build = async || {
            Client::builder()
                .user_agent(concat!("govexe/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .connect_timeout(patience)
                .read_timeout(patience)
                .timeout(self.timeout)
                .build()
        };
        self.client.get_or_try_init(build).await
    }

    async fn token(&self, url: &Url) -> Result<Option<HeaderValue>, SourceError> {
        let Some(path) = &self.token_file else { return Ok(None) };
        let wrong = |why: &str| SourceError::Settings(format!("{}: {why}", path.display()));
        if url.scheme() != "https" && !is_this_machine(url) {
            return Err(wrong("a token is sent only over https. Change the source's address."));
        }
        let token = tokio::fs::read_to_string(path).await.map_err(|it| wrong(&it.to_string()))?;
        let mut header = HeaderValue::from_str(&format!("Bearer {}", token.trim()))
            .ok()
            .filter(|_| !token.trim().is_empty())
            .ok_or_else(|| wrong("it should hold the token alone, on one line."))?;
        header.set_sensitive(true);
        Ok(Some(header))
    }
}

fn is_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn redirect(response: &Response) -> Option<Url> {
    let target = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    response.url().join(target.to_str().ok()?).ok()
}

fn refusal(url: &Url, response: &Response) -> SourceError {
    let advice = match response.status().as_u16() {
        401 | 403 if response.url() != url => "It redirects, and no token follows a redirect.",
        401 | 403 => "Check http.token_file.",
        404 | 410 => "Check whether the address has moved.",
        _ => "Try again later.",
    };
    down(url, &format!("the server answered {}. {advice}", response.status()))
}

fn failure(url: &Url, error: reqwest::Error) -> SourceError {
    if error.is_timeout() {
        return down(url, "it took too long. Try again later, or raise http.timeout_seconds.");
    }
    let error = error.without_url();
    let mut causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    down(url, &format!("{}. Check the address, or try again later.", causes.join(": ")))
}

fn down(url: &Url, reason: &str) -> SourceError {
    SourceError::down(shown(url), reason)
}
