//! Understands an official's message without a model, from lists of phrases in each language.

mod amounts;
mod asking;
mod columns;
mod commands;
mod grounding;
mod intent;
mod questions;
mod statements;
mod steps;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod utterance;

pub use asking::{Mark, Request, Sentence};
pub use columns::columns;
pub use grounding::{adds_no_figure, adds_no_name};
pub use intent::{Intent, Wish};
pub use questions::Question;
pub use statements::{Statements, begins_with_a_fact, statements};
#[cfg(test)]
pub use terms::load;
pub use utterance::Utterance;
