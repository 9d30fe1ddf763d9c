//// Advance takes an active project along an edge, which may stay in its stage.

use govexe/types.{Active, Status}

pub fn outcome(before: Option<Status>) -> Status {
  /// only an active project advances
  expect before == Some(Active)
  Active
}
