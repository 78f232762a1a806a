"""Algorithm 2 of Lelkes and Reyzin, for hyperplanes."""
