//! Everyday Spanish and English, without a model. What is not clear is never a proposal.

mod intent;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

pub use intent::{Intent, Utterance, Wish};
pub use statements::statements;
pub use tokens::words_among;
