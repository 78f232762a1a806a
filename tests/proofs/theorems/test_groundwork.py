"""A change to a class, the referee, the floor, the game loop or a default turns a result red."""

import inspect
import sys
import textwrap
from itertools import product
from typing import get_args

import pytest

import clusterproof as cp
from clusterproof.impl import game
from clusterproof.impl.learners import registry
from clusterproof.proofs.checking.engines.exhaustive.state_search import Search
from clusterproof.proofs.checking.generators.classes.unstructured import AllPartitionsCases
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.theorems.groundwork import classes, referee_controls
from clusterproof.proofs.theorems.shipped import default_learners
from clusterproof.spec.algebra import coordinate_ranks
from clusterproof.spec.concepts import linear
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.invariants import (
    FINISHES,
    PARTITIONS,
    Judgeable,
    Potential,
    Predicate,
    QueryBound,
    WorstCase,
)

ENTRIES = {entry.headings[0].claim: entry for entry in declared(Entry)}
SPECIFIED = {each.concepts.slug: each for each in declared(classes.Specified)}


def decide(claim):
    (finding,) = ENTRIES[claim].decide()
    return finding


def edit(monkeypatch, function, old, new):
    """Change the text of a function, wherever it has been imported."""
    source, made = textwrap.dedent(inspect.getsource(function)), {}
    assert old in source
    exec(source.replace(old, new), vars(sys.modules[function.__module__]), made)
    monkeypatch.setattr(function, "__code__", made[function.__name__].__code__)


def test_every_kind_of_invariant_has_controls_on_both_sides():
    every = [control for _, listed in referee_controls.CONTROLS.values() for control in listed()]
    for verdict in ("green", "refuted"):
        covered = [each.invariant for each in every if each.verdict == verdict]
        assert PARTITIONS in covered and FINISHES in covered
        for kind in (*get_args(Judgeable), QueryBound, WorstCase):
            assert any(isinstance(invariant, kind) for invariant in covered)


CUBE = list(product((0, 1), repeat=3))


@pytest.mark.parametrize(
    ("slug", "points", "k", "count"),
    [
        ("parity", CUBE, 2, 8),
        ("linear_3", list(product(range(3), repeat=2)), 3, 5),
        ("linear_4", [(0, 0), (1, 0), (2, 0), (3, 0)], 4, 2),
        ("half_spaces", CUBE, 2, 104 // 2),  # threshold functions, less their complements
        ("hyperplanes", [(0, 0), (1, 1), (2, 2), (0, 1)], 2, 1),
        ("intervals", [(x,) for x in (3, 0, 5, 1, 4, 2)], 3, 1 + 5 + 10),
        ("conjunctions", list(product((0, 1), repeat=2)), 4, 1 + 2 + 4 + 1),
        ("disjunctions", CUBE, 3, 1 + 3),
    ],
)
def test_the_definitions_give_the_known_counts(slug, points, k, count):
    is_target = SPECIFIED[slug].definition(classes.exact_rows(points))
    assert sum(map(is_target, partitions(len(points), k))) == count


def test_the_scope_gives_the_shapes_of_the_chosen_problems():
    finding = decide("classes.intervals.members")
    assert finding.verdict == "exhaustive" and "63 chosen problems (m ≤ 6" in finding.summary
    assert sum(shape["count"] for shape in finding.scope["shapes"]) == 63


def test_problems_on_which_everything_is_a_target_show_nothing():
    assert classes.compare(SPECIFIED["intervals"], [([[0], [1]], 2)]).verdict == "vacuous"


@pytest.mark.parametrize(
    ("claim", "function", "old", "new", "says"),
    [
        ("classes.intervals.members", cp.Intervals.contains, "> size", "> size + 1", "takes in"),
        ("classes.rectangles.members", coordinate_ranks._exact_ranks,
         "math.lcm(*denominators)", "max(denominators)", "`contains`"),
        ("classes.rectangles.members", coordinate_ranks.ranks, '"iu"', '"iuf"', "`contains`"),
        ("classes.half_spaces.members", cp.HalfSpaces.contains,
         "(above, below)", "(above[1:] or above, below)", "takes in"),
        ("classes.disjunctions.members", cp.Disjunctions.contains, ".all()", ".any()", "takes in"),
        ("classes.disjunctions.members", cp.Disjunctions.targets, "[:k]", "[:2]", "leaves out"),
        ("classes.linear_5.members", linear._separable,
         "count * (count - 1) // 2", "count", "takes in"),
        ("classes.hyperplanes.members", cp.Problem.target,
         "not self.concepts.contains(self.points, self.k, target)", "False", "`Problem.target`"),
        ("classes.intervals.draws", cp.Intervals.sample, '"right")', '"right") % 2', "`sample`"),
        ("classes.half_spaces.draws", cp.HalfSpaces.contains, "below)", "below[:5])", "takes in"),
        ("classes.all_partitions.draws", AllPartitionsCases.hard_case,
         "min(k, m)", "min(k + 1, m)", "`hard_case`"),
        ("referee.potential", Potential.violation, "now < 0 or ", "", "(2, 1, -1)"),
        ("referee.potential", Search._judge, "if referee.potentials", "if False", "the explorer"),
        ("referee.potential", Referee.on_learner, "potentials:", "potentials[:1]:", "other claims"),
        ("referee.queries_at_most", QueryBound.limit, "floor", "ceil", "3.5"),
        ("referee.worst_case", WorstCase.limit, "at_most", "at_most + 1", "at_most=3"),
        ("referee.pure", Search._judge, "if impure", "if impure == alive", "the explorer"),
        ("referee.predicate", Predicate.violation,
         "if value else", "if value is not False else", "NumPy's False"),
        ("referee.proposes_partitions", game.GuardedLearner.propose,
         "NotAPartition", "LearnerError", "should be refuted"),
        ("referee.finishes", Referee.__init__, "= longest", "= 1 + longest", "past the limit"),
        ("referee.floor", floor.is_informative, "1 < len", "0 < len", "one cluster"),
        ("referee.floor", Potential.could_fail_in, "queries > 1", "queries", "one query"),
        ("contract.enforced", game.held_to_contract,
         "if not is_legal", "if isinstance(reply, Split) and not is_legal", "lets through"),
        ("contract.enforced", game.held_to_contract,
         "if not is_legal", "if isinstance(reply, Merge) or not is_legal", "refuses the legal"),
        ("defaults.finish", registry._own_learner, " and pure in each.invariants", "", "should be"),
    ],
)  # fmt: skip
def test_an_edit_is_refuted(monkeypatch, claim, function, old, new, says):
    edit(monkeypatch, function, old, new)
    finding = decide(claim)
    assert finding.verdict == "refuted" and says in finding.detail


def test_a_documented_default_that_does_not_finish_is_refuted(monkeypatch):
    line = cp.Problem([[0], [1], [2], [3]], cp.Intervals(), 2, contract=cp.Noisy("1/2"))
    monkeypatch.setattr(default_learners, "best_learner", lambda *_: cp.ClusterIntervals)
    monkeypatch.setattr(default_learners, "_cases", lambda: [(line, "ClusterIntervals")])
    monkeypatch.setattr(default_learners, "shipped_candidates", list)
    finding = decide("defaults.finish")
    assert finding.verdict == "refuted" and "does not finish" in finding.detail


def test_a_check_that_skips_the_floor_is_not_green(monkeypatch):
    monkeypatch.setattr(
        "clusterproof.proofs.checking.judge.verdict_from_tally.held_to_floor",
        lambda finding, *_: finding,
    )
    finding = decide("referee.floor.in_check")
    assert finding.verdict == "unknown" and "sampled" in finding.detail
