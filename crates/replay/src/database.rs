//! The journals in the operator's database, which include sessions that nothing anchors yet.

use std::collections::{BTreeMap, BTreeSet};

use govexe_core::{Digest, ProjectId, SessionId, journal::Journal};
use govexe_harness::{
    HarnessError,
    journal::{self, Recorded},
};
use sqlx::PgPool;

use crate::{
    BATCH, ReplayError, Replayer, Steps,
    outcome::{Stop, require},
};

impl Replayer<'_> {
    /// The sessions of one project, or all of them.
    pub async fn database(
        &mut self,
        pool: &PgPool,
        project: Option<&ProjectId>,
    ) -> Result<(), ReplayError> {
        let anchored = self.anchored_heads();
        let mut sessions = journal::sessions(pool, project).await?;
        sessions.retain(|session| self.wants(session));
        for sessions in sessions.chunks(BATCH) {
            let mut journals = Vec::new();
            for session in sessions {
                let steps = match journal::read(pool, session).await {
                    Ok(Some(recorded)) => self.check_copies(recorded, anchored.get(session)),
                    Ok(None) => continue,
                    Err(HarnessError::Diverged(divergence)) => Err(Stop::differs(divergence)),
                    Err(error) => return Err(ReplayError::Unreadable(error.to_string())),
                };
                journals.push((session.clone(), steps));
            }
            self.sessions(journals)?;
        }
        Ok(())
    }

    /// The hashes of the entries that attestations end with or pin.
    fn anchored_heads(&self) -> BTreeMap<SessionId, Vec<Digest>> {
        let mut heads = BTreeMap::<_, Vec<_>>::new();
        for (_, attestation) in self.attested() {
            let sealed = attestation.journal.last();
            let sealed = sealed.and_then(|last| Some((&last.session, Digest::of_json(last).ok()?)));
            for (session, head) in
                attestation.earlier.iter().map(|pin| (&pin.session, pin.head)).chain(sealed)
            {
                heads.entry(session.clone()).or_default().push(head);
            }
        }
        heads
    }

    /// The rows must be the journal that was anchored, and the one that was filed.
    fn check_copies(
        &self,
        recorded: Recorded,
        anchored: Option<&Vec<Digest>>,
    ) -> Result<Steps, Stop> {
        let entries: Vec<_> = recorded.steps.iter().map(|step| step.entry.clone()).collect();
        let hashes: BTreeSet<_> = entries.iter().flat_map(Digest::of_json).collect();
        for head in anchored.into_iter().flatten() {
            require!(
                hashes.contains(head),
                "its rows were rewritten: the anchored entry {head} is not there"
            );
        }
        if let Some(archive) = recorded.archive {
            let filed: Journal = self.source.json(archive)?;
            require!(
                filed.entries == entries,
                "its rows are not the journal that was filed as {archive}"
            );
        }
        Ok(recorded.steps)
    }
}
