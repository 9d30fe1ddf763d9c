//// Annul ends a project, suspended or not. No action follows it, so its last datum never moves.

use govexe/types.{Active, Annulled, Status, Suspended}

pub fn outcome(before: Option<Status>) -> Status {
  /// only an active or suspended project is annulled
  expect before == Some(Active) || before == Some(Suspended)
  Annulled
}
