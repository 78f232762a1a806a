"""The numbers that a learner's author wrote down, so that cases can be built around them."""

from __future__ import annotations

from clusterproof.proofs.checking.judge.learner_code import LearnerCode

#: Smaller numbers are met anyway, and larger ones would make every game slow.
WORTH_TRYING = range(9, 2**1024)


def constants_in(learner: LearnerCode) -> list[int]:
    """The integers above 8 in the learner's code and in what that code names.

    A limit, a modulus or a block size that the author wrote down is where a bug would hide.
    """
    found: set[int] = set()
    for item in learner.objects:
        if type(item) is int:
            found.add(abs(item))
        elif type(item) is float and 0 < abs(item) < 1e300:
            # A tolerance such as 1e-9 stands for its reciprocal.
            found.add(round(max(abs(item), 1 / max(abs(item), 1e-300))))
    return sorted(value for value in found if value in WORTH_TRYING)
