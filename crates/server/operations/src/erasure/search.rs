//! Finds the payloads that an erasure must take, in the database and in the store.
//!
//! It reads every journal. Erasures are rare, and an index of what people said would be one more
//! copy to erase.

use std::collections::{BTreeMap, BTreeSet};

use futures::{StreamExt, TryStreamExt, stream};
use govexe_audit::erasure::Conversation;
use govexe_core::{
    Digest, SessionId,
    record::Secret,
    stored::{Key, Payload},
    text::fold,
};
use govexe_sessions::{journal, lookup};
use govexe_store::EvidenceStore;
use govexe_tools::chat::Attachment;
use serde::Deserialize;
use serde_json::Value;
use sqlx::PgPool;

use super::{Eraser, Request};

const AT_ONCE: usize = 8;

#[derive(Default)]
pub(super) struct Found {
    pub sessions: BTreeMap<SessionId, Conversation>,
    /// The sessions found that have not ended.
    pub open: BTreeSet<SessionId>,
    /// Every file that was sent in the sessions found, with a name that it was sent under.
    pub attached: BTreeMap<Digest, String>,
    /// The secrets that hold the words, among those that these sessions sealed.
    pub secrets: BTreeSet<Digest>,
    /// Whether any of those files was enclosed in another, as an attachment is in an email.
    pub has_enclosures: bool,
}

/// A payload that has not been erased.
struct Said {
    hash: Digest,
    text: String,
}

impl Said {
    fn new(text: String) -> Self {
        Self { hash: Digest::of(text.as_bytes()), text }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_default()
    }
}

impl Eraser {
    pub(super) async fn search(&self, wanted: &Request) -> anyhow::Result<Found> {
        let mut found = Found::default();
        let incomplete = found.search_database(&self.pool, wanted).await?;
        for prefix in EvidenceStore::payload_prefixes() {
            found.search_prefix(self, &prefix, &incomplete, wanted).await?;
        }
        // The store does not say whose project a retired session was.
        for (session, conversation) in found.sessions.iter_mut().filter(|it| it.1.project.is_none())
        {
            conversation.project =
                journal::read(&self.pool, session).await?.and_then(|it| it.project);
        }
        Ok(found)
    }
}

impl Found {
    /// Searches the journals in the database. Returns the sessions that have an erased or damaged
    /// payload there.
    async fn search_database(
        &mut self,
        pool: &PgPool,
        wanted: &Request,
    ) -> anyhow::Result<BTreeSet<SessionId>> {
        let read = |id: SessionId| async move { anyhow::Ok((journal::read(pool, &id).await?, id)) };
        let sessions = stream::iter(lookup::all(pool).await?);
        let mut journals = sessions.map(read).buffer_unordered(AT_ONCE);
        let mut incomplete = BTreeSet::new();
        while let Some((recorded, session)) = journals.try_next().await? {
            let Some(recorded) = recorded else { continue };
            let entered = Vec::from_iter(recorded.steps.iter().map(|it| it.entry.payload));
            let kept = recorded.steps.into_iter().filter(|it| it.erasure().is_none());
            let said = Vec::from_iter(kept.map(|it| Said::new(it.payload)));
            if !said.iter().map(|it| it.hash).eq(entered) {
                incomplete.insert(session.clone());
            }
            if let Some(conversation) = self.look(wanted, &session, &said) {
                conversation.project = recorded.project;
                self.open.extend((!recorded.closed).then_some(session));
            }
        }
        Ok(incomplete)
    }

    /// Searches the payload files under one prefix of the store, which hold the retired journals,
    /// and any steps that a restored database has lost. A session that the database has complete is skipped.
    async fn search_prefix(
        &mut self,
        Eraser { pool, store, .. }: &Eraser,
        prefix: &str,
        incomplete: &BTreeSet<SessionId>,
        wanted: &Request,
    ) -> anyhow::Result<()> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for key in store.list(prefix).await? {
            if let Key::Payloads { session, .. } = &key {
                files.entry(session.clone()).or_default().push(key);
            }
        }
        let listed = Vec::from_iter(files.keys().map(SessionId::as_str));
        let complete = lookup::complete(pool, &listed).await?;
        for session in complete.iter().filter(|it| !incomplete.contains(*it)) {
            files.remove(session);
        }

        let read = |key: Key| async move { store.read_payloads(&key).await.map(|it| (key, it)) };
        let keys = Vec::from_iter(files.into_values().flatten());
        let mut files = stream::iter(keys).map(read).buffer_unordered(AT_ONCE);
        while let Some(file) = files.try_next().await? {
            let (Key::Payloads { session, .. }, Some(file)) = file else { continue };
            let said = |it| if let Payload::Said(text) = it { Some(Said::new(text)) } else { None };
            let said = Vec::from_iter(file.into_iter().filter_map(said));
            self.look(wanted, &session, &said);
        }
        Ok(())
    }

    /// Notes which of one session's payloads must be erased. Returns `None` if there are none.
    fn look(
        &mut self,
        wanted: &Request,
        session: &SessionId,
        said: &[Said],
    ) -> Option<&mut Conversation> {
        // Every payload from the first match onwards is taken, because the agent may repeat a
        // document or some words later in any form.
        let words = wanted.mentioning.as_deref().map(plain);
        let documents = Vec::from_iter(wanted.documents.iter().map(Digest::to_string));
        let begins = |said: &Said| {
            // Most payloads do not contain the hash at all, and need not be parsed.
            let may_have_a_file = documents.iter().any(|hash| said.text.contains(hash));
            wanted.sessions.contains(session)
                || may_have_a_file
                    && files_in(&said.json()).any(|it| wanted.documents.contains(&it))
                || words.as_ref().is_some_and(|words| mentions(&said.json(), words))
        };
        let from = said.iter().position(begins).unwrap_or(usize::MAX);
        let taken = (said.iter().enumerate())
            .filter(|(position, it)| *position >= from || wanted.payloads.contains(&it.hash));
        let taken = Vec::from_iter(taken.map(|(_, it)| it.hash));
        taken.first()?;

        for payload in said.iter().map(Said::json) {
            let sealed = payload["inputs"].as_array().into_iter().flatten();
            let sealed = sealed.flat_map(|input| Vec::<Secret>::deserialize(&input["secrets"]));
            if let Some(words) = &words {
                self.secrets.extend(holding(Vec::from_iter(sealed.flatten()).iter(), words));
            }
            let enclosed = attachments(&payload["event"]["read"]);
            self.has_enclosures |= !enclosed.is_empty();
            let sent = attachments(&payload["event"]).into_iter().chain(enclosed);
            self.attached.extend(sent.map(|it| (it.hash, it.name)));
        }
        let conversation = self.sessions.entry(session.clone()).or_default();
        conversation.payloads.extend(taken);
        Some(conversation)
    }
}

/// The files that a step received or asked to have read. A file whose hash the step only saw in the
/// project's history does not count, since the step has none of its text.
fn files_in(payload: &Value) -> impl Iterator<Item = Digest> {
    let asked = payload["inputs"].as_array().into_iter().flatten().map(|input| &input["document"]);
    let named = asked.chain([&payload["event"]["stored"]]).flat_map(Digest::deserialize);
    attachments(&payload["event"]).into_iter().map(|it| it.hash).chain(named)
}

fn attachments(holder: &Value) -> Vec<Attachment> {
    Vec::deserialize(&holder["attachments"]).unwrap_or_default()
}

/// The hashes of those secrets that contain the words.
pub(super) fn holding<'a>(secrets: impl Iterator<Item = &'a Secret>, words: &str) -> Vec<Digest> {
    let has_them =
        |it: &&Secret| it.document().is_none() && mentions(&serde_json::json!(it.holds), words);
    secrets.filter(has_them).map(Secret::hash).collect()
}

/// Whether any text in a JSON value contains `words`, which [`plain`] must have normalised.
pub(super) fn mentions(value: &Value, words: &str) -> bool {
    match value {
        // An ASCII text that is shorter than the words cannot contain them. Other text may grow
        // when it is normalised.
        Value::String(text) if text.len() < words.len() && text.is_ascii() => false,
        Value::String(text) => plain(text).contains(words),
        Value::Array(items) => items.iter().any(|it| mentions(it, words)),
        Value::Object(fields) => fields.values().any(|it| mentions(it, words)),
        _ => false,
    }
}

/// Normalises a text for searching: lower case, no accents and single spaces.
pub(super) fn plain(text: &str) -> String {
    Vec::from_iter(fold(text).split_whitespace()).join(" ")
}
