//! What a verifier asks of whoever serves the chain. None of the answers is believed unchecked.

mod blockfrost;

use govexe_core::{Digest, TxHash};
use serde::{Deserialize, Serialize};

pub use self::blockfrost::{Routes, unexpected};
use crate::{Address, OutRef};

pub type Answer<T> = Result<T, ProviderError>;

pub trait Provider {
    /// The bytes of the transaction with this id.
    fn transaction(&self, tx: TxHash) -> impl Future<Output = Answer<Option<Vec<u8>>>>;

    /// The transactions that moved an asset in the blocks from a height on, oldest first.
    fn moves(&self, asset: &str, from: u64) -> impl Future<Output = Answer<Vec<Sighting>>>;

    /// The transactions that spent from an address or paid to it, from a height on, oldest first.
    fn uses(&self, address: &Address, from: u64) -> impl Future<Output = Answer<Vec<Sighting>>>;

    /// The block at a height, or else the latest.
    fn block(&self, height: Option<u64>) -> impl Future<Output = Answer<Option<Block>>>;

    /// The unspent output at an address that holds a token of which there is only one.
    fn holder(
        &self,
        address: &Address,
        asset: &str,
    ) -> impl Future<Output = Answer<Option<OutRef>>>;

    /// The transactions whose notes cite a handover, or `None` if the provider cannot list them all.
    fn citing(&self, handover: TxHash) -> impl Future<Output = Answer<Option<Vec<TxHash>>>>;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProviderError {
    #[error("the provider's settings are wrong: {0}")]
    Settings(String),
    #[error("the provider wants a valid API key for this network. Set BLOCKFROST_PROJECT_ID")]
    Denied,
    #[error("the API key's daily quota is used up. It starts again at midnight UTC")]
    QuotaUsed,
    #[error("the provider has banned this address for too many requests. Wait, or use another")]
    Banned,
    #[error("the provider keeps asking for fewer requests. Try again later")]
    TooFast,
    #[error("the provider did not answer: {0}")]
    Unreachable(String),
    #[error(
        "the answer to {path} makes no sense: {detail}. Check that the URL is a Blockfrost API's"
    )]
    Unexpected { path: String, detail: String },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    pub height: u64,
    pub hash: Digest,
}

/// A transaction, and where the provider says that it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    pub block_height: u64,
    pub tx_index: u32,
    /// In seconds of Unix time.
    pub block_time: i64,
    pub tx_hash: TxHash,
}
