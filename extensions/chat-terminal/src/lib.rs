//! Draws the conversation in a terminal.
