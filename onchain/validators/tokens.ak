//// The policy of all a deployment's tokens. It mints the first three once, and from then on leaves
//// the decision to the counter or the book, which say exactly what may be minted beside them.
////
//// It refuses to spend, so its address keeps rulebooks and reference scripts for ever.

use govexe/ledger.{
  Context, Inline, Input, Minting, Output, OutputReference, ScriptHash,
  Transaction,
}
use govexe/list
use govexe/name
use govexe/sound
use govexe/types.{Book, Counter, Datum}
use govexe/utxo

pub type Mint {
  Genesis
  Issue
}

validator tokens(seed: OutputReference) {
  else(context: Context<Mint>) {
    /// rulebooks and scripts are never spent
        expect Context { tx, redeemer, purpose: Minting { policy } } = context
    when redeemer is {
      Genesis -> genesis(tx, seed, policy)
      Issue -> {
        /// only the counter or the book mints
        expect list.any(tx.inputs, is_issuer(_, policy))
        True
      }
    }
  }
}

fn is_issuer(input: Input, policy: ScriptHash) -> Bool {
  utxo.is_ours(input.output, policy) && when input.output.datum is {
    Inline(Counter { .. }) | Inline(Book { .. }) -> True
    _ -> False
  }
}

fn genesis(tx: Transaction, seed: OutputReference, policy: ScriptHash) -> Bool {
  /// the genesis spends the seed
  expect list.any(tx.inputs, fn(input) { input.reference == seed })
  let first = [
    Pair(name.book, 1),
    Pair(name.counter, 1),
    Pair(name.registry, 1),
  ]
  /// the genesis mints the book, the counter and the registry, and nothing else
  expect tx.mint == [Pair(policy, first)]
  let registry = founded(list.at(tx.outputs, 0), policy, name.registry)
  let book = founded(list.at(tx.outputs, 1), policy, name.book)
  /// the new datum is a book's
      expect Book { version, .. } = book
  /// the book begins with no rulebook
  expect version == 0
  /// the counter begins at one
  expect founded(list.at(tx.outputs, 2), policy, name.counter) == Counter(1)
  sound.registry(registry) && sound.book(book) && sound.apart(registry, book)
}

/// The validators' hashes depend on this policy's, so it cannot know their addresses. Whoever
/// verifies a deployment checks, once, where the genesis put the three tokens.
fn founded(output: Output, policy: ScriptHash, name: ByteArray) -> Datum {
  utxo.holding(output, output.address, utxo.one(policy, name))
}
