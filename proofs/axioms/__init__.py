"""What theorems trust: textbook axioms, each beside the real algebra that it is tested on."""
