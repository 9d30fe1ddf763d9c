//// Telling our outputs from look-alikes, and keeping a token where it belongs.

use aiken/builtin.{head_list, tail_list}
use govexe/ledger.{
  Address, Inline, Input, Output, OutputReference, Script, ScriptHash,
  Transaction, Value,
}
use govexe/list
use govexe/types.{Datum}

/// The output that the running validator guards.
pub fn spent(inputs: List<Input>, own: OutputReference) -> Output {
  let input = head_list(inputs)
  if input.reference == own {
    input.output
  } else {
    spent(tail_list(inputs), own)
  }
}

pub fn is_ours(output: Output, policy: ScriptHash) -> Bool {
  when tail_list(output.value) is {
    [] -> False
    [token, ..] -> token.1st == policy
  }
}

/// The datum of an output, which can be trusted because our token lies with it.
pub fn genuine(output: Output, policy: ScriptHash) -> Datum {
  /// what is read holds a token of this deployment
  expect is_ours(output, policy)
  inline(output)
}

/// The trusted datum of the reference input at a position.
pub fn referenced(tx: Transaction, position: Int, policy: ScriptHash) -> Datum {
  genuine(list.at(tx.reference_inputs, position).output, policy)
}

/// The datum, not yet checked, with which a spent token goes on.
///
/// Every validator claims the first output, so one output can never answer for two inputs and a
/// transaction does one thing only.
pub fn successor(tx: Transaction, own: Output) -> Datum {
  holding(head_list(tx.outputs), own.address, tail_list(own.value))
}

/// The datum, not yet checked, of an output that holds these tokens at this address.
pub fn holding(output: Output, address: Address, tokens: Value) -> Datum {
  /// the token goes to its validator's address
  expect output.address == address
  /// the output holds the token and no other
  expect tail_list(output.value) == tokens
  /// no script is attached to the output
  expect output.script == None
  inline(output)
}

pub fn one(policy: ScriptHash, name: ByteArray) -> Value {
  [Pair(policy, [Pair(name, 1)])]
}

pub fn address_of(script: ScriptHash) -> Address {
  Address { payment: Script(script), stake: None }
}

fn inline(output: Output) -> Datum {
  /// the datum is inline
      expect Inline(datum) = output.datum
  datum
}
