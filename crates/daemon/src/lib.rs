//! Joins the harness to its tools and serves them.

pub mod adapters;
