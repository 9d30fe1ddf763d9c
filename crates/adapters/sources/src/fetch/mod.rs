//! Bringing a source within reach: a file as it is, an address through a cache on disk.

mod cache;
mod http;
mod location;
mod mcp;
mod pages;
mod token;

use self::cache::Cache;
pub use self::{
    http::{Http, HttpSettings, Page},
    location::{LocalFile, Location, files_under, shown},
};
use crate::{Context, SourceError};

const USUAL_MAX_MEGABYTES: u32 = 1024;

pub struct Fetcher(Cache);

impl Fetcher {
    pub fn new(settings: &HttpSettings, context: &Context) -> Self {
        Self(Cache {
            http: Http::new(settings, USUAL_MAX_MEGABYTES, context),
            folder: context.cache.clone(),
            refresh: std::time::Duration::from_mins(settings.refresh_minutes.into()),
        })
    }

    pub async fn file(&self, location: &Location) -> Result<LocalFile, SourceError> {
        match location {
            Location::Path(path) => LocalFile::at(path),
            Location::Url(url) => Ok(self.0.download(url, None).await?.file),
        }
    }

    /// Returns a file, the files under a folder, or the pages of an address. The list is never
    /// empty.
    pub async fn files(&self, location: &Location) -> Result<Vec<LocalFile>, SourceError> {
        match location {
            Location::Path(folder) if folder.is_dir() => {
                files_under(folder)?.iter().map(|path| LocalFile::within(folder, path)).collect()
            }
            Location::Path(path) => Ok(vec![LocalFile::at(path)?]),
            Location::Url(url) => pages::all(&self.0, url).await,
        }
    }
}
