"""The game itself: its contract, its loop, and the facts that hold for every learner."""
