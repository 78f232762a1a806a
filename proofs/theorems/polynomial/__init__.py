"""`ClusterPolynomial`, the faster learner for hyperplanes."""
