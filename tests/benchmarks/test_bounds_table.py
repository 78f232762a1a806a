"""docs/learners.md says what the code does."""

import pytest

import clusterproof as cp
from benchmarks import bounds
from clusterproof.impl.learners.registry import LEARNERS
from clusterproof.spec.concepts.half_spaces import HalfSpaces

PAGE = bounds.PAGE.read_text(encoding="utf-8")


def test_the_table_of_bounds_is_current():
    assert bounds.TABLE.search(PAGE)[0] == bounds.table(), "run python -m benchmarks.bounds --write"


def test_it_has_a_row_for_every_learner_but_the_printed_ones():
    assert {row.learner for row in bounds.ROWS} == set(LEARNERS) - {"Algorithm1", "Algorithm2"}


@pytest.mark.parametrize("column, d", list(enumerate((1, 2, 3, 4, 5, 40))))
def test_the_stated_limits_on_half_spaces(column, d, monkeypatch):
    row = next(line for line in PAGE.splitlines() if line.startswith("| most points"))
    most = int(row.split("|")[2 + column].replace(",", ""))
    monkeypatch.setattr("clusterproof.spec.concepts.half_spaces.sides", lambda vectors: [0])

    def curve(m):
        return cp.Problem([[t**i for i in range(1, d + 1)] for t in range(m)], HalfSpaces())

    assert curve(most).targets()
    with pytest.raises(cp.TooLarge):
        curve(most + 1).targets()
