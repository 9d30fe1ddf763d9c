//// The few list functions that the validators need.

use aiken/builtin.{head_list, tail_list}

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

pub fn sum(items: List<a>, weight: fn(a) -> Int) -> Int {
  when items is {
    [] -> 0
    [first, ..rest] -> weight(first) + sum(rest, weight)
  }
}

pub fn length(items: List<a>) -> Int {
  when items is {
    [] -> 0
    [_, ..rest] -> 1 + length(rest)
  }
}

test at_finds_every_item_across_its_strides() {
  let items = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]
  !any(items, fn(index) { at(items, index) != index })
}

test at_fails_past_the_end() fail {
  at([1, 2, 3], 3) == 3
}
