//! A service that gives a document's PDF at an address with its number in it.

use govexe_sources::{
    Key, LoadReport, Outcome, SourceError,
    fetch::{Http, shown},
};
use url::{Url, form_urlencoded};

use crate::registry::Document;

/// Parsing escapes braces in a path, and leaves them in a query.
const PLACEHOLDERS: [&str; 2] = ["%7Bnumber%7D", "{number}"];

pub struct Service {
    template: Url,
    known_document: Key,
}

impl Service {
    pub fn new(template: Url, known_document: Option<&str>) -> Result<Self, SourceError> {
        let wrong = |reason: &str| Err(SourceError::Settings(reason.to_owned()));
        let path_and_query = &template[url::Position::BeforePath..url::Position::AfterQuery];
        if !PLACEHOLDERS.iter().any(|mark| path_and_query.contains(mark)) {
            return wrong("Put {number} in the address, where a document's number goes.");
        }
        match known_document {
            Some(number) => Ok(Self { template, known_document: Key::of(number) }),
            None => wrong("Set known_document to the number of any document that it has."),
        }
    }

    pub async fn find(&self, number: &str, http: &Http) -> Result<Option<Document>, SourceError> {
        match self.get(&Key::of(number), http).await? {
            None => self.report(http).await.map(|_| None),
            found => Ok(found),
        }
    }

    pub async fn report(&self, http: &Http) -> Result<LoadReport, SourceError> {
        if self.get(&self.known_document, http).await?.is_none() {
            let reason = "it does not have known_document. Check whether the address has moved.";
            return Err(SourceError::down(shown(&self.template), reason));
        }
        let mut report = LoadReport::default();
        report.record("known document", Ok(Outcome::Used));
        Ok(report)
    }

    async fn get(&self, number: &Key, http: &Http) -> Result<Option<Document>, SourceError> {
        let Some(url) = self.address(number) else { return Ok(None) };
        let name = Document::name(number);
        http.bytes(&url).await?.map(|bytes| Document::pdf(name, bytes, shown(&url))).transpose()
    }

    /// The document's address. The number is escaped, so that it cannot change the rest of the
    /// address.
    fn address(&self, number: &Key) -> Option<Url> {
        let number = number.as_str();
        if number.contains("..") || !number.contains(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        let escaped: String = form_urlencoded::byte_serialize(number.as_bytes()).collect();
        let [in_path, in_query] = PLACEHOLDERS;
        self.template.as_str().replace(in_path, &escaped).replace(in_query, &escaped).parse().ok()
    }
}
