//! Verifies a history or a pack without trusting the operator.
//!
//! The deployment file is the one thing taken on trust. Transactions are believed because their
//! bytes hash to the ids that later ones name, and evidence because it hashes to what they hold.
//!
//! The crate opens no file and no connection, so it also builds for a browser. The caller supplies
//! the chain as a `Provider`, the evidence as [`Objects`], and threads as Rayon's pool.

mod cache;
mod checkpoint;
pub mod erasure;
mod evidence;
mod fetch;
mod governance;
mod handover;
mod history;
mod journal;
mod lineage;
mod objects;
mod outline;
pub mod pack;
mod problem;
mod project;
mod reader;
mod report;
mod stream;
mod succession;
mod sweep;
mod verify;

pub use cache::ObjectCache;
pub use checkpoint::{Checkpoint, CheckpointError};
pub use erasure::Citation;
pub use evidence::{describes, vouches_for};
pub use fetch::FetchError;
pub use history::{History, Scope};
pub use objects::{Audience, Hashed, Objects};
pub use pack::{Pack, PackError};
pub use report::{
    Earlier, Erased, Finding, Move, Project, Report, Step, StepStatus, Unproven, Withheld, section,
};
pub use stream::Stream;
pub use verify::{verify, verify_by_line, verify_steps};
