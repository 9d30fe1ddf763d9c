//! Finds and checks the values that a document states, without I/O.
