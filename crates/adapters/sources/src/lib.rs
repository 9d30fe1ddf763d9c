//! What the adapters share: their contract, fetching, and tables as people save them.
//!
//! This crate knows no country and no particular system.

mod adapter;
mod context;
mod decode;
mod error;
mod faults;
mod indexed;
mod kind;
mod located;
mod report;
mod seen;
mod spool;
mod strays;
mod tenders;

pub mod fetch;
pub mod records;
pub mod table;
pub mod text;

pub use adapter::{Adapter, Provenance, Reply, Retrieved, Tenders};
pub use context::Context;
use decode::{RecordSize, decoded};
pub use error::{Problem, SourceError};
pub use faults::Faults;
pub use fetch::{Fetcher, HttpSettings, LocalFile, Location};
pub use indexed::{Index, Indexed, Source};
pub use kind::Kind;
pub use located::indexed;
pub use report::{Counts, LoadReport, Outcome};
pub use seen::{Fingerprint, Seen};
pub use spool::{Spool, Spooled};
pub use tenders::TenderIndex;
pub use text::Key;
