"""A teacher that holds every possible target as formulas, and asks Z3 for a bad one."""
