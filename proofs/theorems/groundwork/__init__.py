"""What the other results stand on: the axioms, the classes and the judge."""
