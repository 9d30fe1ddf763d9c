//! Reads any publisher of the Open Contracting Data Standard.
