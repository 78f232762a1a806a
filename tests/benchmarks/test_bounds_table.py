"""docs/learners.md says what the code does."""

import pytest

import clusterproof as cp
from benchmarks import bounds
from clusterproof.spec.concepts.half_spaces import HalfSpaces

PAGE = bounds.PAGE.read_text(encoding="utf-8")


def test_the_table_of_bounds_is_current():
    assert bounds.TABLE.search(PAGE)[0] == bounds.table(), "run python -m benchmarks.bounds --write"


def test_a_learner_with_no_row_of_its_own_gets_one_unless_it_is_a_printed_one(monkeypatch):
    every = {row.learner for row in bounds.rows()}
    monkeypatch.setattr(bounds, "ROWS", [])
    rows = {row.learner: row for row in bounds.rows()}
    assert set(rows) == every and not every & {"Algorithm1", "Algorithm2"}
    assert "| 100; 1; 3 |" in bounds.line(rows["ClusterIntervals"])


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
