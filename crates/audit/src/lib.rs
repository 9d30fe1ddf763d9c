//! Verifies a history or a pack without trusting the operator.
