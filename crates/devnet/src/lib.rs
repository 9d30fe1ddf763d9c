//! An embedded Cardano ledger that refuses what a node refuses.
