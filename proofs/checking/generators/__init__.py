"""Making up the problems, targets and teachers of the games that are played."""
