//! The chains that a deployment can live on, and their clocks.

use govexe_core::{Digest, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Network {
    /// The embedded chain. It counts slots as preprod does.
    Devnet,
    Preview,
    Preprod,
    Mainnet,
}

/// A block, by its slot and hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub slot: u64,
    pub hash: Digest,
}

impl Network {
    /// The id in addresses, which all test networks share.
    pub const fn id(self) -> u8 {
        match self {
            Self::Mainnet => 1,
            Self::Devnet | Self::Preview | Self::Preprod => 0,
        }
    }

    /// When a slot begins. Right for every slot since Shelley, from which on each lasts a second.
    pub fn time_of(self, slot: u64) -> Timestamp {
        let (first_slot, first_second): (i64, i64) = match self {
            Self::Devnet | Self::Preprod => (86_400, 1_655_769_600),
            Self::Preview => (0, 1_666_656_000),
            Self::Mainnet => (4_492_800, 1_596_059_091),
        };
        let second = (first_second - first_slot).saturating_add_unsigned(slot);
        Timestamp(jiff::Timestamp::from_second(second).unwrap_or(jiff::Timestamp::MAX))
    }
}
