"""The learner for linear functionals."""
