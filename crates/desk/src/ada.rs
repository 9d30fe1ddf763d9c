//! Amounts of ada, as an operator reads them.

use std::fmt;

use serde::{Serialize, Serializer};

const LOVELACE: u64 = 1_000_000;

/// Held in lovelace; shown, and written in JSON, as a decimal string of ada.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ada(pub u64);

impl Ada {
    pub const fn whole(ada: u32) -> Self {
        Self(ada as u64 * LOVELACE)
    }

    pub fn total<'a>(coins: impl IntoIterator<Item = &'a govexe_cardano::Utxo>) -> Self {
        Self(coins.into_iter().map(|coin| coin.lovelace()).sum())
    }
}

impl fmt::Display for Ada {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:06}", self.0 / LOVELACE, self.0 % LOVELACE)
    }
}

impl Serialize for Ada {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
