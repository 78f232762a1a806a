"""The lines that no game reached, in a report and for `pytest --cov`."""

import json
import subprocess
import sys
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest

from clusterproof.proofs.checking.generators.code_constants import constants_in
from clusterproof.proofs.checking.judge.learner_code import code_of

HELPER = """\
def words_of(problem):
    if problem.k != 2:
        raise ValueError("never")
    return [int("".join(map(str, point)), 2) for point in problem.points]
"""
LEARNER = """\
import clusterproof as cp
import helper


class Short(cp.Parity):
    def tiny(self):
        yield [[0], [1]], 2

    def ladders(self):
        yield [cp.Size(m, 3, 2) for m in (4, 12, 70)]


@cp.invariant
def few(step):
    count = step.learner.count()
    return count <= 8


class Base:
    def observe(self, reply):
        raise NotImplementedError


@cp.claims(Short(), cp.pure, few)
class Mine(Base):
    def __init__(self, problem):
        self.words = helper.words_of(problem)
        if problem.m > 64:
            self.is_large = True

    def count(self):
        return len(set(self.words))

    def propose(self):
        return cp.Partition.from_labels(self.words)

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            raise ValueError("never")
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]
"""


@pytest.fixture(autouse=True)
def _files(_in_a_scratch_folder):
    Path("helper.py").write_text(HELPER)
    Path("mine.py").write_text(LEARNER)


@pytest.mark.parametrize("scope", [("--games", 20), ("--budget", 0.5)])
def test_a_pass_names_the_lines_that_no_game_reached(command, scope):
    result = command("check", "mine.py", *scope, "--json").document["results"][0]
    unreached = {"helper.py": [3], "mine.py": [39]}
    assert result["scope"]["lines"] == {"total": 12, "reached": 10, "unreached": unreached}
    assert "2 of 12 lines, at helper.py:3; mine.py:39" in result["summary"]


@pytest.mark.parametrize("branches", [[], ["--cov-branch"]])
def test_pytest_cov_sees_what_the_workers_ran(branches):
    gate = "import clusterproof as cp, mine\ntest_it = cp.gate(mine.Mine, games=20, jobs=1)\n"
    Path("test_it.py").write_text(gate)
    line = [sys.executable, "-m", "pytest", "--cov=.", "--cov-report=json", *branches]
    subprocess.run(line, check=True, capture_output=True)
    files = json.loads(Path("coverage.json").read_text())["files"]
    assert (files["mine.py"]["missing_lines"], files["helper.py"]["missing_lines"]) == (
        [21, 39],
        [3],
    )
    assert files["mine.py"].get("missing_branches", [[38, 39]]) == [[38, 39]]


def test_functions_that_a_librarys_object_holds_are_the_learners_code():
    table = MappingProxyType({"split": lambda: 1})
    vectorised = np.vectorize(lambda x: x)
    code = code_of(lambda problem: (table, vectorised)).code
    assert table["split"].__code__ in code and vectorised.pyfunc.__code__ in code


def test_numbers_in_a_cache_are_not_taken_for_the_authors():
    cache, limits = {1: 777, 2: (888, [999])}, (555,)
    assert constants_in(code_of(lambda problem: (cache, limits))) == [555]
