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

const roles: Pairs<Role, List<KeyHash>> =
  [Pair("comptroller", ["ana", "eva"]), Pair("finance", ["ana", "luz"])]

const both: Pairs<Role, Int> = [Pair("comptroller", 1), Pair("finance", 1)]

test a_holder_of_two_roles_may_fill_either() {
  fill(both, ["ana", "luz"], roles, ["ana", "luz"]) && fill(
    both,
    ["eva", "ana"],
    roles,
    ["ana", "eva"],
  )
}

test a_holder_of_two_roles_cannot_fill_both() fail {
  fill(both, ["ana", "ana"], roles, ["ana"])
}

test signers_follow_the_order_of_the_places() fail {
  fill(both, ["luz", "eva"], roles, ["eva", "luz"])
}

test outsiders_do_not_count_for_the_committee() fail {
  approve(Committee { keys: ["ana", "eva"], threshold: 2 }, ["ana", "luz"])
}
