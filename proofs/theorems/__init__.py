"""The ledger's entries, with a folder for each topic."""
