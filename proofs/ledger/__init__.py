"""The ledger's machinery: the kinds of entry, and how `verify` runs them."""
