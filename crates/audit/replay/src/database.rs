//! Replays the journals in the operator's database, which include sessions that nothing anchors yet.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use futures::{StreamExt, TryStreamExt, stream};
use govexe_audit::Report;
use govexe_core::{
    Digest, ProjectId, SessionId,
    journal::{Entry, Journal},
};
use govexe_runtime::{Divergence, JournalRow};
use rayon::prelude::*;

use crate::{
    Replay, ReplayError, Replayer,
    anchored::{Anchor, Anchors},
    outcome::{Stop, require},
    sending,
    source::Source,
};

/// How many sessions are in memory at once.
const BATCH: usize = 64;
const READS_AT_ONCE: usize = 4;

/// What the database lists. None of it is believed unchecked.
pub type Listing = BTreeMap<SessionId, Listed>;

pub struct Listed {
    pub project: Option<ProjectId>,
    /// The hash of its file in the evidence store, once it has finished.
    pub file: Option<Digest>,
    /// Whether that file is the only copy.
    pub is_retired: bool,
}

/// A session's rows, or the first of them that is damaged.
pub type Rows = Result<Vec<JournalRow>, Divergence>;

/// A finished journal from the evidence store that has been run already.
#[derive(PartialEq, Eq)]
pub(crate) struct Run {
    pub file: Digest,
    /// The hash of its last entry.
    pub head: Digest,
}

impl Replayer<'_> {
    /// Compares some listed sessions with what is anchored, and runs those that have not been run.
    pub(crate) async fn run_listed(
        &self,
        sessions: BTreeSet<&SessionId>,
        anchors: &Anchors,
        governance: &Report,
        read: &impl AsyncFn(&SessionId) -> io::Result<Rows>,
        replay: &mut Replay,
    ) -> Result<(), ReplayError> {
        let (unknown, source) = (Anchor::default(), Source::new(self.objects, governance));
        let anchor = |session: &SessionId| anchors.0.get(session).unwrap_or(&unknown);
        let mut unread = Vec::new();
        for session in sessions.into_iter().filter(|session| self.wants(session)) {
            let (listed, Anchor { run, heads, .. }) = (&self.listing[session], anchor(session));
            match run {
                // It has no rows, and its file has just been run.
                Some(run) if listed.is_retired && listed.file == Some(run.file) => {
                    replay.unanchored.extend((!heads.contains(&run.head)).then(|| session.clone()));
                }
                _ => unread.push(session),
            }
        }

        for sessions in unread.chunks(BATCH) {
            let reads = stream::iter(sessions).map(|session| read(session));
            let journals: Vec<_> = reads.buffered(READS_AT_ONCE).try_collect().await?;
            let run = |(session, rows): (_, Rows)| {
                let last = rows.as_ref().ok().and_then(|steps| steps.last());
                let head = last.and_then(|step| step.entry.hash().ok());
                let steps = rows.map_err(Stop::differs);
                let run = |steps: Vec<_>| {
                    self.run_rows(session, &steps, anchor(session), anchors, source)
                };
                (session, head, steps.and_then(run))
            };
            let outcomes: Vec<_> = sessions.par_iter().copied().zip(journals).map(run).collect();
            for (session, head, outcome) in outcomes {
                if head.is_some_and(|head| !anchor(session).heads.contains(&head)) {
                    replay.unanchored.insert(session.clone());
                }
                if !(anchor(session).is_reported_erased && matches!(outcome, Err(Stop::Erased(_))))
                {
                    replay.note_session(session, outcome)?;
                }
            }
        }
        Ok(())
    }

    /// The rows must be the journal that was anchored, and the one that was filed.
    fn run_rows(
        &self,
        session: &SessionId,
        steps: &[JournalRow],
        anchor: &Anchor,
        anchors: &Anchors,
        source: Source,
    ) -> Result<(), Stop> {
        let file = self.listing.get(session).and_then(|it| it.file);
        if file
            .zip(head_of(steps))
            .is_some_and(|(file, head)| anchor.run == Some(Run { file, head }))
        {
            return Ok(());
        }
        let entries = || steps.iter().map(|step| &step.entry);
        let hashes: BTreeSet<_> = entries().flat_map(Entry::hash).collect();
        for head in &anchor.heads {
            require!(
                hashes.contains(head),
                "its rows were rewritten: the anchored entry {head} is not there"
            );
        }
        if let Some(file) = file {
            require!(
                entries().eq(&source.json::<Journal>(file)?.entries),
                "its rows are not the journal that was filed as {file}"
            );
        }
        if let Some((entry, tombstone)) =
            steps.iter().find_map(|it| Some((&it.entry, it.erasure()?)))
        {
            return Err(source.erased(entry, tombstone));
        }
        self.runner.run(steps, source)?;
        sending::check(steps, |session| anchors.0.get(session)?.landed.as_ref())
    }
}

/// The hash of the last entry, provided that it covers every row: the rows begin at position 0, and
/// each holds the hashes of its payload and of the entry before it.
fn head_of(steps: &[JournalRow]) -> Option<Digest> {
    let first = steps.first().filter(|first| first.entry.position == 0)?;
    steps.iter().try_fold(first.entry.previous, |head, JournalRow { entry, payload }| {
        let is_linked = (entry.previous, entry.payload) == (head, Digest::of(payload.as_bytes()));
        entry.hash().ok().filter(|_| is_linked)
    })
}
