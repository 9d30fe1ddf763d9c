//// What a deployment keeps on chain.

pub type KeyHash =
  ByteArray

pub type Role =
  ByteArray

pub type Stage {
  Mandate
  Planning
  Procurement
  Payment
  Closure
}

pub type Status {
  Active
  Suspended
  Closed
  Annulled
}

pub type Action {
  Create
  Advance
  Close
  Annul
  Suspend
  Resume
}

/// One allowed step, and how many holders of each role must sign it.
pub type Edge {
  action: Action,
  from: Option<Stage>,
  to: Stage,
  kind: ByteArray,
  quorums: Pairs<Role, Int>,
}

pub type Committee {
  keys: List<KeyHash>,
  threshold: Int,
}

/// Every output with one of our tokens has one of these, checked when it was written. So a reader
/// that has seen the token can trust the datum, and knows by its constructor what it is.
pub type Datum {
  Blank { id: ByteArray, version: Int }
  Project {
    id: ByteArray,
    version: Int,
    stage: Stage,
    status: Status,
    action: Action,
    kind: ByteArray,
    evidence: ByteArray,
    attestation: ByteArray,
    signers: List<KeyHash>,
    previous: ByteArray,
  }
  Registry {
    roles: Pairs<Role, List<KeyHash>>,
    committee: Committee,
    appointments: ByteArray,
  }
  Rulebook { edges: List<Edge>, version: Int, configuration: ByteArray }
  Book { version: Int, operator: KeyHash, components: List<ByteArray> }
  Counter { next: Int }
}
