//! Runs agent sessions: dispatcher, gate, journal, limits and replay.
