//! Turns the files that officials send into pages of text.
