//! Slack and Teams, against the stand-ins in `tests/judges/chat`.

mod conformance;
mod delivery;
mod drawing;
mod identities;
mod journeys;
pub mod office;
pub mod peer;
mod requests;
mod terminal;
