//! Checks the digital signatures of a PDF.
