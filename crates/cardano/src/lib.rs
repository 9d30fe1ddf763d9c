//! Datums, composing, fees, witnesses and node clients.

mod address;
pub mod blockfrost;
mod blueprint;
mod compose;
pub mod datum;
mod deployment;
mod envelope;
mod error;
mod evaluate;
mod key;
mod nesting;
mod network;
pub mod node;
mod note;
mod observe;
mod params;
mod signing;
mod transaction;
mod utxo;
mod witness;

pub use address::{Address, ScriptHash};
pub use blueprint::Blueprint;
pub use compose::{ComposeError, Composer, Deployed, Governing, Sources, deploy, pay};
pub use datum::Book;
pub use deployment::{Deployment, Script, Scripts};
pub use error::{DecodeError, FileError};
pub use evaluate::{Refusal, evaluate};
pub use key::{PublicKey, Signature, SigningKey};
pub use network::{Network, Point};
pub use note::Note;
pub use observe::{Content, Observed, observe, token};
pub use params::{Budget, Params, Ratio};
pub use signing::{Decision, Documents, InspectError, Inspection, SigningFile};
pub use transaction::Transaction;
pub use utxo::{OutRef, Utxo};
pub use witness::{Witness, WitnessError};
