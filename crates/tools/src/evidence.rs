//! Tools that store what a decision rests on, and fix its hashes.

use govexe_core::{
    AttestationHash, Digest, EvidenceHash, Field, ProjectId, TxHash,
    attestation::DeploymentRules,
    evidence::Entry,
    record::{Facts, Justification, Record, Source},
};

wire! {
    /// Stores the record, its annex and their manifest. The daemon adds the salts.
    pub struct Bundle {
        pub project: ProjectId,
        pub record: Record,
        pub private: Vec<Facts>,
        pub justification: Option<Justification>,
        /// The documents and the answers of systems.
        pub entries: Vec<Entry>,
        pub confirmations: Vec<Confirmation>,
    }

    /// A value that was read with doubts, and who vouched for it. The attestation shows these.
    pub struct Confirmation {
        /// The item's position in the record, from 0.
        pub item: u32,
        pub field: Field,
        pub read: Source,
        pub by: Witness,
    }

    #[serde(rename_all = "snake_case")]
    pub enum Witness {
        /// By the id in the mandates.
        Official(String),
        System(String),
    }

    /// Stores the journal up to this call as an attestation.
    pub struct Seal {
        pub project: ProjectId,
        pub state: TxHash,
        pub evidence: EvidenceHash,
        pub configuration: Digest,
        pub deployment: DeploymentRules,
    }
}

tool!(Bundle => EvidenceHash, "evidence.bundle", Prepare, [Composer]);
tool!(Seal => AttestationHash, "attestation.seal", Prepare, [Composer]);
