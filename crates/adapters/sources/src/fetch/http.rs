//! Reading over HTTP: limits of time and size, and a token that only its own server sees.

use std::{error::Error, iter, time::Duration};

use govexe_process::secret::SecretFile;
use itertools::Itertools;
use reqwest::{
    Client, Response, StatusCode,
    header::{ACCEPT, HeaderMap, HeaderValue, LINK, LOCATION},
    redirect::Policy,
};
use serde::Deserialize;
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::OnceCell,
};
use url::Url;

use super::{
    shown,
    token::{Token, TokenSource},
};
use crate::{Context, SourceError};

const MAX_REDIRECTS: usize = 5;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpSettings {
    /// A file that holds a bearer token. It is read for each request, so it can be rotated.
    pub token_file: Option<SecretFile>,
    /// A header that carries the bare token, in place of `Authorization: Bearer`.
    pub token_header: Option<String>,
    pub refresh_minutes: u32,
    /// The time limit for a whole download.
    pub timeout_seconds: u32,
    /// The size limit for a whole source. Each kind of source has its own default.
    pub max_megabytes: Option<u32>,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            token_file: None,
            token_header: None,
            refresh_minutes: 60,
            timeout_seconds: 600,
            max_megabytes: None,
        }
    }
}

pub struct Http {
    /// Made on first use: a source on disk needs no certificates.
    client: OnceCell<Client>,
    token: Option<TokenSource>,
    pub(super) timeout: Duration,
    pub(super) max_megabytes: u32,
}

/// A server's response, which may be a 404.
#[derive(Debug, Clone)]
pub struct Page {
    /// Where it came from, after any redirect.
    pub address: Url,
    pub status: u16,
    pub link: Option<String>,
    pub body: Vec<u8>,
}

impl Http {
    pub fn new(settings: &HttpSettings, usual_megabytes: u32, context: &Context) -> Self {
        Self {
            client: OnceCell::new(),
            token: TokenSource::of(settings, context),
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

    /// Fetches a page for an untrusted component. It follows redirects only to allowed addresses,
    /// and never hands back a page that contains the token.
    pub async fn page(
        &self,
        url: &Url,
        accept: &str,
        may_visit: impl Fn(&Url) -> bool,
    ) -> Result<Page, SourceError> {
        let accept =
            HeaderValue::from_str(accept).map_err(|_| down(url, "`accept` is no media type."))?;
        let token = self.token(url)?;
        let headers = HeaderMap::from_iter([(ACCEPT, accept)]);
        let response = self.follow(url, headers, token.as_ref(), may_visit).await?;
        let status = response.status();
        if !status.is_success() && !matches!(status, StatusCode::NOT_FOUND | StatusCode::GONE) {
            return Err(refusal(url, &response));
        }
        let link = response.headers().get(LINK).and_then(|it| it.to_str().ok()).map(str::to_owned);
        let (address, mut body) = (response.url().clone(), Vec::new());
        self.copy(url, response, &mut body).await?;
        let texts =
            [&String::from_utf8_lossy(&body), link.as_deref().unwrap_or(""), address.as_str()];
        if token.is_some_and(|token| texts.iter().any(|text| token.is_in(text))) {
            let reason = "its answer repeats the token, so it is not passed on.";
            return Err(SourceError::changed(shown(url), reason));
        }
        Ok(Page { address, status: status.as_u16(), link, body })
    }

    pub(super) async fn get(&self, url: &Url, headers: HeaderMap) -> Result<Response, SourceError> {
        self.follow(url, headers, self.token(url)?.as_ref(), |_| true).await
    }

    /// Follows redirects. The token is sent only with the first request, so that no other server
    /// sees it.
    async fn follow(
        &self,
        url: &Url,
        headers: HeaderMap,
        mut token: Option<&Token>,
        may_visit: impl Fn(&Url) -> bool,
    ) -> Result<Response, SourceError> {
        let client = self.client().await.map_err(|error| failure(url, error))?;
        let mut at = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = client.get(at.clone()).headers(headers.clone());
            if let Some(token) = token.take() {
                request = request.header(&token.header, &token.value);
            }
            let response = request.send().await.map_err(|error| failure(url, error))?;
            match redirect(&response) {
                None => return Ok(response),
                Some(next) if !may_visit(&next) => {
                    return Err(down(url, "it redirects to an address that is not allowed."));
                }
                Some(next) if next.scheme() == "https" || next.scheme() == at.scheme() => at = next,
                Some(_) => return Err(down(url, "it redirects to an address that is not https.")),
            }
        }
        Err(down(url, "it redirects without end. Check the address."))
    }

    pub(super) async fn save(
        &self,
        url: &Url,
        response: Response,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), SourceError> {
        if response.status() != StatusCode::OK {
            return Err(refusal(url, &response));
        }
        self.copy(url, response, to).await
    }

    async fn copy(
        &self,
        url: &Url,
        mut response: Response,
        to: &mut (impl AsyncWrite + Unpin),
    ) -> Result<(), SourceError> {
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

    pub(super) async fn client(&self) -> reqwest::Result<&Client> {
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

    pub(super) fn token(&self, url: &Url) -> Result<Option<Token>, SourceError> {
        self.token.as_ref().map(|source| source.read(url)).transpose()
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

pub(super) fn failure(url: &Url, error: reqwest::Error) -> SourceError {
    if error.is_timeout() {
        return down(url, "it took too long. Try again later, or raise http.timeout_seconds.");
    }
    let error = error.without_url();
    let mut causes = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    down(url, &format!("{}. Check the address, or try again later.", causes.join(": ")))
}

pub(super) fn down(url: &Url, reason: &str) -> SourceError {
    SourceError::down(shown(url), reason)
}
