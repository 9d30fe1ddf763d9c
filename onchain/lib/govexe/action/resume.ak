//// Resume restarts a suspended project. Nothing can come in between, so the `previous` of its
//// datum names the Suspend.

use govexe/types.{Active, Status, Suspended}

pub fn outcome(before: Option<Status>) -> Status {
  /// only a suspended project is resumed
  expect before == Some(Suspended)
  Active
}
