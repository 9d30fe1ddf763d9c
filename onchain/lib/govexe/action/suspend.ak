//// Suspend stops an active project until it is resumed or annulled.

use govexe/types.{Active, Status, Suspended}

pub fn outcome(before: Option<Status>) -> Status {
  /// only an active project is suspended
  expect before == Some(Active)
  Suspended
}
