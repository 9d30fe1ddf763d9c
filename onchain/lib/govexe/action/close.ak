//// Close ends an active project. No action follows it, so its last datum never moves.

use govexe/types.{Active, Closed, Status}

pub fn outcome(before: Option<Status>) -> Status {
  /// only an active project is closed
  expect before == Some(Active)
  Closed
}
