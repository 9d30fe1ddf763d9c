//! Reads CONTRAT.AR open data.
