//// What every action on a project must satisfy: an edge of its rulebook, signed by that edge's
//// quorums, and a new datum that says so and nothing else.

use aiken/builtin.{length_of_bytearray}
use govexe/ledger.{OutputReference, ScriptHash, Transaction}
use govexe/list
use govexe/quorum
use govexe/types.{Action, Blank, Edge, Project, Registry, Rulebook, Status}
use govexe/utxo

/// The redeemer. Positions spare the script a search; what is found there is checked.
pub type Step {
  action: Action,
  /// Among the rulebook's edges.
  edge: Int,
  /// Among the reference inputs.
  registry: Int,
  rulebook: Int,
}

/// `outcome` gives the status that the action leaves, or fails if it may not follow the old one.
pub fn check(
  tx: Transaction,
  own: OutputReference,
  step: Step,
  policy: ScriptHash,
  outcome: fn(Option<Status>) -> Status,
) -> Bool {
  let Step { action, edge, registry, rulebook } = step
  let spent = utxo.spent(tx.inputs, own)
  let id, version, from, status <- standing(utxo.genuine(spent, policy))
  let status = outcome(status)
  let after = utxo.successor(tx, spent)
  /// the new datum is a project's
      expect Project { stage, kind, evidence, attestation, signers, .. } = after
  /// the evidence hash has 32 bytes
  expect length_of_bytearray(evidence) == 32
  /// the attestation hash has 32 bytes
  expect length_of_bytearray(attestation) == 32
  /// the new datum follows from the old one
  expect
    after == Project {
      id,
      version,
      stage,
      status,
      action,
      kind,
      evidence,
      attestation,
      signers,
      previous: own.tx,
    }
  /// the rulebook is a rulebook
      expect Rulebook { edges, version: published, .. } = utxo.referenced(
    tx,
    rulebook,
    policy,
  )
  /// the rulebook is the project's
  expect published == version
  let edge = list.at(edges, edge)
  let quorums = edge.quorums
  /// the edge is in the rulebook
  expect edge == Edge { action, from, to: stage, kind, quorums }
  /// the registry is the registry
      expect Registry { roles, .. } = utxo.referenced(tx, registry, policy)
  quorum.fill(quorums, signers, roles, tx.signatories)
}

/// A project's id, version, stage and status. A blank has only the first two.
fn standing(state, return) {
  when state is {
    Project { id, version, stage, status, .. } ->
      return(id, version, Some(stage), Some(status))
    Blank { id, version } -> return(id, version, None, None)
    _ -> fail
  }
}
