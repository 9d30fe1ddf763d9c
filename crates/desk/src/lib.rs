//! Drafts out for signature, the operator's wallet and submission.
