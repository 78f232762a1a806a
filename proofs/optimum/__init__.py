"""The fewest queries that any learner can guarantee on a small problem."""
