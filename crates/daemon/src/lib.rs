//! Joins the harness to its tools and serves them.
//!
//! This is the only crate that knows all the others. It holds the operator's key and no other.

mod access;
pub mod adapters;
pub mod api;
pub mod bench;
mod chain;
pub mod chat;
mod client;
pub mod config;
mod daemon;
mod home;
mod host;
pub mod queries;
mod reconcile;
pub mod records;
mod redo;
mod relay;
mod reminders;
pub mod rules;
mod services;
mod settings;
mod signing;
mod tools;

pub use access::Access;
pub use chain::Chain;
pub use client::{Client, ClientError};
pub use daemon::Daemon;
pub use home::Home;
pub use reconcile::{AuditSettings, Hold};
pub use services::Services;
pub use settings::Settings;
pub use signing::{Signing, SigningError};
