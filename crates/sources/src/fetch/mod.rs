//! Bringing a source within reach: a file as it is, an address through a cache on disk.

mod http;
mod location;

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use govexe_core::Digest;
use reqwest::{
    Response, StatusCode,
    header::{ETAG, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED},
};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use url::Url;

pub use self::{
    http::{Http, HttpSettings},
    location::{LocalFile, Location, files_under, fill, shown},
};
use crate::{Context, SourceError};

pub struct Fetcher {
    pub http: Http,
    cache: PathBuf,
    refresh: Duration,
}

/// Kept beside each download.
#[derive(Serialize, Deserialize)]
struct Validators {
    checked: SystemTime,
    etag: Option<String>,
    last_modified: Option<String>,
}

impl Fetcher {
    pub fn new(settings: &HttpSettings, context: &Context) -> Self {
        Self {
            http: Http::new(settings, context),
            cache: context.cache.clone(),
            refresh: Duration::from_mins(settings.refresh_minutes.into()),
        }
    }

    pub async fn file(&self, location: &Location) -> Result<LocalFile, SourceError> {
        match location {
            Location::Path(path) => LocalFile::at(path),
            Location::Url(url) => self.download(url, url).await,
        }
    }

    /// A copy past its time is never passed off as current: if the server is down, so is this.
    /// `home` is the address in the settings, which led to `url`.
    pub async fn download(&self, url: &Url, home: &Url) -> Result<LocalFile, SourceError> {
        let body = self.cache.join(Digest::of(url.as_str().as_bytes()).to_string());
        let validators = match Validators::beside(&body) {
            Some(kept) if kept.checked.elapsed().is_ok_and(|age| age < self.refresh) => kept,
            kept => self.renew(url, home, &body, kept).await?,
        };
        let mut file = LocalFile::at(&body)?;
        shown(url).clone_into(&mut file.name);
        file.fresh_until = validators.checked.checked_add(self.refresh);
        Ok(file)
    }

    async fn renew(
        &self,
        url: &Url,
        home: &Url,
        body: &Path,
        kept: Option<Validators>,
    ) -> Result<Validators, SourceError> {
        let unwritable = |error: io::Error| {
            let reason = format!("{error}. Downloads need a folder that can be written to.");
            SourceError::down(self.cache.display(), reason)
        };
        let conditions = kept.as_ref().map(Validators::conditions).unwrap_or_default();
        let response = self.http.get(url, home, conditions).await?;
        let validators = match kept {
            Some(kept) if response.status() == StatusCode::NOT_MODIFIED => {
                Validators { checked: SystemTime::now(), ..kept }
            }
            _ => {
                let validators = Validators::of(&response);
                fs::create_dir_all(&self.cache).map_err(unwritable)?;
                let (file, partial) =
                    NamedTempFile::new_in(&self.cache).map_err(unwritable)?.into_parts();
                self.http.save(url, response, &mut tokio::fs::File::from_std(file)).await?;
                partial.persist(body).map_err(|refused| unwritable(refused.error))?;
                validators
            }
        };
        validators.write_beside(body).map_err(unwritable)?;
        Ok(validators)
    }
}

impl Validators {
    fn of(response: &Response) -> Self {
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        Self {
            checked: SystemTime::now(),
            etag: header(ETAG),
            last_modified: header(LAST_MODIFIED),
        }
    }

    fn beside(body: &Path) -> Option<Self> {
        let bytes = fs::read(body.with_extension("json")).ok().filter(|_| body.is_file())?;
        serde_json::from_slice(&bytes).ok()
    }

    fn write_beside(&self, body: &Path) -> io::Result<()> {
        fs::write(body.with_extension("json"), serde_json::to_vec(self)?)
    }

    fn conditions(&self) -> HeaderMap {
        [(IF_NONE_MATCH, &self.etag), (IF_MODIFIED_SINCE, &self.last_modified)]
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?.parse().ok()?)))
            .collect()
    }
}
