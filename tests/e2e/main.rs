//! Tests through the real binary.
#![cfg(test)]

mod demo;
mod documents;
mod officials;
mod papers;
mod recovery;
mod site;
mod sources;
mod works;
