"""Immutable values for learners that are to be proved. `proofs/library` has their contracts."""
