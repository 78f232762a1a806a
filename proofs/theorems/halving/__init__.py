"""The halving learner, for any finite class."""
