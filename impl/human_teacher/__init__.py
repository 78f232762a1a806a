"""A person as the teacher: no target on file, and replies that may contradict each other."""
