//! The files behind one step, open to tampering until they are sealed.

use std::{collections::BTreeMap, io};

use govexe_audit::{Hashed, Objects};
use govexe_core::{
    Digest, ProjectId, Salt, SessionId, Transition, TxHash,
    attestation::{Attestation, DeploymentRules, Pin},
    canonical_json,
    evidence::{self, Manifest, Metadata, Nature},
    journal::{Entry, EventKind, Journal},
    record::{Hidden, Record, Secret, Value},
    rules::Edge,
    stored::{Key, Payload, Payloads},
};

pub const COMPONENT: &[u8] = b"the agent";
pub const CONFIGURATION: &[u8] = b"the configuration";
const RULES: &[u8] = b"private mandates";
const SALT: Salt = Salt::new([0; 16]);

#[derive(Clone, Default)]
pub struct Store(pub BTreeMap<Key, Vec<u8>>);

impl Store {
    fn put(&mut self, bytes: impl Into<Vec<u8>>) -> Digest {
        let bytes = bytes.into();
        let hash = Digest::of(&bytes);
        self.0.insert(Key::Object(hash), bytes);
        hash
    }

    fn put_payloads(&mut self, entries: &[Entry]) {
        let said = |entry: &Entry| {
            let mut known = ["propose", "seal", "named by no step yet"].map(payload).into_iter();
            Payload::Said(known.find(|it| Digest::of(it.as_bytes()) == entry.payload).unwrap())
        };
        let file = canonical_json(&Payloads { payloads: entries.iter().map(said).collect() });
        self.0.insert(Key::of_payloads(entries).unwrap(), file.unwrap());
    }

    /// Files a finished journal.
    pub fn pin(&mut self, entries: Vec<Entry>) -> Pin {
        self.put_payloads(&entries);
        let (session, head) =
            (entries[0].session.clone(), Digest::of_json(&entries.last()).unwrap());
        Pin { session, head, journal: self.put(canonical_json(&Journal::new(entries)).unwrap()) }
    }
}

impl Objects for Store {
    fn read(&self, key: &Key) -> io::Result<Option<Hashed>> {
        Ok(self.0.get(key).cloned().map(Hashed::new))
    }

    fn payloads(&self, key: &Key, _: usize) -> io::Result<Option<Vec<Hashed>>> {
        let read = |file| serde_json::from_slice(file).map_or(vec![], |it: Payloads| it.payloads);
        Ok(self.0.get(key).map(|file| read(file).into_iter().map(Hashed::from).collect()))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Key>> {
        Ok(self.0.keys().filter(|key| key.to_string().starts_with(folder)).cloned().collect())
    }
}

/// The document of the step that spends a state.
pub fn document(spends: TxHash) -> Vec<u8> {
    format!("private document {spends}").into()
}

/// Its other document, which names a person.
pub fn contract(spends: TxHash) -> Vec<u8> {
    format!("private contract {spends}").into()
}

/// That person's name.
pub fn supplier(spends: TxHash) -> Secret {
    hidden(Hidden::Value(Value::Text(format!("private person {spends}"))))
}

pub fn hidden(holds: Hidden) -> Secret {
    Secret::new(SALT, holds)
}

fn payload(said: &str) -> String {
    format!("private payload {said}")
}

/// The session that worked on a state, with an entry for each thing said.
pub fn journal(spends: TxHash, component: &[u8], said: &[&str]) -> Vec<Entry> {
    let mut previous = Digest::of(component);
    let entry = |(position, said): (u32, &&str)| {
        let entry = Entry {
            session: SessionId::new(spends.as_bytes()[..16].try_into().unwrap()),
            position,
            previous,
            at: "2026-12-31T15:00:00Z".parse().unwrap(),
            event: EventKind::Message,
            answers: None,
            disclosed: None,
            calls: vec![],
            end: None,
            payload: Digest::of(payload(said).as_bytes()),
        };
        previous = Digest::of_json(&entry).unwrap();
        entry
    };
    (0..).zip(said).map(entry).collect()
}

pub struct Paperwork {
    pub record: Record,
    pub attestation: Attestation,
    /// The format that the record says it is in, if not its own.
    pub relabelled: Option<&'static str>,
    edge: Edge,
    spends: TxHash,
    project: ProjectId,
}

impl Paperwork {
    pub fn new(project: &ProjectId, edge: &Edge, spends: TxHash) -> Self {
        let rules = Digest::of(RULES);
        Self {
            record: Record {
                format: Default::default(),
                project: project.clone(),
                action: edge.action,
                from: edge.from,
                to: edge.to,
                kind: edge.kind.clone(),
                effect: "none".parse().unwrap(),
                items: vec![],
                checks: vec![],
                cites: None,
                posting: Some(Default::default()),
                parties: vec![],
                accounts: vec![],
                flags: vec![],
                settled: vec![],
                borne: vec![],
                correction: None,
                asked: None,
                reason: None,
            },
            attestation: Attestation {
                format: Default::default(),
                project: project.clone(),
                component: Digest::of(COMPONENT),
                configuration: Digest::of(CONFIGURATION),
                deployment: DeploymentRules { mandates: rules, sharing: rules, tables: rules },
                history: None,
                state: spends,
                evidence: rules.into(),
                journal: journal(spends, COMPONENT, &["propose", "seal"]),
                earlier: vec![],
            },
            relabelled: None,
            edge: edge.clone(),
            spends,
            project: project.clone(),
        }
    }

    pub fn seal(self, store: &mut Store) -> Transition {
        let Self { record, mut attestation, relabelled, edge, spends, project } = self;
        for shared in [COMPONENT, CONFIGURATION, RULES] {
            store.put(shared);
        }
        store.put_payloads(&attestation.journal);
        let mut written = serde_json::to_value(&record).unwrap();
        relabelled.into_iter().for_each(|format| written["format"] = format.into());
        let contract = Hidden::Document(store.put(contract(spends)));
        let files = [
            ("record", Nature::Record, canonical_json(&written).unwrap()),
            ("annex", Nature::Annex, format!("private annex {spends}").into()),
            ("resolution", Nature::Document, document(spends)),
            ("supplier", Nature::Secret, canonical_json(&supplier(spends)).unwrap()),
            ("contract", Nature::SaltedDocument, canonical_json(&hidden(contract)).unwrap()),
        ];
        let entries = files.map(|(label, nature, bytes)| evidence::Entry {
            label: label.into(),
            hash: store.put(bytes),
            metadata: Metadata { nature },
        });
        let manifest = Manifest { format: Default::default(), salt: SALT, entries: entries.into() };
        attestation.evidence = store.put(canonical_json(&manifest).unwrap()).into();
        Transition {
            project,
            action: edge.action,
            from: edge.from,
            to: edge.to,
            kind: edge.kind,
            spends,
            evidence: attestation.evidence,
            attestation: store.put(canonical_json(&attestation).unwrap()).into(),
            continues: record.cites,
        }
    }
}
