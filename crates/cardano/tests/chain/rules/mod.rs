//! The validators against transactions that the composer would never make.

mod faults;
mod model;
mod plan;
mod refusals;
mod sequences;
mod world;
