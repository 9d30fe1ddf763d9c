//// Guards the current version, the approved components and the operator's key. Only the committee
//// changes them, and each new version comes with its rulebook.

use govexe/ledger.{Context, ScriptHash, Spending, Transaction}
use govexe/list
use govexe/name
use govexe/quorum
use govexe/sound
use govexe/types.{Book, Registry}
use govexe/utxo

/// The redeemer is the registry's position among the reference inputs.
validator book(policy: ScriptHash) {
  else(context: Context<Int>) {
    expect Context { tx, redeemer, purpose: Spending { own, .. } } = context
    let spent = utxo.spent(tx.inputs, own)
    expect Book { version: old, .. } = utxo.genuine(spent, policy)
    let registry = utxo.referenced(tx, redeemer, policy)
    /// the registry is the registry
        expect Registry { committee, .. } = registry
    let book = utxo.successor(tx, spent)
    /// the new datum is a book's
        expect Book { version, .. } = book
    and {
      quorum.approve(committee, tx.signatories),
      sound.book(book),
      sound.apart(registry, book),
      if version == old {
        /// nothing is minted unless the version goes up
        expect tx.mint == []
        True
      } else {
        /// the version goes up by one
        expect version == old + 1
        publish(tx, version, policy)
      },
    }
  }
}

/// The rulebook goes to the policy's own address, from which nothing can be spent.
fn publish(tx: Transaction, version: Int, policy: ScriptHash) -> Bool {
  let token = utxo.one(policy, name.rulebook(version))
  /// the version's rulebook is minted once, and nothing else
  expect tx.mint == token
  let rulebook = utxo.holding(
    list.at(tx.outputs, 1),
    utxo.address_of(policy),
    token,
  )
  sound.rulebook(rulebook, version)
}
