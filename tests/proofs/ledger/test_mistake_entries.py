"""The entries which show that a check can fail, or that a bound bites, can themselves fail."""

from dataclasses import replace

from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.mistake_entries import at_scale, bites, can_fail
from clusterproof.proofs.theorems.earlier_learners.intervals import Peeling, last_apart
from clusterproof.proofs.verdicts import Verdict

(RIGHT,) = candidates(ClusterIntervals)


class Deaf(ClusterIntervals):
    def observe(self, reply):
        pass


def verdict(entry, *arguments):
    return entry(*arguments).decide()[0].verdict


def test_a_mistake_is_no_witness_unless_only_the_wrong_learner_fails():
    case = lambda: last_apart(8)  # noqa: E731
    assert verdict(can_fail, RIGHT, "splits_halve", Peeling, case) is Verdict.WITNESSED
    assert verdict(can_fail, RIGHT, "splits_halve", ClusterIntervals, case) is Verdict.UNKNOWN
    broken = replace(RIGHT, factory=Peeling)
    assert verdict(can_fail, broken, "splits_halve", Peeling, case) is Verdict.UNKNOWN


def test_large_games_refute_too_many_queries_or_splits():
    size = 500, 1, 3
    assert verdict(at_scale, RIGHT, size, most_splits) is Verdict.SAMPLED
    assert verdict(at_scale, replace(RIGHT, factory=Peeling), size) is Verdict.REFUTED
    assert verdict(at_scale, RIGHT, size, lambda problem: 3) is Verdict.REFUTED


def test_a_bound_that_is_not_below_m_shows_nothing():
    (right,) = candidates(ClusterRectangles)
    assert verdict(at_scale, right, (200, 2, 2)) is Verdict.VACUOUS
    assert verdict(bites, right, (200, 2, 2)) is Verdict.UNKNOWN


def test_a_learner_that_never_finishes_neither_keeps_its_bound_nor_shows_that_it_bites():
    size, deaf = (500, 1, 3), replace(RIGHT, factory=Deaf)
    assert verdict(at_scale, deaf, size) is Verdict.REFUTED
    assert verdict(bites, RIGHT, size) is Verdict.WITNESSED
    assert verdict(bites, deaf, size) is Verdict.UNKNOWN
