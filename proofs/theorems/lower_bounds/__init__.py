"""The counting bound, and exact optima of small games."""
