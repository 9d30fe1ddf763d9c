//// What a registry, a book and a rulebook must be to be written: of the exact shape, within the
//// limits that keep every later transaction affordable, and unable to lock anyone out.

use aiken/builtin.{length_of_bytearray, serialise_data}
use govexe/list
use govexe/types.{
  Advance, Book, Close, Committee, Create, Datum, Edge, KeyHash, Registry,
  Rulebook,
}

const max_roles = 16

/// Over all roles.
const max_seats = 128

const max_committee = 16

const max_components = 64

const max_edges = 128

/// Signatures on one edge.
const max_places = 16

const max_name = 32

pub fn registry(datum: Datum) -> Bool {
  /// the new datum is a registry's
      expect Registry { roles, committee, appointments } = exact(datum)
  let Committee { keys, threshold } = committee
  /// there are at most 16 roles
  expect list.length(roles) <= max_roles
  /// there are at most 128 seats
  expect list.sum(roles, fn(role) { list.length(role.2nd) }) <= max_seats
  /// the committee has at most 16 keys
  expect list.length(keys) <= max_committee
  /// the committee's threshold is at least one
  expect threshold >= 1
  /// the committee can reach its threshold
  expect threshold <= list.length(keys)
  and {
    hash(appointments, 32),
    hashes(keys, 28),
    by_role(roles, hashes(_, 28)),
  }
}

pub fn book(datum: Datum) -> Bool {
  /// the new datum is a book's
      expect Book { operator, components, .. } = exact(datum)
  /// there are at most 64 approved components
  expect list.length(components) <= max_components
  hash(operator, 28) && hashes(components, 32)
}

pub fn rulebook(datum: Datum, due: Int) -> Bool {
  /// the new datum is a rulebook's
      expect Rulebook { edges, version, configuration } = exact(datum)
  /// the rulebook has the book's version
  expect version == due
  /// there are at most 128 edges
  expect list.length(edges) <= max_edges
  /// edges are in order, and none comes twice
  expect
    list.ascending(
      edges,
      fn(edge) { serialise_data(Edge { ..edge, quorums: [] }) },
    )
  hash(configuration, 32) && list.all(edges, edge)
}

/// The operator's key runs unattended, so it must carry no authority.
pub fn apart(registry: Datum, book: Datum) -> Bool {
  /// the registry is the registry
      expect Registry { roles, committee, .. } = registry
  /// the book is the book
      expect Book { operator, .. } = book
  /// the operator's key holds no role
  expect !list.any(roles, fn(role) { list.has(role.2nd, operator) })
  /// the operator's key is not on the committee
  expect !list.has(committee.keys, operator)
  True
}

fn edge(edge: Edge) -> Bool {
  let Edge { action, from, to, kind, quorums } = edge
  /// an edge starts where its action can
  expect
    when action is {
      Create -> from == None
      Advance | Close -> from != None
      _ -> from == Some(to)
    }
  /// an edge needs a signature
  expect quorums != []
  /// an edge needs at most 16 signatures
  expect list.sum(quorums, fn(quorum) { quorum.2nd }) <= max_places
  name(kind) && by_role(quorums, quorum)
}

fn quorum(count: Int) -> Bool {
  /// a quorum is at least one
  expect count >= 1
  True
}

fn by_role(entries: Pairs<ByteArray, a>, check: fn(a) -> Bool) -> Bool {
  /// roles are in order, and none comes twice
  expect list.ascending(entries, fn(entry) { entry.1st })
  list.all(entries, fn(entry) { name(entry.1st) && check(entry.2nd) })
}

fn name(name: ByteArray) -> Bool {
  let length = length_of_bytearray(name)
  /// a name has 1 to 32 bytes
  expect 1 <= length && length <= max_name
  True
}

fn hashes(hashes: List<KeyHash>, length: Int) -> Bool {
  /// hashes are in order, and none comes twice
  expect list.ascending(hashes, identity)
  list.all(hashes, hash(_, length))
}

fn hash(hash: ByteArray, length: Int) -> Bool {
  /// a hash has its proper length
  expect length_of_bytearray(hash) == length
  True
}

/// Going through `Data` makes the compiler check every constructor and field.
fn exact(datum: Datum) -> Datum {
  let data: Data = datum
  /// the datum has the exact shape
      expect checked: Datum = data
  checked
}
