//! Spreadsheets, open contracting data and a page of charts, from a verified history.
//!
//! Only the records of proven steps count. This crate knows neither Postgres nor the daemon.

mod ledger;
mod page;
mod portfolio;
mod sheets;
mod spool;
mod standards;
mod tables;
mod verification;

pub use page::{Operations, page};
pub use portfolio::Portfolio;
pub use sheets::{BYTE_ORDER_MARK, csv, inert, xlsx};
pub use standards::{Publication, oc4ids, ocds};
pub use tables::Subject;
pub use verification::Verification;

govexe_core::messages!();
