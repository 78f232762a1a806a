"""Hypothesis strategies for problems, targets and teachers."""

from clusterproof.proofs.checking.hypothesis_strategies import cases, partitions, problems, teachers

__all__ = ["cases", "partitions", "problems", "teachers"]
