//! A file's bytes as UTF-8.

use std::io::Read;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{LocalFile, SourceError};

/// A byte order mark decides; without one, `encoding` does.
pub fn decoded(
    file: &LocalFile,
    encoding: Option<&'static Encoding>,
) -> Result<impl Read + use<>, SourceError> {
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(file.open()?))
}
