//! One document: what patterns and a model say of it, as far as its pages bear them out.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    Field, Text,
    record::{Fact, Light, Source},
};
use govexe_reading::{Finding, Inquiry, Method, confirm};
use govexe_tools::{
    chat::Attachment,
    model::Locate,
    reader::{Extract, Extracted, Extraction, Signed},
};

use super::{ROLE, Sheet};
use crate::{conversation::Conversation, halt::Halt};

/// The label of an email that only carries other documents.
const COVER: &str = "email";

pub struct Document {
    pub file: Attachment,
    /// What the patterns read. Its name is empty if no class was recognised.
    pub sheet: Sheet,
    /// What a model read, by the class that the document was taken for.
    by_model: BTreeMap<String, Sheet>,
    extracted: Box<Extracted>,
}

impl Document {
    /// Reads a document, or says why it cannot be read.
    pub async fn read(
        talk: &Conversation,
        file: Attachment,
        version: u32,
    ) -> Result<Result<Self, Text>, Halt> {
        Ok(match talk.call(ROLE, Extract { document: file.hash, version }).await? {
            Extraction::Read(extracted) => {
                let sheet = by_patterns(&file, &extracted);
                Ok(Self { file, sheet, by_model: BTreeMap::new(), extracted })
            }
            Extraction::Unreadable(cause) => {
                Err(say!("unreadable-file", file = file.name, cause = cause))
            }
        })
    }

    pub fn names_a_person(&self) -> bool {
        self.extracted.names_a_person
    }

    pub fn attachments(&self) -> &[Attachment] {
        &self.extracted.attachments
    }

    /// All that was read of it as a document of this class.
    pub fn sheet_as(&self, class: &str) -> Sheet {
        let mut sheet = self.by_model.get(class).cloned().unwrap_or_default();
        sheet.facts.extend(self.sheet.facts.clone());
        sheet.doubts.extend(self.sheet.doubts.clone());
        Sheet { name: class.to_owned(), ..sheet }
    }

    /// Asks a model, once, for the wanted fields that the patterns left.
    pub async fn ask_model(
        &mut self,
        talk: &Conversation,
        class: &str,
        wanted: &BTreeSet<&str>,
    ) -> Result<(), Halt> {
        let Extracted { for_model, schemas, notation, .. } = &*self.extracted;
        let is_left = |name: &str| wanted.contains(name) && !self.sheet.facts.contains_key(name);
        let fields = schemas.get(class).into_iter().flatten();
        let inquiry = Inquiry {
            fields: fields.filter(|(name, _)| is_left(name.as_str())).collect(),
            pages: for_model.as_deref().unwrap_or_default(),
        };
        if inquiry.fields.is_empty()
            || inquiry.pages.is_empty()
            || self.by_model.contains_key(class)
        {
            return Ok(());
        }
        let answer = talk.consult(ROLE, Locate { request: inquiry.request() }).await?;
        let mut sheet = Sheet::default();
        for (field, outcome) in inquiry.check(&answer.unwrap_or_default(), notation) {
            let Ok(finding) = outcome else { continue };
            let source = Source::Model { document: self.file.hash, page: finding.claim.page };
            enter(&mut sheet, field, finding, source);
        }
        self.by_model.insert(class.to_owned(), sheet);
        Ok(())
    }

    /// Forgets a value that a model read, once a person has given another in its place.
    pub fn retract(&mut self, fact: &Fact) {
        for sheet in self.by_model.values_mut() {
            sheet.facts.retain(|_, read| read != fact);
        }
    }

    /// The light of its signatures, if it has or should have any.
    pub fn signature(&self) -> Option<(Light, Text)> {
        let (light, detail) = match &self.extracted.signed {
            Signed::No { expected: false } => return None,
            Signed::No { expected: true } => (Light::Yellow, say!("not-signed")),
            Signed::Untrusted(cause) => (Light::Yellow, cause.clone()),
            Signed::Invalid(cause) => (Light::Red, cause.clone()),
            Signed::Valid { revocation_checked, time_proven } => {
                let limits = [
                    Some(say!("signature-holds")),
                    (!revocation_checked).then(|| say!("revocation-not-checked")),
                    (!time_proven).then(|| say!("time-only-claimed")),
                ];
                (Light::Green, Text::join(limits.into_iter().flatten(), " "))
            }
        };
        Some((light, say!("about-file", file = self.file.name, detail = detail)))
    }

    pub fn unread(&self) -> Option<Text> {
        let count = Some(self.extracted.unread_pages).filter(|count| *count > 0)?;
        Some(say!("pages-unread", file = self.file.name, count = count))
    }
}

/// Keeps only the values that their quotes bear out, as read again from the page.
fn by_patterns(file: &Attachment, extracted: &Extracted) -> Sheet {
    let Extracted { reading, schemas, notation, pages, attachments, .. } = extracted;
    let mut sheet = Sheet::default();
    let Some((class, schema)) = reading.class.as_ref().and_then(|it| schemas.get_key_value(it))
    else {
        return Sheet { name: if attachments.is_empty() { "" } else { COVER }.to_owned(), ..sheet };
    };
    for (field, Finding { claim, .. }) in &reading.findings {
        let check = |schema| confirm(claim, Method::Pattern, schema, pages, notation).ok();
        let Some(finding) = schema.get(field).and_then(check) else { continue };
        enter(
            &mut sheet,
            field.clone(),
            finding,
            Source::Pattern { document: file.hash, page: claim.page },
        );
    }
    Sheet { name: class.to_string(), ..sheet }
}

fn enter(sheet: &mut Sheet, field: Field, finding: Finding, source: Source) {
    let Finding { value, claim, doubts, .. } = finding;
    if !doubts.is_empty() {
        let doubt = Text::join(doubts.into_iter().map(Text::from), "; ");
        let cited = say!("doubt-cited", doubt = doubt, page = claim.page, quote = claim.quote);
        sheet.doubts.insert(field.clone(), cited);
    }
    sheet.facts.insert(field, Fact { value, source });
}
