//! Tests through the real binary.
#![cfg(test)]

mod documents;
mod sources;
