//// Whether the right people signed.

use govexe/list
use govexe/types.{Committee, KeyHash, Role}

/// Fails unless `signers` are, place by place, different keys that hold the role and have signed.
pub fn fill(
  quorums: Pairs<Role, Int>,
  signers: List<KeyHash>,
  roles: Pairs<Role, List<KeyHash>>,
  signatories: List<KeyHash>,
) -> Bool {
  when quorums is {
    [] -> {
      /// no signer is named beyond the quorums
      expect signers == []
      True
    }
    [Pair(role, count), ..others] ->
      fill(
        others,
        take(count, holders(roles, role), signers, signatories),
        roles,
        signatories,
      )
  }
}

/// Checks the signers of one role's places, and returns the rest.
fn take(
  count: Int,
  holders: List<KeyHash>,
  signers: List<KeyHash>,
  signatories: List<KeyHash>,
) -> List<KeyHash> {
  if count == 0 {
    signers
  } else {
    /// every place has a signer
        expect [signer, ..rest] = signers
    /// the signer holds the role
    expect list.has(holders, signer)
    /// the signer has signed
    expect list.has(signatories, signer)
    /// one key fills one place
    expect !list.has(rest, signer)
    take(count - 1, holders, rest, signatories)
  }
}

fn holders(roles: Pairs<Role, List<KeyHash>>, role: Role) -> List<KeyHash> {
  /// the role is in the registry
      expect [first, ..rest] = roles
  if first.1st == role {
    first.2nd
  } else {
    holders(rest, role)
  }
}

/// Fails unless enough of the committee have signed.
pub fn approve(committee: Committee, signatories: List<KeyHash>) -> Bool {
  let signed = list.sum(
    committee.keys,
    fn(key) {
      if list.has(signatories, key) {
        1
      } else {
        0
      }
    },
  )
  /// the committee has signed
  expect signed >= committee.threshold
  True
}
