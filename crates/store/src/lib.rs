//! Where the daemon keeps things: Postgres with its schema, and the write-once evidence store.
//!
//! This crate knows nothing of what is kept.

mod database;
mod evidence;

pub use database::{Database, DatabaseError, scratch_database};
pub use evidence::{EvidenceError, EvidenceStore};
