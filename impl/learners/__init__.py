"""Learners, with a folder for each family that has helpers. Each declares its own claims."""
