//! Blocks over a ledger: the mempool, the clock, rollbacks, and what is looked up by hash.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

use crate::{
    Budget, DevnetError, Ledger, Parameters, Point, Rejection, TxId,
    block::Block,
    log::{Event, Log},
    rules::Output,
    transaction::Applied,
};

#[derive(Debug, Default)]
pub(crate) struct Chain {
    /// The ledger as of the last block.
    pub ledger: Ledger,
    /// The ledger with the mempool applied, so that transactions can build on each other.
    pending: Ledger,
    mempool: VecDeque<Arc<Applied>>,
    blocks: Vec<Arc<Block>>,
    /// Every block, abandoned ones included, so that a follower can be walked back through them.
    by_hash: BTreeMap<[u8; 32], Arc<Block>>,
    locations: BTreeMap<TxId, Location>,
    by_asset: BTreeMap<Vec<u8>, Vec<Location>>,
    by_address: BTreeMap<Vec<u8>, Vec<Location>>,
    clock_lead: u64,
    /// The highest slot ever used. A fork starts after it, so its blocks are new ones.
    last_slot: u64,
    log: Option<Log>,
}

/// A transaction's block, and its position there.
#[derive(Debug, Clone)]
pub(crate) struct Location {
    pub block: Arc<Block>,
    pub index: usize,
}

impl Location {
    pub fn transaction(&self) -> &Applied {
        &self.block.transactions[self.index]
    }
}

impl Chain {
    /// A new chain gets the funds and one empty block, so that there is always a tip.
    pub fn open(folder: Option<&Path>, funds: &[(Vec<u8>, u64)]) -> Result<Self, DevnetError> {
        let mut chain = Self::default();
        let mut is_new = true;
        if let Some(folder) = folder {
            let (log, events) = Log::open(folder)?;
            is_new = events.is_empty();
            for event in events {
                chain.apply(event).map_err(|refusal| DevnetError::Damaged {
                    folder: folder.into(),
                    detail: refusal.to_string(),
                })?;
            }
            chain.log = Some(log);
        }
        if is_new {
            chain.fund(funds)?;
        }
        if chain.blocks.is_empty() {
            chain.produce()?;
        }
        chain.rebuild_mempool();
        Ok(chain)
    }

    pub fn submit(&mut self, tx: &[u8]) -> Result<TxId, Rejection> {
        self.pending.slot = self.next_slot();
        let applied = self.pending.accept(tx)?;
        self.mempool.push_back(applied.clone());
        Ok(applied.id)
    }

    /// Whether a node's mempool, which holds the bytes of two blocks, would have room for this.
    pub fn has_room_for(&self, tx: &[u8]) -> bool {
        let held: usize = self.mempool.iter().map(|tx| tx.cbor.len()).sum();
        (held + tx.len()) as u64 <= 2 * self.ledger.parameters.max_block_body_size
    }

    /// Moves the clock so that the next block comes at least this long after the last.
    pub fn wait(&mut self, gap: Duration) -> Result<(), DevnetError> {
        let due = self.last_slot + gap.as_millis() as u64;
        // The mempool is not judged again, since `produce` drops what has expired.
        let event = Event::Clock(self.clock_lead + due.saturating_sub(self.next_slot()));
        self.write(&event)?;
        Ok(self.apply(event)?)
    }

    /// Makes a block of as much of the mempool as fits.
    pub fn produce(&mut self) -> Result<(), DevnetError> {
        let slot = self.next_slot();
        if self.mempool.iter().any(|tx| tx.expires.is_some_and(|end| end <= slot)) {
            self.rebuild_mempool();
        }
        let limits = &self.ledger.parameters;
        let (mut size, mut budget) = (0, Budget::default());
        let fitting = self.mempool.iter().take_while(|tx| {
            (size, budget) = (size + tx.cbor.len() as u64, budget.plus(tx.budget));
            size <= limits.max_block_body_size && budget.fits(limits.max_block_budget)
        });
        let transactions: Vec<_> = fitting.map(|tx| tx.cbor.clone().into()).collect();
        let count = transactions.len();
        self.write(&Event::Block { slot, transactions })?;
        let included: Vec<_> = self.mempool.drain(..count).collect();
        included.iter().for_each(|tx| self.ledger.apply(tx));
        self.append(slot, included);
        Ok(())
    }

    /// Makes blocks until the mempool is empty, or its first transaction fits no block.
    pub fn flush(&mut self) -> Result<(), DevnetError> {
        let mut before = usize::MAX;
        while (1..before).contains(&self.mempool.len()) {
            before = self.mempool.len();
            self.produce()?;
        }
        Ok(())
    }

    pub fn fund(&mut self, funds: &[(Vec<u8>, u64)]) -> Result<(), DevnetError> {
        let funds = funds.iter().map(|(address, lovelace)| (address.clone().into(), *lovelace));
        self.record(Event::Funds(funds.collect()))
    }

    pub fn roll_back(&mut self, count: usize) -> Result<(), DevnetError> {
        if count >= self.blocks.len() {
            return Err(DevnetError::TooDeep { count, most: self.blocks.len() - 1 });
        }
        self.record(Event::RollBack(count))
    }

    pub fn set_parameters(&mut self, parameters: Parameters) -> Result<(), DevnetError> {
        self.record(Event::Parameters(parameters))
    }

    pub fn advance_clock(&mut self, by: Duration) -> Result<(), DevnetError> {
        self.record(Event::Clock(self.clock_lead + by.as_millis() as u64))
    }

    pub fn close_log(&mut self) {
        self.log = None;
    }

    fn record(&mut self, event: Event) -> Result<(), DevnetError> {
        self.write(&event)?;
        self.apply(event)?;
        self.rebuild_mempool();
        Ok(())
    }

    fn write(&mut self, event: &Event) -> std::io::Result<()> {
        self.log.as_mut().map_or(Ok(()), |log| log.append(event))
    }

    fn apply(&mut self, event: Event) -> Result<(), Rejection> {
        match event {
            Event::Funds(funds) => {
                for (address, lovelace) in funds {
                    self.ledger.fund(&address, lovelace);
                }
            }
            Event::Block { slot, transactions } => {
                let mut included = vec![];
                for cbor in transactions {
                    let tx = Arc::new(Applied::unjudged(&cbor, self.ledger.view())?);
                    self.ledger.apply(&tx);
                    included.push(tx);
                }
                self.append(slot, included);
            }
            Event::RollBack(count) => (0..count).for_each(|_| self.abandon_last()),
            Event::Parameters(parameters) => self.ledger.parameters = parameters,
            Event::Clock(lead) => self.clock_lead = lead,
        }
        Ok(())
    }

    fn append(&mut self, slot: u64, transactions: Vec<Arc<Applied>>) {
        let parent = self.blocks.last().map(|block| block.point);
        let protocol = self.ledger.parameters.protocol_major;
        let block = Arc::new(Block::forge(parent, slot, protocol, transactions));
        for (index, tx) in block.transactions.iter().enumerate() {
            let location = Location { block: block.clone(), index };
            for asset in assets_moved_by(tx) {
                self.by_asset.entry(asset).or_default().push(location.clone());
            }
            for address in addresses_used_by(tx) {
                self.by_address.entry(address.clone()).or_default().push(location.clone());
            }
            self.locations.insert(tx.id, location);
        }
        (self.last_slot, self.ledger.slot) = (slot, slot);
        self.by_hash.insert(block.point.hash, block.clone());
        self.blocks.push(block);
    }

    fn abandon_last(&mut self) {
        let Some(block) = self.blocks.pop() else { return };
        for tx in block.transactions.iter().rev() {
            self.ledger.undo_last();
            self.locations.remove(&tx.id);
            for asset in assets_moved_by(tx) {
                self.by_asset.entry(asset).or_default().pop();
            }
            for address in addresses_used_by(tx) {
                self.by_address.get_mut(address).and_then(Vec::pop);
            }
        }
    }

    /// Judges the mempool again, and drops what can no longer land, as a node does.
    fn rebuild_mempool(&mut self) {
        self.pending = self.ledger.clone();
        for tx in std::mem::take(&mut self.mempool) {
            if let Err(refusal) = self.submit(&tx.cbor) {
                tracing::debug!(tx = hex::encode(tx.id), %refusal, "dropped from the mempool");
            }
        }
    }

    fn next_slot(&self) -> u64 {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        (now + self.clock_lead).max(self.last_slot + 1)
    }

    pub fn tip(&self) -> &Arc<Block> {
        &self.blocks[self.blocks.len() - 1]
    }

    pub fn block_at(&self, height: u64) -> Option<&Arc<Block>> {
        self.blocks.get(height as usize)
    }

    /// Any block ever made, abandoned or not.
    pub fn block(&self, hash: &[u8]) -> Option<&Arc<Block>> {
        self.by_hash.get(hash)
    }

    pub fn includes(&self, point: Point) -> bool {
        self.block_at(point.height).is_some_and(|block| block.point == point)
    }

    pub fn location(&self, tx: &[u8]) -> Option<&Location> {
        self.locations.get(tx)
    }

    pub fn moves_of(&self, asset: &[u8]) -> &[Location] {
        self.by_asset.get(asset).map_or(&[], Vec::as_slice)
    }

    pub fn uses_of(&self, address: &[u8]) -> &[Location] {
        self.by_address.get(address).map_or(&[], Vec::as_slice)
    }
}

fn addresses_used_by(tx: &Applied) -> BTreeSet<&Vec<u8>> {
    tx.consumed.iter().chain(&tx.produced).map(|utxo| &utxo.address).collect()
}

fn assets_moved_by(tx: &Applied) -> BTreeSet<Vec<u8>> {
    let outputs =
        tx.consumed.iter().chain(&tx.produced).flat_map(|utxo| Output::decode(&utxo.cbor));
    outputs.flat_map(|output| output.assets.into_keys()).collect()
}
