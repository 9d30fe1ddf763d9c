//! Compresses finished journals and files of payloads with zstd, since they repeat themselves.
//! Every other file is stored as it is, so that `sha256sum` can check it against its name.

use std::io::{self, Read};

use bytes::Bytes;
use govexe_core::{Digest, stored::Key};

const LEVEL: i32 = 9;
/// The most bytes that a file may decompress to. It is far more than a session's limits allow.
const MOST_BYTES: u64 = 1 << 30;
/// Begins a frame of 64 bytes that every zstd decoder skips. It holds a dictionary's hash, in hex.
const SKIPPED_FRAME: [u8; 8] = [0x50, 0x2a, 0x4d, 0x18, 64, 0, 0, 0];

fn is_compressed(key: &Key) -> bool {
    matches!(key, Key::Journal(_) | Key::Payloads { .. })
}

/// `dictionary` is empty if there is none.
pub(super) fn apply(key: &Key, bytes: Bytes, dictionary: &[u8]) -> io::Result<Bytes> {
    if !is_compressed(key) {
        return Ok(bytes);
    }
    let frame = zstd::bulk::Compressor::with_dictionary(LEVEL, dictionary)?.compress(&bytes)?;
    if dictionary.is_empty() {
        return Ok(frame.into());
    }
    Ok([&SKIPPED_FRAME, Digest::of(dictionary).to_string().as_bytes(), &frame].concat().into())
}

/// The dictionary that a file was compressed with, if any.
pub(super) fn dictionary_of(key: &Key, file: &[u8]) -> Option<Digest> {
    let hash = file.strip_prefix(&SKIPPED_FRAME).filter(|_| is_compressed(key))?.get(..64)?;
    str::from_utf8(hash).ok()?.parse().ok()
}

/// A damaged file comes out empty, and so fails its reader's checks like any other damage.
pub(super) fn undo(key: &Key, file: Bytes, dictionary: &[u8]) -> Bytes {
    let inflate = || {
        let (decoder, mut bytes) = (zstd::Decoder::with_dictionary(&file[..], dictionary)?, vec![]);
        decoder.take(MOST_BYTES).read_to_end(&mut bytes)?;
        io::Result::Ok(Bytes::from(bytes))
    };
    if is_compressed(key) { inflate().unwrap_or_default() } else { file }
}
