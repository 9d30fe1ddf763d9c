//! Tools that store what a decision rests on, and fix its hashes.

use govexe_core::{
    AttestationHash, Digest, EvidenceHash, ProjectId, TxHash,
    attestation::DeploymentRules,
    evidence::Entry,
    record::{Facts, Justification, Record},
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
