//! Tests through the real binary.
#![cfg(test)]

mod audit;
mod auditor;
mod configuration;
mod demo;
mod documents;
mod flags;
mod governance;
mod officials;
mod operator;
mod papers;
mod reader;
mod recovery;
mod reports;
mod signer;
mod site;
mod sources;
mod upgrade;
mod watcher;
mod works;
