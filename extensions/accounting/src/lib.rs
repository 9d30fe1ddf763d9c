//! Reads payments from an accounting system.
