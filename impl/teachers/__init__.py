"""Teachers that a program plays: what they see, and how they choose a reply."""
