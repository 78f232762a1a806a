"""The theorems on the earlier learners are about the declared bounds, and can go red."""

import dataclasses
from contextlib import suppress

import pytest

from clusterproof.impl.game import play
from clusterproof.impl.learners.boolean import (
    CONJUNCTION_BOUND,
    DEAD,
    DISJUNCTION_BOUND,
    ClusterConjunctions,
    TermGroups,
)
from clusterproof.impl.learners.boxes.axis_cuts import median, slab_of
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals
from clusterproof.impl.learners.boxes.noisy_intervals import NOISY_BOUND, ClusterNoisyIntervals
from clusterproof.impl.learners.boxes.rectangles import RECTANGLE_BOUND, ClusterRectangles
from clusterproof.proofs.kernel.lemmas import Lemma
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.theorems.earlier_learners import (
    boolean_conformance,
    boolean_proof,
    intervals,
    noisy_intervals_conformance,
    noisy_intervals_proof,
    rectangles_conformance,
    rectangles_proof,
)
from clusterproof.proofs.theorems.game.proof import queries
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.contract import Noisy
from clusterproof.spec.problem import Problem

TOPICS = {
    "boolean": (boolean_proof, boolean_conformance),
    "noisy_intervals": (noisy_intervals_proof, noisy_intervals_conformance),
    "rectangles": (rectangles_proof, rectangles_conformance),
}
DECLARED = {
    Disjunctions(): DISJUNCTION_BOUND,
    Conjunctions(): CONJUNCTION_BOUND,
    Intervals(): NOISY_BOUND,
    Rectangles(): RECTANGLE_BOUND,
}


@pytest.mark.parametrize("topic", TOPICS)
def test_a_bound_that_is_one_lower_is_refuted(topic):
    model, _ = TOPICS[topic]
    theorem = model.ENTRIES[0].proof()
    argument = dataclasses.replace(theorem.argument, show=queries <= model.BOUND - 1)
    assert prove(Lemma("lower", "", theorem.parameters, lambda: argument)).verdict == "refuted"


@pytest.mark.parametrize(
    ("topic", "slack"), [("boolean", 0), ("noisy_intervals", 1), ("rectangles", 0)]
)
def test_the_proved_bound_is_the_declared_one(topic, slack):
    model, tie = TOPICS[topic]
    for structure in tie.structures():
        problem = structure.game.problem
        assert structure.value(model.BOUND) + slack == DECLARED[problem.concepts].limit(problem)


@pytest.mark.parametrize(
    ("learner", "problem", "slack"),
    [
        (ClusterConjunctions, Problem([[0]], Conjunctions(), 1), 0),
        (ClusterNoisyIntervals, Problem([[0]], Intervals(), 1, contract=Noisy("1/2")), 1),
        (ClusterRectangles, Problem([[0]], Rectangles(), 1), 0),
    ],
)
def test_a_real_game_meets_the_proved_bound(learner, problem, slack):
    assert play(learner, problem, [[0]]).queries + slack == DECLARED[problem.concepts].limit(
        problem
    )


SPLIT_GROUP, ASSIGN = TermGroups.split, TermGroups._assign
VOUCHED, MERGE_BLOCKS = ClusterNoisyIntervals.vouched, ClusterNoisyIntervals.merge
CUT, OBSERVE = ClusterRectangles.cut, ClusterRectangles.observe


def peels_a_term(self, group):
    if len(group) > 1:
        self.now.groups[group[-1]] = group[-1]
    else:
        SPLIT_GROUP(self, group)


def shatters_a_group(self, group):
    if len(group) > 1:
        self.now.groups[group] = group
    else:
        SPLIT_GROUP(self, group)


def tries_odd_terms_last(self, points, start):
    groups = self.now.groups
    odd = groups[1::2].copy()
    ASSIGN(self, points, 0)
    groups[1::2] = DEAD
    with suppress(ValueError):  # A point with no even term keeps its odd one.
        ASSIGN(self, points, 0)
    groups[1::2] = odd


def nibbles(self, block):
    return VOUCHED(self, block) if block.start in self.marked else 1


def gulps(self, block):
    return min(VOUCHED(self, block) + 1, self.size(block.start, block.stop))


def forgets_old_marks(self, left, right):
    before = self.marked
    MERGE_BLOCKS(self, left, right)
    self.marked -= {start for start in before if not left.start <= start < right.stop}


def peels_a_rank(self, axis, slab, at):
    CUT(self, axis, slab, slab.start + 1)


def stays_on_the_grid(self, reply):
    OBSERVE(self, reply)
    self.on_grid[:] = True


def cuts_one_axis(self, point):
    slabs = map(slab_of, self.cuts, self.ranks[:, point].tolist())
    axis, slab = max(enumerate(slabs), key=lambda each: len(each[1]))
    self.cut(axis, slab, median(slab))


@pytest.mark.parametrize(
    ("rule", "owner", "name", "broken"),
    [
        ("boolean.halves", TermGroups, "split", peels_a_term),
        ("boolean.halves", TermGroups, "split", shatters_a_group),
        ("boolean.assigns", TermGroups, "_assign", tries_odd_terms_last),
        ("noisy_intervals.halves", ClusterIntervals, "split", intervals.Peeling.split),
        ("noisy_intervals.takes_facing_ends", ClusterNoisyIntervals, "vouched", nibbles),
        ("noisy_intervals.joins", ClusterNoisyIntervals, "merge", ClusterIntervals.merge),
        ("noisy_intervals.joins", ClusterNoisyIntervals, "merge", forgets_old_marks),
        ("rectangles.halves", ClusterRectangles, "cut", peels_a_rank),
        ("rectangles.halves", ClusterRectangles, "split", cuts_one_axis),
        ("rectangles.merges", ClusterRectangles, "observe", stays_on_the_grid),
    ],
)
def test_a_broken_learner_breaks_the_rule_for_that_step(monkeypatch, rule, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    _, tie = TOPICS[rule.partition(".")[0]]
    (finding,) = tie.ENTRIES[0].decide()
    assert finding.verdict == "refuted"
    assert finding.detail.startswith(f"{rule} is false")
    assert finding.counterexample


def test_a_learner_that_raises_refutes_its_tie(monkeypatch):
    # It marks a block that is not pure, and raises when the teacher splits that.
    monkeypatch.setattr(ClusterNoisyIntervals, "vouched", gulps)
    (finding,) = noisy_intervals_conformance.ENTRIES[0].decide()
    assert finding.verdict == "refuted"
    assert "a pure block was split" in finding.detail
