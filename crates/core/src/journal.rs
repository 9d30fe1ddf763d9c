//! The journal's public form: a hash chain with one entry for each step of an agent session.
//!
//! What was said and read is in each step's salted payload, of which an entry holds only the hash.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Digest, SessionId, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub session: SessionId,
    /// From 0.
    pub position: u32,
    /// The hash of the entry before. The first entry holds the hash of the component instead.
    pub previous: Digest,
    pub at: Timestamp,
    pub event: EventKind,
    /// The call that this event answers.
    pub answers: Option<u32>,
    /// What the tool that answered makes public: a receipt, a model's id, a prompt's hash.
    pub disclosed: Option<serde_json::Value>,
    /// The calls that the agent made on this event.
    pub calls: Vec<GatedCall>,
    pub end: Option<End>,
    pub payload: Digest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EventKind {
    /// Something that a person said.
    Message,
    /// A tool's or a model's answer.
    Reply,
    /// A tool's error, or the gate's denial.
    Failure,
    /// A signature, a chain event or a timer.
    Notice,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GatedCall {
    pub id: u32,
    /// The agent's role that made the call.
    pub role: String,
    pub tool: String,
    pub gate: Ruling,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    pub decision: Decision,
    /// Fixed codes, such as `mandate_ended`, so that they can be public.
    pub reasons: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Decision {
    Permit,
    /// The call runs only on the signatures of people.
    ConfirmationRequired,
    Deny,
}

/// Why a session has no further step. All but `Finished` hand it to a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum End {
    Finished,
    OutOfFuel,
    /// The component trapped, or asked for more memory than it may have.
    Crashed,
    TooManyCalls,
    TooManyTokens,
    OutOfTime,
}

/// A finished journal, as the store and a pack hold it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "format", rename = "govexe.journal/1")]
pub struct Journal {
    pub entries: Vec<Entry>,
}
