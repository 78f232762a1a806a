"""The cryptographic lower bound and its corollaries."""
