//! The files of a store that no step names yet, such as each project's last journal.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    io,
};

use govexe_core::{Digest, journal::Entry, stored::Key};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{
    journal,
    problem::Problem,
    reader::{ObjectReader, Presence, Repository},
};

/// The objects that have been checked already, in eight bytes each. The fingerprints have a random
/// key, so nobody can name a file so that it passes for one of them.
#[derive(Default)]
pub(crate) struct Checked {
    key: RandomState,
    fingerprints: Vec<u64>,
}

impl Checked {
    pub fn add(&mut self, files: &BTreeSet<Key>) {
        self.fingerprints
            .extend(files.iter().filter_map(object).map(|it| self.key.hash_one(it.as_bytes())));
    }
}

/// Checks every other file in the store.
pub(crate) fn sweep(repository: &Repository, checked: Checked) -> io::Result<Vec<Problem>> {
    let Checked { key, mut fingerprints } = checked;
    fingerprints.par_sort_unstable();
    let is_stray = |it: &Digest| fingerprints.binary_search(&key.hash_one(it.as_bytes())).is_err();
    // A folder at a time, so that the names of a whole store are never in memory.
    let in_folder = |first_byte: u8| {
        let mut keys = repository.objects.list(&format!("{first_byte:02x}"))?;
        keys.extend(repository.objects.list(&format!("{}/{first_byte:02x}", Key::JOURNALS))?);
        let (strays, reader) =
            (keys.iter().filter_map(object).filter(is_stray), repository.reader());
        Ok(Vec::from_iter(strays.filter_map(|hash| check_stray(&reader, hash).err())))
    };
    let problems: Vec<_> =
        (0..=u8::MAX).into_par_iter().map(in_folder).collect::<io::Result<_>>()?;
    Ok(problems.concat())
}

fn object(key: &Key) -> Option<Digest> {
    if let Key::Object(hash) | Key::Journal(hash) = key { Some(*hash) } else { None }
}

fn check_stray(reader: &ObjectReader, hash: Digest) -> Result<(), Problem> {
    /// A finished journal, or the attestation of a draft.
    #[derive(Deserialize)]
    struct Journaled {
        #[serde(alias = "journal")]
        entries: Vec<Entry>,
    }
    let file = reader.stray(hash)?.and_then(|file| file.json().ok());
    // An uploaded document may look like a journal, so one that does not parse or chain is no fault.
    let Some(Journaled { entries }) = file else { return Ok(()) };
    let Ok(head) = journal::head(&entries) else { return Ok(()) };
    for (entry, presence) in entries.iter().zip(reader.payloads(&entries, head)?) {
        if let Presence::Erased(order) = presence {
            reader.check_erasure(entry.payload, order, 0)?;
        }
    }
    Ok(())
}
