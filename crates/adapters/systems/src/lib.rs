//! Reads the government's systems: procurement, accounting and the registry of acts.

pub mod accounting;
pub mod compr_ar;
pub mod contrat_ar;
mod cuit;
pub mod mcp;
pub mod ocds;
pub mod registry;
