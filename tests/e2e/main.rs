//! Tests through the real binary.
#![cfg(test)]

mod audit;
mod auditor;
mod bench;
mod chat;
mod configuration;
mod conversation;
mod demo;
mod documents;
mod erasure;
mod faults;
mod flags;
mod gate;
mod governance;
mod jurisdiction;
mod limits;
mod minio;
mod money;
mod officials;
mod operator;
mod pages;
mod papers;
mod production;
mod reader;
mod recovery;
mod releases;
mod reports;
mod restore;
mod runbooks;
mod signer;
mod site;
mod sources;
mod stores;
mod upgrade;
mod watcher;
mod works;
