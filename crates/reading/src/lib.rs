//! Finds and checks the values that a document states, without I/O.
//!
//! A pattern or a model only points at a place in a document, with a [`Claim`]. The value is always
//! read from that place by [`confirm`], which the agent component runs for itself.

mod amount;
mod confirm;
mod date;
mod finding;
mod inquiry;
mod notation;
#[cfg(feature = "patterns")]
mod patterns;
mod schema;
mod score;
mod tax_id;
mod words;

pub use confirm::{Rejection, cited, confirm};
pub use finding::{Claim, Confidence, Doubt, Finding, Method, Page, Reading};
pub use inquiry::{Inquiry, excerpt};
pub use notation::{DecimalMark, Notation, Unreadable};
#[cfg(feature = "patterns")]
pub use patterns::{BadPattern, Extractor, Redactor};
pub use schema::{Class, Documents, FieldSchema, Form, Pattern};
pub use score::Score;
pub use tax_id::TaxId;
