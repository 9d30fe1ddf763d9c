//! Where the daemon keeps things: Postgres with its schema, and the write-once evidence store.
//!
//! The tables of every crate are made here, in `migrations`. `tables.toml` says which crate owns each.

mod database;
mod evidence;
mod replica;

pub use database::{Database, DatabaseError, Dump, DumpError, scratch_database};
pub use evidence::{
    BlockingStore, Copied, Credentials, EvidenceError, EvidenceStore, Mirror, Repeats, Settings,
    SettingsError, erased_notice,
};
pub use replica::{Listener, Notifier, Replica, Tenure};

govexe_core::messages!();
