//! The agent's roles. The gate holds each to its own tools.
//!
//! A message goes to the [`clerk`], and from there to the [`auditor`] or into a [`proposal`]. That
//! gathers a [`dossier`] with the [`reader`], has the [`verifier`] check it and the [`composer`]
//! draft it, and leaves it with the [`courier`] until it is final. The [`watcher`] only looks on.
//! After an upgrade, [`adoption`] takes over the drafts that are out.

pub mod adoption;
pub mod auditor;
pub mod clerk;
pub mod composer;
pub mod courier;
pub mod dossier;
pub mod naming;
pub mod proposal;
pub mod reader;
pub mod verifier;
pub mod watcher;
