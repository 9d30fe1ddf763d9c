//// Guards who holds each role and who is on the committee. Only the sitting committee changes it.

use govexe/ledger.{Context, ScriptHash, Spending}
use govexe/quorum
use govexe/sound
use govexe/types.{Registry}
use govexe/utxo

/// The redeemer is the book's position among the reference inputs.
validator registry(policy: ScriptHash) {
  else(context: Context<Int>) {
    expect Context { tx, redeemer, purpose: Spending { own, .. } } = context
    let spent = utxo.spent(tx.inputs, own)
    expect Registry { committee, .. } = utxo.genuine(spent, policy)
    let registry = utxo.successor(tx, spent)
    and {
      quorum.approve(committee, tx.signatories),
      sound.registry(registry),
      sound.apart(registry, utxo.referenced(tx, redeemer, policy)),
    }
  }
}
