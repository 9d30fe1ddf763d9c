//// Create turns a blank into a project. Nothing else can be done with a blank.

use govexe/types.{Active, Status}

pub fn outcome(before: Option<Status>) -> Status {
  /// only a blank is created
  expect before == None
  Active
}
