//! What lies behind a transition's two hashes: its manifest and its attestation, and all they name.

use govexe_core::{
    Digest,
    attestation::{Attestation, Pin},
    evidence::{Manifest, Nature},
    journal::{Entry, Journal},
    record::Record,
    rules::Rulebook,
};
use serde::de::DeserializeOwned;

use crate::{
    Audience, Step, journal,
    lineage::{Problem, require},
    shelf::{Presence, Shelf},
};

const ANNEX: &str = "the annex";
const RULES: &str = "a part of the deployment's rules";

/// What examining one step found.
#[derive(Default)]
pub(crate) struct Outcome {
    pub faults: Vec<Problem>,
    /// Why the step cannot be taken for the agent's work.
    pub unattested: Option<Problem>,
    pub withheld: Vec<(&'static str, Digest)>,
    /// Each with the order that allows it.
    pub erased: Vec<(&'static str, Digest, Digest)>,
}

pub(crate) struct Examiner<'a> {
    shelf: &'a Shelf<'a>,
    /// The position of the registry that the step read.
    registry: usize,
    outcome: Outcome,
}

impl<'a> Examiner<'a> {
    /// Fills in the step's manifest, record, attestation and pinned journals.
    pub fn examine(
        shelf: &'a Shelf<'a>,
        step: &mut Step,
        rulebook: &Rulebook,
        registry: usize,
        is_approved: impl Fn(Digest) -> bool,
    ) -> Outcome {
        let mut this = Self { shelf, registry, outcome: Outcome::default() };
        let attestation =
            this.anchored::<Attestation>("the attestation", step.state.attestation.into());
        if let Some(attestation) = &attestation {
            this.outcome.unattested = vouches_for(attestation, step, rulebook, is_approved).err();
            step.pinned = this.attestation(attestation);
        }
        let manifest = this.anchored::<Manifest>("the manifest", step.state.evidence.into());
        if let Some(manifest) = &manifest {
            this.files(manifest);
            step.record = this.note(record(shelf, manifest, step));
        }
        (step.attestation, step.manifest) = (attestation, manifest);
        this.outcome
    }

    /// A quorum can anchor any hash at all, so one with nothing behind it is not a forgery.
    fn anchored<T: DeserializeOwned>(&mut self, what: &str, hash: Digest) -> Option<T> {
        let why = match self.note(self.shelf.read(what, hash))?.map(|it| it.json()) {
            Some(Ok(value)) => return Some(value),
            Some(Err(_)) => format!("{} is not {what} of any step", self.shelf.path(hash)),
            None => format!("{what} that it names, {hash}, is not there"),
        };
        self.outcome.unattested.get_or_insert(why);
        None
    }

    fn files(&mut self, manifest: &Manifest) {
        for entry in &manifest.entries {
            match entry.metadata.nature {
                Nature::Record => {}
                Nature::Annex => {
                    self.private(ANNEX, entry.hash, self.shelf.holds(ANNEX, entry.hash))
                }
                Nature::Document => self.erasable("a document", entry.hash),
                Nature::SystemAnswer => self.erasable("a system's answer", entry.hash),
            }
        }
    }

    fn attestation(&mut self, attestation: &Attestation) -> Vec<Journal> {
        self.public("the configuration", attestation.configuration);
        let rules = attestation.deployment;
        for hash in [rules.mandates, rules.sharing, rules.tables] {
            self.private(RULES, hash, self.shelf.shares(RULES, hash, Audience::Auditor));
        }
        if let Some(head) = self.note(journal::head(&attestation.journal)) {
            self.session(&attestation.journal, head, self.registry);
        }
        let mut journals = Vec::new();
        for pin in &attestation.earlier {
            if let Some(journal) = self.note(pinned(self.shelf, pin)) {
                // It may have ended, and been erased, under an earlier committee.
                self.session(&journal.entries, pin.head, 0);
                journals.push(journal);
            }
        }
        journals
    }

    /// What a replay of the session needs.
    fn session(&mut self, entries: &[Entry], head: Digest, registry: usize) {
        if let Some(first) = entries.first() {
            self.public("the agent component", first.previous);
        }
        let payloads = self.note(self.shelf.payloads(entries, head)).unwrap_or_default();
        for (entry, presence) in entries.iter().zip(payloads) {
            self.account_for("a payload", entry.payload, presence, registry);
        }
    }

    fn erasable(&mut self, what: &'static str, hash: Digest) {
        if let Some(presence) = self.note(self.shelf.presence(what, hash)) {
            self.account_for(what, hash, presence, self.registry);
        }
    }

    fn account_for(&mut self, what: &'static str, hash: Digest, it: Presence, registry: usize) {
        match it {
            Presence::There => {}
            Presence::Absent => self.outcome.withheld.push((what, hash)),
            Presence::Erased(order) => {
                if self.note(self.shelf.warranted(hash, order, registry)).is_some() {
                    self.outcome.erased.push((what, hash, order));
                }
            }
        }
    }

    fn public(&mut self, what: &str, hash: Digest) {
        if self.note(self.shelf.shares(what, hash, Audience::Public)) == Some(false) {
            self.outcome.faults.push(missing(self.shelf, what, hash));
        }
    }

    fn private(&mut self, what: &'static str, hash: Digest, is_held: Result<bool, Problem>) {
        if self.note(is_held) == Some(false) {
            self.outcome.withheld.push((what, hash));
        }
    }

    fn note<T>(&mut self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.outcome.faults.push(problem)).ok()
    }
}

fn vouches_for(
    attestation: &Attestation,
    Step { state, .. }: &Step,
    rulebook: &Rulebook,
    is_approved: impl Fn(Digest) -> bool,
) -> Result<(), Problem> {
    let Attestation { project, component, state: checked, journal, .. } = attestation;
    require!(*project == state.id, "its attestation is for {project}");
    require!(
        *checked == state.previous,
        "the agent checked state {checked}, and another was spent"
    );
    require!(attestation.evidence == state.evidence, "its attestation is for other evidence");
    require!(
        attestation.configuration == rulebook.configuration,
        "the agent did not work under configuration {}",
        rulebook.version
    );
    require!(
        journal.first().is_some_and(|first| first.previous == *component),
        "its journal is not from the component that its attestation names"
    );
    require!(is_approved(*component), "the committee had not approved component {component}");
    Ok(())
}

fn record(shelf: &Shelf, manifest: &Manifest, step: &Step) -> Result<Record, Problem> {
    let hash = manifest.find(Nature::Record).ok_or("its manifest lists no record")?;
    let record: Record = parse(shelf, "the record", hash)?;
    let (Record { project, action, from, to, kind, .. }, state) = (&record, &step.state);
    require!(
        (project, *action, *from, *to, kind)
            == (&state.id, state.action, step.from, state.stage, &state.kind),
        "its record is of another step: {project} {action} {to} {kind}"
    );
    Ok(record)
}

fn pinned(shelf: &Shelf, pin: &Pin) -> Result<Journal, Problem> {
    let what = format!("journal {}", pin.session);
    let journal: Journal = parse(shelf, &what, pin.journal)?;
    require!(
        journal::head(&journal.entries)? == pin.head && journal.entries[0].session == pin.session,
        "{what} does not end with the entry that was pinned"
    );
    Ok(journal)
}

fn parse<T: DeserializeOwned>(shelf: &Shelf, what: &str, hash: Digest) -> Result<T, Problem> {
    let file = shelf.read(what, hash)?.ok_or_else(|| missing(shelf, what, hash))?;
    file.json().map_err(|error| format!("{what}, {}, is unreadable: {error}", shelf.path(hash)))
}

fn missing(shelf: &Shelf, what: &str, hash: Digest) -> Problem {
    format!("{what} is missing: {}", shelf.path(hash))
}
