//! Runs agent sessions: events in, calls out, and every step in a journal before it has effects.
//!
//! The [`Harness`] knows no tool. A [`Host`] supplies the tools, and the facts that the gate needs.
//! Recovery after a crash runs the same code as an auditor's replay.

mod attendant;
mod claims;
mod dispatcher;
mod error;
pub mod filing;
mod host;
pub mod journal;
pub mod lookup;
pub mod pins;
mod session;
mod writer;

pub use dispatcher::{Delivered, Harness, Input};
pub use error::HarnessError;
pub use host::{Host, Invocation, Reply};
