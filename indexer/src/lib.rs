//! Follows the chain into Postgres and answers questions about it.
