//! Datums, composing, fees, witnesses and node clients.
