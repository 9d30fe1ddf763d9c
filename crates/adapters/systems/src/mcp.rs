//! Reads a system through its MCP server, with one listed tool for each kind of question.
//!
//! A tool's answer is read as a file of its kind would be, and so meets the same checks.

use std::collections::BTreeMap;

use async_trait::async_trait;
use govexe_core::{
    Currency,
    adapter::{Answer, Query},
};
use govexe_sources::{
    Adapter, Context, HttpSettings, Key, Kind, LoadReport, Location, Outcome, Problem, Reply,
    SourceError,
    fetch::{Http, shown},
    table::TableSettings,
    text::quoted,
};
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use crate::{accounting, ocds, registry::Document};

const USUAL_MAX_MEGABYTES: u32 = 64;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The address of the server's Streamable HTTP endpoint.
    pub source: Location,
    /// No other tool of the server is ever called.
    pub tools: BTreeMap<Kind, Tool>,
    /// This and the next two say how payments are read, as for an accounting system.
    pub currency: Option<Currency>,
    #[serde(default)]
    pub currencies: BTreeMap<String, Currency>,
    #[serde(default)]
    pub table: TableSettings,
    #[serde(default)]
    pub http: HttpSettings,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub name: String,
    /// The argument that takes the number, or the words searched for.
    pub argument: String,
    /// Further arguments, which are the same in every call.
    #[serde(default)]
    pub with: Map<String, Value>,
    /// Something that the system has, with which the tool is tried.
    pub known: String,
}

pub fn adapter(
    settings: &Settings,
    context: &Context,
) -> Result<impl Adapter + use<>, SourceError> {
    let wrong = |reason: &str| Err(SourceError::Settings(reason.to_owned()));
    let Location::Url(url) = settings.source.clone() else {
        return wrong("The source of an MCP server is its address.");
    };
    if settings.tools.is_empty() {
        return wrong("List at least one of tools.tender, search, payments and document.");
    }
    let http = Http::new(&settings.http, USUAL_MAX_MEGABYTES, context);
    Ok(Server { url, http, settings: settings.clone(), context: context.clone() })
}

struct Server {
    url: Url,
    http: Http,
    settings: Settings,
    context: Context,
}

impl Server {
    /// Reads procedures in OCDS, or a table of payments.
    async fn read(&self, tool: &Tool, bytes: &[u8], query: &Query) -> Result<Reply, SourceError> {
        let unsaved = |error| SourceError::down(&tool.name, format!("{error}. Check TMPDIR."));
        let folder = tempfile::tempdir().map_err(unsaved)?;
        // An error names the file, and so the tool.
        let path = folder.path().join(tool.name.replace(['/', '.'], "_"));
        tokio::fs::write(&path, bytes).await.map_err(unsaved)?;
        let Settings { currency, currencies, table, http, .. } = self.settings.clone();
        let source = Location::Path(path);
        if let Query::Payments { .. } = query {
            let settings = accounting::Settings { source, currency, currencies, table, http };
            return accounting::adapter(&settings, &self.context)?.ask(query).await;
        }
        ocds::adapter(&ocds::Settings { source, http }, &self.context).ask(query).await
    }
}

#[async_trait]
impl Adapter for Server {
    fn answers(&self, query: &Query) -> bool {
        self.settings.tools.contains_key(&Kind::of(query))
    }

    async fn ask(&self, query: &Query) -> Result<Reply, SourceError> {
        let tool = self.settings.tools.get(&Kind::of(query)).ok_or(SourceError::Unsupported)?;
        let (Query::Tender { number: subject }
        | Query::Search { text: subject }
        | Query::Payments { contract: subject }
        | Query::Document { number: subject }) = query;
        let mut arguments = tool.with.clone();
        arguments.insert(tool.argument.clone(), subject.as_str().into());
        let bytes = self.http.call_tool(&self.url, &tool.name, arguments).await?;
        match query {
            _ if bytes.is_empty() => Ok(Answer::NotFound.into()),
            Query::Document { number } => {
                Ok(Document::pdf(Document::name(&Key::of(number)), bytes, &tool.name)?.reply())
            }
            _ => self.read(tool, &bytes, query).await,
        }
    }

    async fn report(&self) -> Result<LoadReport, SourceError> {
        let mut report = LoadReport::default();
        for (kind, Tool { name, known, .. }) in &self.settings.tools {
            let outcome = match self.ask(&kind.about(known)).await?.answer {
                Answer::NotFound => {
                    Err(Problem::new(shown(&self.url), format!("it lacks {}.", quoted(known))))
                }
                _ => Ok(Outcome::Used),
            };
            report.record(name, outcome);
        }
        Ok(report)
    }
}
