//// The few list functions that the validators need.

use aiken/builtin.{head_list, less_than_bytearray, tail_list}

/// Fails past the end. Long strides keep the last edge of a rulebook nearly as cheap as the first.
pub fn at(items: List<a>, index: Int) -> a {
  if index <= 0 {
    head_list(items)
  } else if index < 8 {
    at(tail_list(items), index - 1)
  } else {
    items
      |> tail_list
      |> tail_list
      |> tail_list
      |> tail_list
      |> tail_list
      |> tail_list
      |> tail_list
      |> tail_list
      |> at(index - 8)
  }
}

pub fn has(items: List<a>, item: a) -> Bool {
  when items is {
    [] -> False
    [first, ..rest] -> first == item || has(rest, item)
  }
}

pub fn any(items: List<a>, holds: fn(a) -> Bool) -> Bool {
  when items is {
    [] -> False
    [first, ..rest] -> holds(first) || any(rest, holds)
  }
}

pub fn all(items: List<a>, holds: fn(a) -> Bool) -> Bool {
  when items is {
    [] -> True
    [first, ..rest] -> holds(first) && all(rest, holds)
  }
}

pub fn sum(items: List<a>, weight: fn(a) -> Int) -> Int {
  when items is {
    [] -> 0
    [first, ..rest] -> weight(first) + sum(rest, weight)
  }
}

pub fn length(items: List<a>) -> Int {
  sum(items, fn(_) { 1 })
}

/// Whether the keys are not empty and strictly ascending, which rules out repeats in one pass.
pub fn ascending(items: List<a>, key: fn(a) -> ByteArray) -> Bool {
  ascending_from("", items, key)
}

fn ascending_from(
  last: ByteArray,
  items: List<a>,
  key: fn(a) -> ByteArray,
) -> Bool {
  when items is {
    [] -> True
    [first, ..rest] -> {
      let next = key(first)
      less_than_bytearray(last, next) && ascending_from(next, rest, key)
    }
  }
}
