//! The write-once evidence store and the private Postgres cluster.
