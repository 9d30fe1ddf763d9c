//// The names of the tokens.

use aiken/builtin.{append_bytearray, cons_bytearray}

pub const book = "book"

pub const counter = "counter"

pub const registry = "registry"

pub fn rulebook(version: Int) -> ByteArray {
  append_bytearray("rulebook-", decimal(version, 1, ""))
}

/// Such as `ER-2026-0142`.
pub fn project(prefix: ByteArray, year: Int, serial: Int) -> ByteArray {
  append_bytearray(prefix, dash(decimal(year, 4, dash(decimal(serial, 4, "")))))
}

fn dash(rest: ByteArray) -> ByteArray {
  append_bytearray("-", rest)
}

/// The digits of a number that is not negative, padded with zeros to `width`, in front of `rest`.
fn decimal(number: Int, width: Int, rest: ByteArray) -> ByteArray {
  if number <= 0 && width <= 0 {
    rest
  } else {
    decimal(number / 10, width - 1, cons_bytearray(48 + number % 10, rest))
  }
}

test pads_a_serial_to_four_digits() {
  project("ER", 2026, 142) == "ER-2026-0142"
}

test lets_a_serial_outgrow_its_padding() {
  project("ER", 2031, 100_000) == "ER-2031-100000"
}

test numbers_rulebooks_without_padding() {
  rulebook(10) == "rulebook-10"
}
