"""A learner, held to its side of the contract."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy.random

from clusterproof.spec.errors import InputError, LearnerError, NotAPartition, TooLarge, WrongClass
from clusterproof.spec.learner import Factory
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection

# These say that the learner could not be tried, not that it is wrong.
_NO_FAULT = (TooLarge, WrongClass, MemoryError)


class GuardedLearner:
    """A fresh learner. What it raises becomes a `LearnerError`, with the original as its cause.

    The global generators of `random` and NumPy are seeded from the problem, so that a learner
    which draws on them can be replayed.
    """

    __slots__ = ("learner", "m")

    def __init__(self, factory: Factory, problem: Problem) -> None:
        random.seed(problem.seed)
        numpy.random.seed(problem.seed % 2**32)
        self.m = problem.m
        try:
            self.learner: Any = factory(problem)
        except _NO_FAULT:
            raise
        except Exception as error:
            raise _raised("its constructor", error) from error

    def propose(self) -> Partition:
        """A copy of the learner's proposal."""
        try:
            clusters = self.learner.propose()
            try:
                return self.read(clusters)
            except InputError as error:
                problem = f"the proposal is not a partition: {error}"
        except _NO_FAULT:
            raise
        except Exception as error:
            raise _raised("propose()", error) from error
        raise NotAPartition(problem)

    def read(self, clusters: Proposal) -> Partition:
        """The partition that the learner's answer stands for."""
        return Partition.of(clusters, self.m)

    def observe(self, reply: Rejection) -> None:
        """Tell the learner the reply."""
        try:
            self.learner.observe(reply)
        except _NO_FAULT:
            raise
        except Exception as error:
            raise _raised("observe()", error) from error


def _raised(where: str, error: Exception) -> LearnerError:
    return LearnerError(f"the learner raised in {where}: {type(error).__name__}: {error}")


@contextmanager
def borrowed_randomness() -> Iterator[None]:
    """Put the global generators back as they were, after players have seeded them."""
    states = random.getstate(), numpy.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        numpy.random.set_state(states[1])
