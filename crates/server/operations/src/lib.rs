//! Looking after a deployment: checking it, backing it up, restoring it, erasing from it, comparing
//! it with the chain, and keeping track of who has opened its pages.

pub mod accesses;
pub mod configuration;
pub mod doctor;
pub mod erasure;
pub mod logins;
pub mod monitor;
pub mod reconcile;
pub mod recovery;
pub mod redeploy;
pub mod replay;
pub mod retirement;
pub mod tickets;
pub mod trials;

govexe_core::messages!();
