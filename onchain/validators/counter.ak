//// Guards the next serial. The operator spends it to mint one blank under the current version.
////
//// It lies apart from the book, so that a change to the book can wait days for the committee's
//// signatures while blanks are being minted.

use govexe/ledger.{Context, ScriptHash, Spending}
use govexe/list
use govexe/name
use govexe/types.{Blank, Book, Counter}
use govexe/utxo

pub type Page {
  year: Int,
  /// The book's position among the reference inputs.
  book: Int,
}

validator counter(policy: ScriptHash, project: ScriptHash, prefix: ByteArray) {
  else(context: Context<Page>) {
    expect Context { tx, redeemer: page, purpose: Spending { own, .. } } = context
    let spent = utxo.spent(tx.inputs, own)
    expect Counter { next } = utxo.genuine(spent, policy)
    /// the counter goes up by one
    expect utxo.successor(tx, spent) == Counter { next: next + 1 }
    /// the book is the book
        expect Book { version, operator, .. } = utxo.referenced(
      tx,
      page.book,
      policy,
    )
    /// the operator has signed
    expect list.has(tx.signatories, operator)
    /// a rulebook has been published
    expect version >= 1
    /// the year has four digits
    expect 1000 <= page.year && page.year <= 9999
    let id = name.project(prefix, page.year, next)
    let token = utxo.one(policy, id)
    /// the next serial is minted once, and nothing else
    expect tx.mint == token
    let state = utxo.holding(
      list.at(tx.outputs, 1),
      utxo.address_of(project),
      token,
    )
    /// the new token lies in a blank of the current version
    expect state == Blank { id, version }
    True
  }
}
