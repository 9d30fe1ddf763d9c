//! The files of payloads. Each payload is kept once, and so is what all sessions are told alike.
//!
//! A finished journal's file holds only what follows the file that was written at its seal. No file
//! is compressed with another's payloads, so an erasure in one never harms another.

use std::{collections::BTreeSet, io};

use bytes::Bytes;
use govexe_core::{
    Digest, SessionId,
    journal::Entry,
    stored::{Key, Payload, Tombstone},
};
use serde::{Deserialize, Serialize};

use super::{EvidenceError, EvidenceStore, Result, compression, reading::Reader};

/// What a journal's payloads repeat of other files.
#[derive(Default)]
pub struct Repeats<'a> {
    /// Texts that are in the payloads of many sessions. No erasure reaches them.
    pub constants: BTreeSet<&'a str>,
    /// How many of its first entries were filed before, as a journal of their own.
    pub filed: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after: Option<Beginning>,
    payloads: Vec<Payload>,
}

/// The session's file that holds the first payloads. It has no beginning of its own.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Beginning {
    head: Digest,
    count: u16,
}

impl Beginning {
    fn of(entries: &[Entry], count: usize) -> Option<Self> {
        let head = entries.get(..count)?.last()?.hash().ok().filter(|_| count < entries.len())?;
        Some(Self { head, count: count.try_into().ok()? })
    }
}

impl File {
    fn skipped(&self) -> usize {
        self.after.map_or(0, |it| it.count.into())
    }
}

impl EvidenceStore {
    /// Files the payloads of a journal.
    pub async fn put_payloads(
        &self,
        entries: &[Entry],
        payloads: &[&str],
        repeats: Repeats<'_>,
    ) -> Result<()> {
        let Some(key) = Key::of_payloads(entries) else { return Ok(()) };
        let mut file = File { after: Beginning::of(entries, repeats.filed), payloads: Vec::new() };
        match self.checked_file(&entries[..file.skipped()]).await {
            Ok(Some(File { after: None, .. })) => {}
            Err(outage) if outage.is_outage() => return Err(outage),
            _ => file.after = None,
        }
        let own = payloads.iter().skip(file.skipped());
        file.payloads = own.map(|said| Payload::Said((*said).to_owned())).collect();

        let dictionary = self.put_dictionary(&repeats.constants).await?;
        let (path, bytes) = (key.to_string(), self.encode(&key, &file)?);
        let bytes = compression::apply(&key, bytes, &dictionary).map_err(self.at(&path))?;
        self.0.create(&path, bytes).await.map(drop).map_err(self.at(&path))
    }

    /// It holds the texts as JSON strings, which is how the files have them.
    async fn put_dictionary(&self, constants: &BTreeSet<&str>) -> Result<Bytes> {
        if constants.is_empty() {
            return Ok(Bytes::new());
        }
        let bytes = serde_json::to_vec(constants).map_err(io::Error::from);
        let bytes = Bytes::from(bytes.map_err(self.at(Key::DICTIONARIES))?);
        let hash = Digest::of(&bytes);
        if self.reader().dictionary(hash).await?.is_none() {
            self.replace(&Key::Dictionary(hash), bytes.clone()).await?;
        }
        Ok(bytes)
    }

    /// Reads the payload of each entry of a sealed or finished journal, and checks it against the
    /// entry's hash.
    pub async fn payloads(&self, entries: &[Entry]) -> Result<Vec<Payload>> {
        let Some(file) = self.checked_file(entries).await? else {
            return Ok(vec![Payload::Withheld; entries.len()]);
        };
        let beginning = self.checked_file(&entries[..file.skipped()]).await?;
        Ok(joined(beginning, file))
    }

    /// Checks a journal's own file of payloads, and not the one that holds its beginning.
    pub async fn check_payloads(&self, entries: &[Entry]) -> Result<()> {
        self.checked_file(entries).await.map(drop)
    }

    /// All the payloads of the journal that a key names, unchecked.
    pub async fn read_payloads(&self, key: &Key) -> Result<Option<Vec<Payload>>> {
        self.reader().payloads(key).await
    }

    /// Puts a tombstone in the place of these payloads, in each of their session's files.
    pub async fn erase_payloads(
        &self,
        session: &SessionId,
        hashes: &BTreeSet<Digest>,
        tombstone: Tombstone,
    ) -> Result<()> {
        let mut files = self.list(&Key::prefix_of(session)).await?;
        files.retain(|key| matches!(key, Key::Payloads { session: it, .. } if it == session));
        for key in files {
            let Some(before) = self.reader().file(&key).await? else { continue };
            let mut after = before.clone();
            for payload in &mut after.payloads {
                if let Payload::Said(said) = payload
                    && hashes.contains(&Digest::of(said.as_bytes()))
                {
                    *payload = Payload::Erased(tombstone);
                }
            }
            if after != before {
                self.replace(&key, self.encode(&key, &after)?).await?;
            }
        }
        Ok(())
    }

    async fn checked_file(&self, entries: &[Entry]) -> Result<Option<File>> {
        let Some(key) = Key::of_payloads(entries) else { return Ok(None) };
        let Some(file) = self.reader().file(&key).await? else { return Ok(None) };
        let is_altered = |(payload, entry): (&Payload, &Entry)| matches!(payload, Payload::Said(said) if Digest::of(said.as_bytes()) != entry.payload);
        if file.after != Beginning::of(entries, file.skipped())
            || file.skipped() + file.payloads.len() != entries.len()
            || file.payloads.iter().zip(&entries[file.skipped()..]).any(is_altered)
        {
            return Err(EvidenceError::Altered { place: self.place(&key) });
        }
        Ok(Some(file))
    }

    fn encode(&self, key: &Key, file: &File) -> Result<Bytes> {
        let bytes = serde_json::to_vec(file).map_err(io::Error::from);
        bytes.map(Bytes::from).map_err(self.at(&key.to_string()))
    }
}

impl Reader<'_> {
    pub async fn payloads(self, key: &Key) -> Result<Option<Vec<Payload>>> {
        let Some(file) = self.file(key).await? else { return Ok(None) };
        let beginning = match (key, file.after) {
            (Key::Payloads { session, .. }, Some(Beginning { head, .. })) => {
                self.file(&Key::Payloads { session: session.clone(), head }).await?
            }
            _ => None,
        };
        Ok(Some(joined(beginning, file)))
    }

    async fn file(self, key: &Key) -> Result<Option<File>> {
        match self.read(key).await?.map(|(_, bytes)| serde_json::from_slice(&bytes)).transpose() {
            Ok(file) => Ok(file),
            Err(_) => Err(EvidenceError::Altered { place: self.place(key).await }),
        }
    }
}

/// The payloads of a beginning that is missing count as withheld.
fn joined(beginning: Option<File>, file: File) -> Vec<Payload> {
    let mut payloads = beginning.map_or_else(Vec::new, |it| it.payloads);
    payloads.resize(file.skipped(), Payload::Withheld);
    payloads.extend(file.payloads);
    payloads
}
