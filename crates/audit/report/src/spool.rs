//! Keeps what is known of each project in a temporary file, until it is written out in order.

use std::{
    collections::BTreeMap,
    io::{self, Read, Seek, SeekFrom, Write},
    sync::{Mutex, PoisonError},
};

use tempfile::SpooledTempFile;

/// Up to this many bytes stay in memory, and need no file.
const IN_MEMORY: usize = 1 << 20;

pub(crate) struct Spool {
    /// It has no name, so it leaves nothing behind.
    file: Mutex<SpooledTempFile>,
    /// The length of each part, by its project's serial and its place in the file.
    parts: BTreeMap<(u32, u64), usize>,
}

impl Spool {
    pub fn new() -> Self {
        Self { file: Mutex::new(SpooledTempFile::new(IN_MEMORY)), parts: BTreeMap::new() }
    }

    pub fn push(&mut self, serial: u32, part: &[u8]) -> io::Result<()> {
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.parts.insert((serial, file.seek(SeekFrom::End(0))?), part.len());
        file.write_all(part).map_err(|error| {
            let folder = std::env::temp_dir();
            let advice = "Make room there, or set TMPDIR";
            io::Error::other(format!("cannot write in {}: {error}. {advice}", folder.display()))
        })
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    /// The parts, in the order of their serials.
    pub fn parts(&self) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        self.parts.iter().map(|((_, start), length)| {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            let mut part = vec![0; *length];
            file.seek(SeekFrom::Start(*start))?;
            file.read_exact(&mut part).map(|()| part)
        })
    }
}
