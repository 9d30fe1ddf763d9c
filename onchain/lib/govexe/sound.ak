//// What a registry, a book and a rulebook must be to be written: of the exact shape, within the
//// limits that keep every later transaction affordable, and unable to lock anyone out.

use aiken/builtin.{length_of_bytearray, less_than_bytearray, serialise_data}
use govexe/list
use govexe/types.{
  Advance, Book, Close, Committee, Create, Datum, Edge, KeyHash, Registry, Role,
  Rulebook,
}

const max_roles = 16

/// Over all roles.
const max_seats = 128

const max_committee = 16

const max_components = 64

const max_edges = 100

/// Over all edges.
const max_quorums = 200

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
    hashes_after("", keys, 28),
    roles_after("", roles),
  }
}

pub fn book(datum: Datum) -> Bool {
  /// the new datum is a book's
      expect Book { operator, components, .. } = exact(datum)
  /// there are at most 64 approved components
  expect list.length(components) <= max_components
  hash(operator, 28) && hashes_after("", components, 32)
}

pub fn rulebook(datum: Datum, due: Int) -> Bool {
  /// the new datum is a rulebook's
      expect Rulebook { edges, version, configuration } = exact(datum)
  /// the rulebook has the book's version
  expect version == due
  /// there are at most 100 edges
  expect list.length(edges) <= max_edges
  /// there are at most 200 quorums
  expect list.sum(edges, fn(edge) { list.length(edge.quorums) }) <= max_quorums
  hash(configuration, 32) && edges_after("", edges)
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

// The lists below must ascend strictly, which rules out repeats in one pass.

fn edges_after(last: ByteArray, edges: List<Edge>) -> Bool {
  when edges is {
    [] -> True
    [edge, ..rest] -> {
      let Edge { action, from, to, kind, quorums } = edge
      let key = serialise_data(Edge { action, from, to, kind, quorums: [] })
      /// edges are in order, and none comes twice
      expect less_than_bytearray(last, key)
      /// an edge starts where its action can
      expect
        when action is {
          Create -> from == None
          Advance | Close -> from != None
          _ -> from == Some(to)
        }
      /// an edge needs a signature
      expect quorums != []
      and {
        name(kind),
        quorums_after("", quorums, max_places),
        edges_after(key, rest),
      }
    }
  }
}

fn quorums_after(last: Role, quorums: Pairs<Role, Int>, room: Int) -> Bool {
  when quorums is {
    [] -> True
    [Pair(role, count), ..rest] -> {
      /// a quorum is at least one
      expect count >= 1
      /// an edge needs at most 16 signatures
      expect count <= room
      role_after(last, role) && quorums_after(role, rest, room - count)
    }
  }
}

fn roles_after(last: Role, roles: Pairs<Role, List<KeyHash>>) -> Bool {
  when roles is {
    [] -> True
    [Pair(role, keys), ..rest] -> and {
        role_after(last, role),
        hashes_after("", keys, 28),
        roles_after(role, rest),
      }
  }
}

fn hashes_after(last: ByteArray, hashes: List<ByteArray>, length: Int) -> Bool {
  when hashes is {
    [] -> True
    [first, ..rest] -> {
      /// hashes are in order, and none comes twice
      expect less_than_bytearray(last, first)
      hash(first, length) && hashes_after(first, rest, length)
    }
  }
}

fn role_after(last: Role, role: Role) -> Bool {
  /// roles are in order, and none comes twice
  expect less_than_bytearray(last, role)
  name(role)
}

fn name(name: ByteArray) -> Bool {
  let length = length_of_bytearray(name)
  /// a name has 1 to 32 bytes
  expect 1 <= length && length <= max_name
  True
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
