//! Reads COMPR.AR open data.
