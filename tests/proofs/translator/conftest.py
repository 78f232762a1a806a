import itertools
import textwrap
from pathlib import Path

import pytest

from clusterproof.files.user_modules import load_module
from clusterproof.proofs.kernel import prove as kernel
from clusterproof.proofs.translator.verification import translate

TEMPLATE = """\
import math
from fractions import Fraction
from itertools import combinations

import clusterproof as cp
from clusterproof import theories
{header}

@cp.claims({claims})
class Mine:
    def __init__(self, problem):
        self.m, self.clusters = problem.m, cp.Partition.singletons(problem.m)
{init}

    def propose(self):
{propose}

    def observe(self, reply):
{observe}
{methods}

proof = cp.Proof(Mine)
{proof}
"""
COUNT = "cp.potential(lambda learner: len(learner.clusters) - 1)"
DEFAULTS = {
    "header": "",
    "claims": f"cp.AllPartitions(), cp.pure, {COUNT}",
    "init": "",
    "propose": "return self.clusters",
    "observe": "self.clusters = self.clusters.merged(reply.first, reply.second)",
    "methods": "",
    "proof": "",
}
DEPTHS = {"init": 8, "propose": 8, "observe": 8, "methods": 4}


@pytest.fixture
def written():
    """Loads a right learner that follows merges, with some parts of its file replaced."""
    numbers = itertools.count()

    def write(**parts):
        filled = {
            name: textwrap.indent(textwrap.dedent(text), " " * DEPTHS.get(name, 0))
            for name, text in (DEFAULTS | parts).items()
        }
        path = Path(f"mine{next(numbers)}.py")
        path.write_text(TEMPLATE.format(**filled).replace("COUNT", COUNT), encoding="utf-8")
        return load_module(str(path))

    return write


@pytest.fixture
def decided(written, monkeypatch):
    """The solver's verdict, with no games, and the goal that it stopped at."""
    # A wrong learner is tried beside a right one, which shows that these steps are enough.
    monkeypatch.setattr(kernel, "_PART_EFFORTS", (60_000,))

    def decide(**parts):
        proof = written(**parts).proof
        verification = translate(proof, proof.claims()[0])
        finding = kernel.prove(verification.theorem)
        goals = {**verification.goals, **verification.guards}
        return finding.verdict, goals.get(finding.scope.get("obligation"))

    return decide
