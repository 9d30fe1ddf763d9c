//! What the harness asks of the program that embeds it.

use async_trait::async_trait;
use govexe_core::{
    Digest,
    catalogue::{Failure, ToolSpec},
    journal::End,
};
use serde_json::value::RawValue;

use govexe_runtime::{SessionInfo, gate::Circumstances};

/// A call that the gate has let through and the journal holds.
#[derive(Debug, Clone)]
pub struct Invocation {
    pub session: SessionInfo,
    /// The step that made the call.
    pub position: u32,
    pub id: u32,
    pub tool: String,
    pub input: Box<RawValue>,
}

#[derive(Debug)]
pub struct Reply {
    /// The answer that the agent gets. It is kept in the step's private payload.
    pub body: Box<RawValue>,
    /// What goes in the journal's public entry. A `tokens` number counts against the session's
    /// limit.
    pub disclosed: Option<serde_json::Value>,
}

#[async_trait]
pub trait Host: Send + Sync + 'static {
    /// The only agent component that may run. A session that began on another takes no more input.
    fn component(&self) -> Digest;

    fn tool(&self, name: &str) -> Option<ToolSpec>;

    /// The members of a tool's reply that come from the configuration alone. The store keeps them
    /// once for all sessions, where no erasure reaches.
    fn constants(&self, _tool: &str) -> &'static [&'static str] {
        &[]
    }

    fn circumstances(&self, session: &SessionInfo, tool: &str) -> Circumstances;

    /// Asked before a waiting session is loaded. An error leaves the session as it is, and its
    /// input undelivered.
    async fn ready(&self) -> anyhow::Result<()> {
        Ok(())
    }

    /// Runs a tool. The outer error is an outage, of which the agent is told nothing. The same
    /// invocation may come again after an outage or a crash.
    async fn call(&self, invocation: Invocation) -> anyhow::Result<Result<Reply, Failure>>;

    /// Frees what a session held, and tells a person if it was halted. It may be called again.
    async fn ended(&self, session: &SessionInfo, end: End) -> anyhow::Result<()>;
}
