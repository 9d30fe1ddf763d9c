//! Everyday Spanish and English, without a model. Only a plain order is ever a proposal.

mod amounts;
mod commands;
mod intent;
mod phrases;
mod questions;
mod statements;
mod steps;
#[cfg(test)]
mod tests;
mod tokens;
mod utterance;

pub use intent::{Intent, Wish};
pub use questions::Question;
pub use statements::{Statements, begins_with_a_fact, statements};
pub use tokens::words_among;
pub use utterance::Utterance;
