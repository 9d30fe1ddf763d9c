//! An agent session's journal. Its entries are public; what was said in it is for overseers.

use govexe_core::{
    Digest, ProjectId, SessionId, attestation::Attestation, journal::Entry, say,
    stored::Payload as Stored,
};
use govexe_operations::accesses::AuditedAction;
use govexe_runtime::{JournalRow, Payload};
use govexe_sessions::journal;
use govexe_web::{
    PAGE, PageError,
    calls::viewer::{Gone, OpenSession, Said, Trace},
};
use serde_json::{Value, value::RawValue};

use super::{Caller, PageApi, Serve, asker::Asker, sealed::unless_gone};

/// The most bytes of one event or input that the page shows. The auditor's pack has the rest.
const MOST_SHOWN_BYTES: usize = 20_000;

pub(super) struct Journal {
    pub project: Option<ProjectId>,
    pub principal: Option<String>,
    pub steps: Vec<(Entry, Stored)>,
}

impl Serve for OpenSession {
    async fn serve(self, caller: Caller<'_>) -> anyhow::Result<Trace> {
        let asker = caller.asker().await?;
        let (Journal { principal, steps, .. }, oversees) =
            asker.journal(&self.session, self.sealed).await?;
        let total = steps.len();
        let page =
            steps.into_iter().skip(self.skip).take(self.take.min(PAGE)).map(|(entry, stored)| {
                let said = match stored {
                    Stored::Erased(tombstone) => {
                        Said::Gone(Gone::Erased { order: tombstone.erased_by, terms: None })
                    }
                    _ if !oversees => Said::NotForYourRole,
                    Stored::Said(text) => shown(&entry, &text).unwrap_or(Said::Gone(Gone::Damaged)),
                    Stored::Withheld => Said::Gone(Gone::Damaged),
                };
                (entry, said)
            });
        let name = |id: String| asker.local.official(&id).map_or(id, |it| it.name.clone());
        Ok(Trace { official: principal.map(name), steps: page.collect(), total })
    }
}

impl Asker<'_> {
    /// A session's journal, and whether this official may see what was said in it. The access is logged.
    pub(super) async fn journal(
        &self,
        session: &SessionId,
        sealed: Option<Digest>,
    ) -> anyhow::Result<(Journal, bool)> {
        let api = self.api;
        let journal = match (api.live_journal(session).await?, sealed) {
            (None, Some(hash)) => api.anchored_journal(session, hash).await?,
            (journal, _) => journal,
        };
        let journal = journal.ok_or_else(PageError::no_such_page)?;
        let (project, oversees) = (&journal.project, self.sees(api.index.book()?.version, None)?);
        if project.is_none() && !oversees && journal.principal.as_ref() != Some(&self.official.id) {
            let why = say!("pages-conversation-not-yours");
            return Err(self.deny(AuditedAction::Session, session, why).await);
        }
        let subject = project.iter().map(|it| format!("{it} ")).collect::<String>();
        self.log(AuditedAction::Session, subject + session.as_str()).await?;
        Ok((journal, oversees))
    }
}

impl PageApi {
    async fn live_journal(&self, session: &SessionId) -> anyhow::Result<Option<Journal>> {
        let split = |step: JournalRow| match step.erasure() {
            Some(tombstone) => (step.entry, Stored::Erased(tombstone)),
            None => (step.entry, Stored::Said(step.payload)),
        };
        let recorded = journal::read_anywhere(&self.pool, &self.store, session).await?;
        Ok(recorded.filter(|it| !it.steps.is_empty()).map(|it| Journal {
            project: it.project,
            principal: Some(it.principal),
            steps: it.steps.into_iter().map(split).collect(),
        }))
    }

    /// Reads a session's journal from its attestation in the store, which ends at the seal. Only an
    /// attestation whose hash is on chain is trusted.
    async fn anchored_journal(
        &self,
        session: &SessionId,
        hash: Digest,
    ) -> anyhow::Result<Option<Journal>> {
        let attestation = self.store.parsed::<Attestation>(hash).await;
        let attestation = match attestation {
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(govexe_core::format::FormatError::Unreadable(_))
                ) =>
            {
                return Ok(None);
            }
            other => unless_gone(other)?,
        };
        let Ok(Attestation { project, journal, .. }) = attestation else { return Ok(None) };
        let steps = self.records.of(&project).await?.steps;
        let is_anchored =
            steps.iter().any(|it| it.record.is_some() && it.state.attestation == hash.into());
        if !is_anchored || journal.first().is_none_or(|entry| entry.session != *session) {
            return Ok(None);
        }
        let payloads = self.store.payloads(&journal).await?;
        let steps = journal.into_iter().zip(payloads).collect();
        Ok(Some(Journal { project: Some(project), principal: None, steps }))
    }
}

/// Returns `None` if its hash is not the one in its entry.
pub(super) fn payload<'a>(entry: &Entry, text: &'a str) -> Option<Payload<'a>> {
    serde_json::from_str(text).ok().filter(|_| Digest::of(text.as_bytes()) == entry.payload)
}

fn shown(entry: &Entry, text: &str) -> Option<Said> {
    payload(entry, text).map(|payload| Said::Shown {
        event: indented(payload.event),
        inputs: payload.inputs.into_iter().map(indented).collect(),
    })
}

pub(super) fn indented(json: &RawValue) -> String {
    let value = serde_json::from_str::<Value>(json.get());
    let mut text = value.map_or_else(|_| json.get().to_owned(), |it| format!("{it:#}"));
    if text.len() > MOST_SHOWN_BYTES {
        text.truncate(text.floor_char_boundary(MOST_SHOWN_BYTES));
        text.push_str("\n…");
    }
    text
}
