//! The clerk: a WASM component that reads, checks and drafts.
