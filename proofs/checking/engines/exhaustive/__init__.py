"""Playing every game of a small problem."""
