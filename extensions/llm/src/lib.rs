//! Asks a language model, within the data-sharing rules.
