//! The attestation: what the agent did to arrive at one draft. Its hash goes on chain.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Digest, EvidenceHash, ProjectId, SessionId, TxHash,
    format::{Format, Version},
    journal::Entry,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Attestation {
    pub format: Version<Self>,
    pub project: ProjectId,
    pub component: Digest,
    /// The hash of the configuration that the project is locked to.
    pub configuration: Digest,
    /// The hashes of the deployment's own rules as this decision used them.
    pub deployment: DeploymentRules,
    /// The hash of the list of every version of those so far. Release 1 pinned none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<Digest>,
    /// The transaction that holds the state that was checked, which must be the one spent.
    pub state: TxHash,
    pub evidence: EvidenceHash,
    /// The session up to the step that asked for this seal.
    pub journal: Vec<Entry>,
    /// The project's sessions that ended since its last attestation, refused drafts included.
    pub earlier: Vec<Pin>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DeploymentRules {
    pub mandates: Digest,
    pub sharing: Digest,
    pub tables: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Pin {
    pub session: SessionId,
    /// The hash of its last entry.
    pub head: Digest,
    /// The hash of the whole journal's file.
    pub journal: Digest,
}

impl Format for Attestation {
    const NAME: &'static str = "attestation";
}
