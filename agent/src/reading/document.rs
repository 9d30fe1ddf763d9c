//! One document: what patterns and a model say of it, as far as its pages bear them out.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{
    Field, Text,
    record::{Fact, Light, Source},
    say,
    text::fold,
};
use govexe_reading::{Finding, Inquiry, Method, Quantity, Reading, Survey, confirm};
use govexe_tools::{
    chat::Attachment,
    model::Locate,
    reader::{Extract, Extracted, Extraction, Signed},
};

use super::{Need, ROLE, Sheet};
use crate::{conversation::Conversation, halt::Halt};

/// The labels of an email and of a zip, which only carry other documents.
const EMAIL: &str = "email";
const ARCHIVE: &str = "archive";
/// What a model is asked for where an act's amount is a change in a contract's value.
const CHANGE: &str = "the net amount by which the act raises or lowers the contract's value or, \
    if it states none, the contract's new total";

pub struct Document {
    pub file: Attachment,
    /// What the patterns read. Its name is empty if no class was recognised.
    pub sheet: Sheet,
    /// What a model read, by the class that the document was taken for.
    by_model: BTreeMap<String, BTreeMap<Field, Finding>>,
    /// What is amiss in its figures, whichever of them is taken.
    pub warnings: Vec<Text>,
    /// Whether it gives the number of one of the project's contracts.
    pub is_of_a_recorded_contract: bool,
    /// The class that it serves as, if that is not its own.
    taken_as: Option<Field>,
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
            Extraction::Read(extracted) => Ok(Self {
                sheet: by_patterns(&file, &extracted.reading, &extracted),
                file,
                by_model: BTreeMap::new(),
                warnings: Vec::new(),
                is_of_a_recorded_contract: false,
                taken_as: None,
                extracted,
            }),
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

    pub fn reading(&self) -> &Reading {
        let own = &self.extracted.reading;
        own.serves_as.iter().find(|it| it.class == self.taken_as).unwrap_or(own)
    }

    pub fn can_serve_as(&self, class: &Field) -> bool {
        self.extracted.reading.covers(class)
    }

    /// Reads it as a class that it can serve as or, with `None`, as its own.
    pub fn take_as(&mut self, class: Option<&Field>) {
        if self.taken_as.as_ref() != class {
            self.taken_as = class.cloned();
            self.sheet = by_patterns(&self.file, self.reading(), &self.extracted);
        }
    }

    /// The text of the pages that its values were read on.
    pub fn pages(&self) -> impl Iterator<Item = &str> {
        self.extracted.pages.iter().map(|page| page.text.as_str())
    }

    /// Whether those pages have an official number, however it is spaced.
    pub fn prints(&self, number: &str) -> bool {
        let packed = |text: &str| fold(text).split_whitespace().collect::<String>();
        let number = packed(number);
        self.pages().map(packed).any(|page| {
            page.match_indices(&number).any(|(at, _)| !page[..at].ends_with(char::is_numeric))
        })
    }

    pub fn survey(&self) -> &Survey {
        &self.reading().survey
    }

    /// Whether a text has one of the vocabulary's words for a reduction.
    pub fn finds_a_reduction_in(&self, text: &str) -> bool {
        self.extracted.reductions.occur_in(text)
    }

    /// All that was read of it as a document of this class.
    pub fn sheet_as(&self, class: &str) -> Sheet {
        let document = self.file.hash;
        let mut sheet =
            Sheet { name: class.to_owned(), document: Some(document), ..self.sheet.clone() };
        for (field, finding) in self.by_model.get(class).into_iter().flatten() {
            if sheet.facts.contains_key(field) {
                sheet.hear_model(&self.file.name, field, finding);
            } else {
                let source = Source::Model { document, page: finding.claim.page };
                sheet.enter(field.clone(), finding.clone(), source);
            }
        }
        sheet
    }

    /// Asks a model, once, for the wanted fields that the patterns left, and for these figures
    /// whether or not they were read.
    pub async fn ask_model(
        &mut self,
        talk: &Conversation,
        class: &str,
        wanted: &BTreeSet<&str>,
        figures: &[Need],
    ) -> Result<(), Halt> {
        let Extracted { for_model, schemas, notation, .. } = &*self.extracted;
        let mut fields = schemas.get(class).cloned().unwrap_or_default();
        fields.retain(|name, field| {
            let need = figures.iter().find(|it| it.column == *name);
            if need.is_some_and(|it| it.quantity == Quantity::Change) {
                CHANGE.clone_into(&mut field.meaning);
            }
            need.is_some() || wanted.contains(name.as_str()) && !self.sheet.facts.contains_key(name)
        });
        let inquiry = Inquiry {
            fields: fields.iter().collect(),
            pages: for_model.as_deref().unwrap_or_default(),
        };
        if inquiry.fields.is_empty()
            || inquiry.pages.is_empty()
            || self.by_model.contains_key(class)
        {
            return Ok(());
        }
        let answer = talk.consult(ROLE, Locate { request: inquiry.request() }).await?;
        let answer = answer.map(|it| it.text);
        let outcomes = inquiry.check(&answer.unwrap_or_default(), notation).into_iter();
        let found = outcomes.filter_map(|(field, outcome)| Some((field, outcome.ok()?)));
        self.by_model.insert(class.to_owned(), found.collect());
        Ok(())
    }

    /// Forgets a value that a model read, once a person has given another in its place.
    pub fn retract(&mut self, fact: &Fact) {
        if fact.source.document() == Some(self.file.hash) {
            for findings in self.by_model.values_mut() {
                findings.retain(|_, read| read.value != fact.value);
            }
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
fn by_patterns(file: &Attachment, reading: &Reading, extracted: &Extracted) -> Sheet {
    let Extracted { schemas, notation, pages, attachments, .. } = extracted;
    let mut sheet = Sheet::default();
    let Some((class, schema)) = reading.class.as_ref().and_then(|it| schemas.get_key_value(it))
    else {
        let cover = if file.name.to_lowercase().ends_with(".zip") { ARCHIVE } else { EMAIL };
        return Sheet { name: if attachments.is_empty() { "" } else { cover }.to_owned(), ..sheet };
    };
    let confirmed = reading.findings.iter().filter_map(|(field, Finding { claim, .. })| {
        let finding = confirm(claim, Method::Pattern, schema.get(field)?, pages, notation).ok()?;
        Some((field.clone(), finding))
    });
    let survey = Survey { code: reading.survey.code.clone(), ..Survey::default() };
    let mut confirmed = Reading { findings: confirmed.collect(), survey, ..Reading::default() };
    confirmed.apply_code();
    for (field, finding) in confirmed.findings {
        let source = Source::Pattern { document: file.hash, page: finding.claim.page };
        sheet.enter(field, finding, source);
    }
    Sheet { name: class.to_string(), ..sheet }
}

impl Sheet {
    pub(super) fn enter(&mut self, field: Field, finding: Finding, source: Source) {
        let Finding { value, claim, doubts, .. } = finding;
        if !doubts.is_empty() {
            let doubt = Text::join(doubts.into_iter().map(Text::from), "; ");
            let cited = say!("doubt-cited", doubt = doubt, page = claim.page, quote = claim.quote);
            self.doubts.insert(field.clone(), cited);
        }
        self.facts.insert(field, Fact { value, source });
    }
}
