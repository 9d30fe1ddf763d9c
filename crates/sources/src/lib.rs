//! What the adapters share: their contract, fetching, and tables as people save them.
