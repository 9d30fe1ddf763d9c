//! What lies behind a transition's two hashes: its manifest and its attestation, and all they name.

use std::collections::BTreeMap;

use govexe_core::{
    Digest, ProjectState, Stage, TxHash,
    attestation::{Attestation, Pin},
    evidence::{Manifest, Nature},
    format::{self, FormatError},
    journal::{Entry, Journal},
    record::{Record, Secret},
    rules::Rulebook,
};
use serde::de::DeserializeOwned;

use crate::{
    Audience, Erased, Finding, Hashed, Report, Step, Withheld, journal,
    problem::{Problem, require},
    reader::{ObjectReader, Presence},
};

const DOCUMENT: &str = "a document";
const AGENT: &str = "the agent component";
const ANNEX: &str = "the annex";
const PINNED: &str = "a finished journal";
const RULES: &str = "a part of the deployment's rules";

/// What examining one step found.
#[derive(Default)]
pub(crate) struct Outcome {
    pub faults: Vec<Problem>,
    /// Why the step cannot be taken for the agent's work.
    pub unattested: Option<Problem>,
    /// Its parts that are in a version which this release does not know.
    pub newer: Vec<Problem>,
    pub withheld: Vec<(&'static str, Digest)>,
    /// What each erased object was, its hash, and the order that allowed the erasure.
    pub erased: Vec<(&'static str, Digest, Digest)>,
}

pub(crate) struct Examiner<'a> {
    reader: &'a ObjectReader<'a>,
    /// The position of the registry that the step read.
    registry: usize,
    outcome: Outcome,
}

impl Report {
    pub(crate) fn note(&mut self, place: &str, tx: TxHash, outcome: Outcome) {
        let finding = |problem| Finding::new(place, tx, problem);
        let withheld = |(what, hash)| Withheld { place: place.into(), what, hash };
        let erased = |(what, hash, order)| Erased { place: place.into(), what, hash, order };
        self.erased.extend(outcome.erased.into_iter().map(erased));
        self.faults.extend(outcome.faults.into_iter().map(finding));
        self.unattested.extend(outcome.unattested.map(finding));
        self.newer.extend(outcome.newer.into_iter().map(finding));
        self.withheld.extend(outcome.withheld.into_iter().map(withheld));
    }
}

impl<'a> Examiner<'a> {
    /// Fills in the step's manifest, record, attestation and pinned journals.
    pub fn examine(
        reader: &'a ObjectReader<'a>,
        step: &mut Step,
        rulebook: &Rulebook,
        registry: usize,
        is_approved: impl Fn(Digest) -> bool,
    ) -> Outcome {
        let mut this = Self { reader, registry, outcome: Outcome::default() };
        let attestation =
            this.anchored::<Attestation>("the attestation", step.state.attestation.into());
        if let Some(attestation) = &attestation {
            this.outcome.unattested =
                vouches_for(attestation, &step.state, rulebook, is_approved).err();
            step.pinned = this.attestation(attestation);
        }
        let manifest = this.anchored::<Manifest>("the manifest", step.state.evidence.into());
        if let Some(manifest) = &manifest {
            step.salted = this.files(manifest);
            step.record = this.record(manifest, step);
        }
        (step.attestation, step.manifest) = (attestation, manifest);
        this.outcome
    }

    /// Reads an object whose hash is on chain. A quorum can put any hash there, so a missing object
    /// makes the step unattested rather than wrong.
    fn anchored<T: DeserializeOwned>(&mut self, what: &str, hash: Digest) -> Option<T> {
        let why = match self.note(self.reader.read(what, hash))?.map(|it| it.json()) {
            Some(Ok(value)) => return Some(value),
            Some(Err(FormatError::Newer(format))) => return self.newer(what, format),
            Some(Err(_)) => format!("{} is not {what} of any step", self.reader.path(hash)),
            None => format!("{what} that it names, {hash}, is not there"),
        };
        self.outcome.unattested.get_or_insert(why);
        None
    }

    /// Checks each file of a manifest. Gives the real hash of each document that it lists by a salted one.
    fn files(&mut self, manifest: &Manifest) -> BTreeMap<Digest, Digest> {
        let mut behind = BTreeMap::new();
        for entry in &manifest.entries {
            match entry.metadata.nature {
                Nature::Record => {}
                Nature::Annex => drop(self.unerasable(ANNEX, entry.hash)),
                Nature::Secret => self.versioned("a personal fact", entry.hash),
                Nature::SystemAnswer => self.versioned("a system's answer", entry.hash),
                Nature::Document => self.erasable(DOCUMENT, entry.hash),
                Nature::SaltedDocument => {
                    let Some(salted) = self.unerasable(DOCUMENT, entry.hash) else { continue };
                    let malformed =
                        || format!("{} names no document", self.reader.path(entry.hash));
                    let hash = Secret::document_in(salted.bytes()).ok_or_else(malformed);
                    let Some(hash) = self.note(hash) else { continue };
                    self.erasable(DOCUMENT, hash);
                    behind.insert(entry.hash, hash);
                }
            }
        }
        behind
    }

    /// Reads a private object that no order can erase, if it is there and in a known version.
    fn unerasable(&mut self, what: &'static str, hash: Digest) -> Option<Hashed> {
        let (presence, file) = self.note(self.reader.private(what, hash))?;
        self.private(what, hash, self.reader.unerased(what, hash, Ok(presence)));
        self.known(what, file?)
    }

    /// Checks a private object that is in one of our formats, and that an order can erase.
    fn versioned(&mut self, what: &'static str, hash: Digest) {
        if let Some((presence, file)) = self.note(self.reader.private(what, hash)) {
            self.account_for(what, hash, presence, self.registry);
            file.and_then(|file| self.known(what, file));
        }
    }

    fn known(&mut self, what: &str, file: Hashed) -> Option<Hashed> {
        format::unknown_in(file.bytes()).map_or(Some(file), |format| self.newer(what, format))
    }

    fn newer<T>(&mut self, what: &str, format: String) -> Option<T> {
        self.outcome
            .newer
            .push(format!("{what} cannot be checked: {}", FormatError::Newer(format)));
        None
    }

    fn record(&mut self, manifest: &Manifest, step: &Step) -> Option<Record> {
        let hash =
            manifest.find(Nature::Record).ok_or_else(|| "its manifest lists no record".into());
        let hash = self.note(hash)?;
        let record = self.parse("the record", hash)?;
        self.note(describes(&record, &step.state, step.from)).map(|()| record)
    }

    fn pinned(&mut self, pin: &Pin) -> Option<Journal> {
        let what = format!("journal {}", pin.session);
        let journal: Journal = self.parse(&what, pin.journal)?;
        let head = self.note(journal::head(&journal.entries))?;
        let is_it = head == pin.head && journal.entries[0].session == pin.session;
        let other = || format!("{what} does not end with the entry that was pinned");
        self.note(is_it.then_some(journal).ok_or_else(other))
    }

    fn parse<T: DeserializeOwned>(&mut self, what: &str, hash: Digest) -> Option<T> {
        let file = self.note(self.reader.read(what, hash))?;
        let problem = match file.map(|file| file.json()) {
            Some(Ok(value)) => return Some(value),
            Some(Err(FormatError::Newer(format))) => return self.newer(what, format),
            Some(Err(error)) => {
                format!("{what}, {}, is unreadable: {error}", self.reader.path(hash))
            }
            None => missing(self.reader, what, hash),
        };
        self.note(Err(problem))
    }

    fn attestation(&mut self, attestation: &Attestation) -> Vec<Journal> {
        self.public("the configuration", attestation.configuration);
        let rules = attestation.deployment;
        for hash in
            [rules.mandates, rules.sharing, rules.tables].into_iter().chain(attestation.history)
        {
            self.private(RULES, hash, self.reader.has_shared(RULES, hash, Audience::Auditor));
            self.reader.newer(hash).and_then(|format| self.newer::<()>(RULES, format));
        }
        let head = self.note(journal::head(&attestation.journal));
        let has_payloads =
            head.is_some_and(|it| self.session(&attestation.journal, it, self.registry));
        let is_absent =
            |pin: &Pin| self.reader.presence(PINNED, pin.journal) == Ok(Presence::Absent);
        // The pinned journals serve a replay too, and are most of a step's bytes.
        if !has_payloads && attestation.earlier.iter().all(is_absent) {
            self.outcome
                .withheld
                .extend(attestation.earlier.iter().map(|pin| (PINNED, pin.journal)));
            return Vec::new();
        }
        let mut journals = Vec::new();
        for pin in &attestation.earlier {
            if let Some(journal) = self.pinned(pin) {
                // The session may be older than this step, so any committee's order may have erased it.
                self.session(&journal.entries, pin.head, 0);
                journals.push(journal);
            }
        }
        journals
    }

    /// Checks the component and the payloads, which a replay of the session needs. Returns false if
    /// the payloads are withheld, in which case the component may be too.
    fn session(&mut self, entries: &[Entry], head: Digest, registry: usize) -> bool {
        let payloads = self.note(self.reader.payloads(entries, head)).unwrap_or_default();
        let has_payloads = payloads.iter().any(|it| *it != Presence::Absent);
        match entries.first().map(|first| first.previous) {
            Some(component) if has_payloads => self.public(AGENT, component),
            Some(component) => self.private(
                AGENT,
                component,
                self.reader.has_shared(AGENT, component, Audience::Auditor),
            ),
            None => {}
        }
        for (entry, presence) in entries.iter().zip(payloads) {
            self.account_for("a payload", entry.payload, presence, registry);
        }
        has_payloads
    }

    fn erasable(&mut self, what: &'static str, hash: Digest) {
        if let Some(presence) = self.note(self.reader.presence(what, hash)) {
            self.account_for(what, hash, presence, self.registry);
        }
    }

    fn account_for(&mut self, what: &'static str, hash: Digest, it: Presence, registry: usize) {
        match it {
            Presence::There => {}
            Presence::Absent => self.outcome.withheld.push((what, hash)),
            Presence::Erased(order) => {
                if self.note(self.reader.check_erasure(hash, order, registry)).is_some() {
                    self.outcome.erased.push((what, hash, order));
                }
            }
        }
    }

    fn public(&mut self, what: &str, hash: Digest) {
        if self.note(self.reader.has_shared(what, hash, Audience::Public)) == Some(false) {
            self.outcome.faults.push(missing(self.reader, what, hash));
        }
        self.reader.newer(hash).and_then(|format| self.newer::<()>(what, format));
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

/// Checks that an approved agent made this attestation, and made it for this very transition.
pub fn vouches_for(
    attestation: &Attestation,
    state: &ProjectState,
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

/// Checks that a record is that of the transition which took a project from `stage` to `state`.
pub fn describes(
    record: &Record,
    state: &ProjectState,
    stage: Option<Stage>,
) -> Result<(), Problem> {
    let Record { project, action, from, to, kind, .. } = record;
    require!(
        (project, *action, *from, *to, kind)
            == (&state.id, state.action, stage, state.stage, &state.kind),
        "its record is of another step: {project} {action} {to} {kind}"
    );
    Ok(())
}

fn missing(reader: &ObjectReader, what: &str, hash: Digest) -> Problem {
    format!("{what} is missing: {}", reader.path(hash))
}
