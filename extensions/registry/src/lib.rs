//! Fetches official documents by number.
