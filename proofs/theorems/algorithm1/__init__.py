"""Algorithm 1 of Lelkes and Reyzin, for linear functionals."""
