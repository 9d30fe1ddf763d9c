//! Runs a jurisdiction's own adapter: a WASM component of the contract in `sdk/wit`.
//!
//! The component is not trusted. It has no files, clock or secrets, reads only where its settings
//! allow, and starts anew for each question.

pub mod conformance;
mod contract;
mod sandbox;
mod servers;
mod settings;

use std::{fs::File, io::Read, path::Path, sync::Arc};

use async_trait::async_trait;
use govexe_core::{
    Digest,
    adapter::{Answer, Query},
};
use govexe_sources::{
    Adapter, Context, Kind, LoadReport, Outcome, Problem, Provenance, Reply, SourceError,
    text::quoted,
};
use tokio::{runtime::Handle, sync::Semaphore};

pub use crate::settings::Settings;
use crate::{
    contract::wit,
    sandbox::{Line, Sandbox},
    servers::Servers,
    settings::Known,
};

const MAX_FILE_MEGABYTES: u64 = 32;
/// How many instances of a component run at once. Other queries wait, which bounds its memory.
const MAX_INSTANCES: usize = 4;

pub fn adapter(
    settings: &Settings,
    context: &Context,
) -> Result<impl Adapter + use<>, SourceError> {
    Plugin::new(&settings.pinned(context)?, settings, context)
}

impl Settings {
    /// Reads the component's file, and fails unless it has the hash that the settings give.
    pub fn pinned(&self, context: &Context) -> Result<Vec<u8>, SourceError> {
        let path = context.base.join(&self.source);
        let bytes = read(&path)?;
        let hash = Digest::of(&bytes);
        if hash != self.sha256 {
            return Err(SourceError::Settings(format!(
                "{} is not the component that sha256 names, so it is not run. If you have replaced \
                 it on purpose, set sha256 = \"{hash}\".",
                path.display()
            )));
        }
        Ok(bytes)
    }
}

/// Makes a component of the module that cargo builds with `wit-bindgen`.
pub fn pack(module: &[u8]) -> Result<Vec<u8>, String> {
    let encode =
        || wit_component::ComponentEncoder::default().validate(true).module(module)?.encode();
    encode().map_err(|error| format!("{error:#}"))
}

pub fn read(path: &Path) -> Result<Vec<u8>, SourceError> {
    let (limit, mut bytes) = (MAX_FILE_MEGABYTES << 20, Vec::new());
    let reason = match File::open(path).and_then(|it| it.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 <= limit => return Ok(bytes),
        Ok(_) => format!("it is over {MAX_FILE_MEGABYTES} MB. Build it with --release"),
        Err(error) => error.to_string(),
    };
    Err(SourceError::Settings(format!("{}: {reason}.", path.display())))
}

struct Plugin {
    sandbox: Arc<Sandbox>,
    hash: Digest,
    settings: wit::Settings,
    kinds: Vec<Kind>,
    known: Known,
    instances: Arc<Semaphore>,
}

impl Plugin {
    fn new(bytes: &[u8], settings: &Settings, context: &Context) -> Result<Self, SourceError> {
        let name = settings.source.file_name().unwrap_or_default().display().to_string();
        let servers = Servers::new(&settings.servers, context)?;
        let sandbox = Sandbox::new(name, bytes, servers, settings.limits)?;
        let given = wit::Settings {
            options: settings.options.clone().into_iter().collect(),
            time_zone: context.time_zone.iana_name().unwrap_or("UTC").to_owned(),
        };
        let (described, _) =
            sandbox.run(Line::Closed, |it, store| it.call_describe(store, &given))?;
        let kinds = contract::kinds(described.map_err(|it| contract::failure(&sandbox.name, it))?);
        if kinds.is_empty() {
            return Err(SourceError::faulty(sandbox.name, "`describe` names no kind of query."));
        }
        Ok(Self {
            sandbox: Arc::new(sandbox),
            hash: Digest::of(bytes),
            settings: given,
            kinds,
            known: settings.known.clone(),
            instances: Arc::new(Semaphore::new(MAX_INSTANCES)),
        })
    }

    async fn ask_over(&self, line: Line, query: &Query) -> Result<Reply, SourceError> {
        let name = &self.sandbox.name;
        let place = Arc::clone(&self.instances).acquire_owned().await;
        let (sandbox, settings) = (Arc::clone(&self.sandbox), self.settings.clone());
        let asked = contract::query(query.clone());
        let run = tokio::task::spawn_blocking(move || {
            // The permit is held by this thread, because the instance runs on even if the caller
            // times out.
            let _place = place;
            sandbox.run(line, |it, store| it.call_ask(store, &settings, &asked))
        });
        let (answer, fetched) = run.await.map_err(|error| SourceError::down(name, error))??;
        let answer = answer.map_err(|failure| contract::failure(name, failure))?;
        let reply = contract::reply(query, answer).map_err(|it| SourceError::faulty(name, it))?;
        Ok(Reply { provenance: Some(Provenance { component: self.hash, fetched }), ..reply })
    }
}

#[async_trait]
impl Adapter for Plugin {
    fn answers(&self, query: &Query) -> bool {
        self.kinds.contains(&Kind::of(query))
    }

    async fn ask(&self, query: &Query) -> Result<Reply, SourceError> {
        if !self.answers(query) {
            return Err(SourceError::Unsupported);
        }
        self.ask_over(Line::Open(Handle::current()), query).await
    }

    /// A service has no rows to count, so it is asked for what it is known to have.
    async fn report(&self) -> Result<LoadReport, SourceError> {
        let (mut report, name) = (LoadReport::default(), &self.sandbox.name);
        for kind in &self.kinds {
            let key = format!("known.{}", kind.name());
            let Some(subject) = self.known.of(*kind) else {
                report
                    .note(Problem::new(name, format!("{key} is not set, so that was not tried.")));
                continue;
            };
            let outcome = match self.ask(&kind.about(subject)).await?.answer {
                Answer::NotFound => {
                    Err(Problem::new(name, format!("it lacks {}.", quoted(subject))))
                }
                _ => Ok(Outcome::Used),
            };
            report.record(&key, outcome);
        }
        Ok(report)
    }
}
