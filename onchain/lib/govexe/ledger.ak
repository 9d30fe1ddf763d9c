//// The parts of the Plutus V3 script context that the validators read.
////
//// Nothing checks that an inline datum is the `Datum` that it is declared to be here. That is what
//// makes reading one cheap, and why `utxo.ak` hands one out only beside our token.

use govexe/types.{Datum, KeyHash}

pub type ScriptHash =
  ByteArray

/// Policies, names and quantities. An output's value begins with its ada.
pub type Value =
  Pairs<ScriptHash, Pairs<ByteArray, Int>>

pub type Context<redeemer> {
  tx: Transaction,
  redeemer: redeemer,
  purpose: Purpose,
}

pub type Purpose {
  Minting { policy: ScriptHash }
  Spending { own: OutputReference, datum: Data }
  Withdrawing
  Publishing
  Voting
  Proposing
}

/// Its first nine fields.
pub type Transaction {
  inputs: List<Input>,
  reference_inputs: List<Input>,
  outputs: List<Output>,
  fee: Int,
  mint: Value,
  certificates: List<Data>,
  withdrawals: Pairs<Data, Int>,
  validity_range: Data,
  signatories: List<KeyHash>,
}

pub type Input {
  reference: OutputReference,
  output: Output,
}

pub type OutputReference {
  tx: ByteArray,
  index: Int,
}

pub type Output {
  address: Address,
  value: Value,
  datum: Attached,
  script: Option<ScriptHash>,
}

pub type Attached {
  NoDatum
  DatumHash(ByteArray)
  Inline(Datum)
}

pub type Address {
  payment: Credential,
  stake: Option<Data>,
}

pub type Credential {
  Key(KeyHash)
  Script(ScriptHash)
}
