"""The two learners for hyperplanes, and the exact geometry that they need."""
