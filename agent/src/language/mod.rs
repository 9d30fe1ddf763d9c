//! Everyday Spanish and English, without a model. What is not clear is never a proposal.

mod intent;
mod questions;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

pub use intent::{Intent, Utterance, Wish};
pub use questions::Question;
pub use statements::statements;
pub use tokens::words_among;
