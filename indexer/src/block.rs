//! Picks out of a block what concerns the deployment.

use govexe_cardano::{Deployment, Observed, Point, PublicKey, observe};
use govexe_core::{Digest, KeyHash, TxHash};
use pallas::ledger::traverse::{MultiEraBlock, MultiEraTx};

use crate::{Head, IndexError, Tip};

/// Anyone can put data on chain that nests 16,000 deep, and decoding it recurses.
const STACK_BYTES: usize = 64 << 20;

pub(crate) struct Block {
    pub height: u64,
    pub point: Point,
    pub parent: Option<Digest>,
    /// Without those whose scripts failed.
    transactions: Vec<BlockTx>,
}

pub(crate) struct BlockTx {
    pub id: TxHash,
    pub fee: u64,
    pub cbor: Vec<u8>,
    signers: Vec<KeyHash>,
}

pub(crate) struct Found {
    pub block: Tip,
    pub tx: BlockTx,
    pub outputs: Vec<Observed>,
}

impl Block {
    pub fn decode(slot: u64, cbor: &[u8]) -> Result<Self, IndexError> {
        stacker::grow(STACK_BYTES, || {
            let block = MultiEraBlock::decode(cbor)
                .map_err(|cause| IndexError::Undecodable { slot, cause: cause.to_string() })?;
            Ok(Self {
                height: block.number(),
                point: Point { slot: block.slot(), hash: Digest::new(*block.hash()) },
                parent: block.header().previous_hash().map(|hash| Digest::new(*hash)),
                transactions: block
                    .txs()
                    .iter()
                    .filter(|tx| tx.is_valid())
                    .map(BlockTx::of)
                    .collect(),
            })
        })
    }

    /// Moves `head` on to this block, and gives the transactions to keep: those that move our
    /// tokens, and those that the operator signed, whose fate the wallet needs to know.
    pub fn advance(self, deployment: &Deployment, head: &mut Head) -> Vec<Found> {
        let block = *head.tip.insert(Tip::new(deployment, self.height, self.point));
        let keep = |tx: BlockTx| {
            let outputs = observe(deployment, &tx.cbor);
            outputs.iter().for_each(|output| head.absorb(output));
            let is_operators =
                head.book().is_ok_and(|book| tx.signers.contains(&book.value.operator));
            (is_operators || !outputs.is_empty()).then_some(Found { block, tx, outputs })
        };
        self.transactions.into_iter().filter_map(keep).collect()
    }
}

impl BlockTx {
    fn of(tx: &MultiEraTx) -> Self {
        let keys = tx.vkey_witnesses().iter().flat_map(|witness| witness.vkey[..].try_into());
        Self {
            id: TxHash::new(*tx.hash()),
            fee: tx.fee().unwrap_or_default(),
            cbor: tx.encode(),
            signers: keys.map(|public| PublicKey(public).hash()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Conway block of one empty transaction, with this datum among its witnesses.
    fn block_with(datum: &[u8]) -> Vec<u8> {
        let hash = [&[0x58, 32][..], &[0; 32]].concat();
        let parts: [&[u8]; 7] = [
            &[0x82, 7, 0x85, 0x82, 0x8a, 1, 2, 0xf6, 0x40, 0x40, 0x82, 0x40, 0x40, 0],
            &hash,
            &[0x84, 0x40, 0, 0, 0x40, 0x82, 10, 0, 0x40],
            &[0x81, 0xa3, 0, 0x80, 1, 0x80, 2, 0],
            &[0x81, 0xa1, 4, 0x81],
            datum,
            &[0xa0, 0x80],
        ];
        parts.concat()
    }

    #[test]
    fn the_deepest_datum_that_fits_a_transaction_does_not_stop_the_index() {
        let datum = [vec![0x81; 16_000], vec![0]].concat();
        let block = Block::decode(2, &block_with(&datum)).unwrap();
        assert!(block.transactions[0].cbor.len() > datum.len());
    }

    #[test]
    fn a_block_of_an_unknown_era_asks_for_an_upgrade() {
        let mut block = block_with(&[0]);
        block[1] = 23;
        let error = Block::decode(2, &block).err().unwrap();
        assert!(error.to_string().contains("upgrade govexe"), "{error}");
    }
}
