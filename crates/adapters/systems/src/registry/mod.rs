//! Finds official documents by their number, in a folder or at a document service.

mod folder;
mod number;
mod service;

use std::path::PathBuf;

use async_trait::async_trait;
use govexe_core::{
    Digest,
    adapter::{Answer, Query},
};
use govexe_sources::{
    Adapter, Context, HttpSettings, Key, LoadReport, Location, Reply, SourceError, fetch::Http,
};
use serde::Deserialize;

use crate::registry::service::Service;

const USUAL_MAX_MEGABYTES: u32 = 64;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// A folder of PDFs named by their numbers, or an address with `{number}` in it.
    pub source: Location,
    /// The number of any document that the service has. It tells a missing document from a
    /// service that has moved, since both answer 404.
    pub known_document: Option<String>,
    #[serde(default)]
    pub http: HttpSettings,
}

pub fn adapter(
    settings: &Settings,
    context: &Context,
) -> Result<impl Adapter + use<>, SourceError> {
    let backend = match settings.source.resolve(context) {
        Location::Path(folder) => Backend::Folder(folder),
        Location::Url(url) => {
            Backend::Service(Service::new(url, settings.known_document.as_deref())?)
        }
    };
    Ok(Registry { backend, http: Http::new(&settings.http, USUAL_MAX_MEGABYTES, context) })
}

struct Registry {
    backend: Backend,
    http: Http,
}

enum Backend {
    Folder(PathBuf),
    Service(Service),
}

pub(crate) struct Document {
    name: String,
    bytes: Vec<u8>,
}

impl Document {
    /// A login page or an error message must never be stored as the act.
    pub fn pdf(name: String, bytes: Vec<u8>, from: &str) -> Result<Self, SourceError> {
        if bytes.windows(5).take(1024).any(|mark| mark == b"%PDF-") {
            return Ok(Self { name, bytes });
        }
        Err(SourceError::changed(from, "it is not a PDF. Open it to see what it is."))
    }

    /// What the file of a number is called.
    pub fn name(number: &Key) -> String {
        format!("{}.pdf", number.as_str().replace(['/', '\\'], "-"))
    }

    pub fn reply(self) -> Reply {
        let answer = Answer::Document { name: self.name, hash: Digest::of(&self.bytes) };
        Reply { document: Some(self.bytes), ..answer.into() }
    }
}

#[async_trait]
impl Adapter for Registry {
    fn answers(&self, query: &Query) -> bool {
        matches!(query, Query::Document { .. })
    }

    async fn ask(&self, query: &Query) -> Result<Reply, SourceError> {
        let Query::Document { number } = query else { return Err(SourceError::Unsupported) };
        let found = match &self.backend {
            Backend::Folder(folder) => folder::find(folder, number, &self.http).await?,
            Backend::Service(service) => service.find(number, &self.http).await?,
        };
        Ok(found.map_or(Answer::NotFound.into(), Document::reply))
    }

    async fn report(&self) -> Result<LoadReport, SourceError> {
        match &self.backend {
            Backend::Folder(folder) => folder::report(folder).await,
            Backend::Service(service) => service.report(&self.http).await,
        }
    }
}
