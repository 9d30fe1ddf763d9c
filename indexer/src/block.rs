//! Picks out of a block what concerns the deployment.

use govexe_cardano::{Deployment, Observed, Point, PublicKey, observe};
use govexe_core::{Digest, KeyHash, TxHash};
use pallas::ledger::traverse::{MultiEraBlock, MultiEraTx};

use crate::{Head, IndexError, Tip};

pub(crate) struct Block<'a> {
    pub tip: Tip,
    pub parent: Option<Digest>,
    decoded: MultiEraBlock<'a>,
}

pub(crate) struct Found {
    pub block: Tip,
    pub tx: TxHash,
    pub fee: u64,
    pub cbor: Vec<u8>,
    pub outputs: Vec<Observed>,
}

impl<'a> Block<'a> {
    pub fn decode(deployment: &Deployment, slot: u64, cbor: &'a [u8]) -> Result<Self, IndexError> {
        let decoded = MultiEraBlock::decode(cbor)
            .map_err(|cause| IndexError::Undecodable { slot, cause: cause.to_string() })?;
        let point = Point { slot: decoded.slot(), hash: Digest::new(*decoded.hash()) };
        let parent = decoded.header().previous_hash().map(|hash| Digest::new(*hash));
        Ok(Self { tip: Tip::new(deployment, decoded.number(), point), parent, decoded })
    }

    /// Moves `head` on to this block, and gives the transactions to keep: those that move our
    /// tokens, and those that the operator signed, whose fate the wallet needs to know.
    pub fn advance(&self, deployment: &Deployment, head: &mut Head) -> Vec<Found> {
        head.tip = Some(self.tip);
        let mut found = Vec::new();
        for tx in self.decoded.txs().iter().filter(|tx| tx.is_valid()) {
            let cbor = tx.encode();
            let outputs = observe(deployment, &cbor);
            outputs.iter().for_each(|output| head.absorb(output));
            if !outputs.is_empty() || head.book().is_ok_and(|book| signs(book.value.operator, tx)) {
                let (id, fee) = (TxHash::new(*tx.hash()), tx.fee().unwrap_or_default());
                found.push(Found { block: self.tip, tx: id, fee, cbor, outputs });
            }
        }
        found
    }
}

fn signs(key: KeyHash, tx: &MultiEraTx) -> bool {
    let mut keys = tx.vkey_witnesses().iter().flat_map(|witness| witness.vkey[..].try_into());
    keys.any(|public| PublicKey(public).hash() == key)
}
