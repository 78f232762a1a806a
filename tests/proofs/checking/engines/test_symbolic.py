"""The symbolic teacher: its formulas against enumeration, and its place in `check`."""

import os
import runpy
from collections import Counter
from functools import partial

import pytest

import clusterproof as cp
from benchmarks.topics.symbolic import Covers, Hulls
from clusterproof.proofs.checking.engines.engine import Task, run_engine
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.symbolic import teacher as engine
from clusterproof.proofs.checking.engines.symbolic.class_encodings import encoding_of
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_games, symbolic_share
from clusterproof.proofs.checking.engines.symbolic.version_space import SymbolicSpace
from clusterproof.proofs.checking.generators.draw import draw_case
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.tally import Count, Rung
from clusterproof.proofs.kernel.terms import any_of
from clusterproof.proofs.kernel.z3_solver import GaveUp, Inquiry
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.transcript import Round

LISTED = cp.Explicit([[[0, 1], [2, 3, 4]], [[0, 4], [1], [2, 3]], [[0, 1, 2, 3, 4]]])
CLASSES = [
    *((cp.Linear(q), dim, q) for q, dim in ((2, 3), (3, 2), (4, 2), (5, 2), (8, 2), (9, 1))),
    (cp.Hyperplanes(), 1, 3),
    (cp.Hyperplanes(), 2, 1),
    (cp.Hyperplanes(), 2, 3),
    (cp.Hyperplanes(), 3, 2),
    *((HalfSpaces(), dim, 2) for dim in (1, 2, 3)),
    (cp.AllPartitions(), 1, 4),
    (LISTED, 1, 3),
    (cp.Intervals(), 1, 4),
    (cp.Rectangles(), 2, 3),
    (cp.Disjunctions(), 4, 3),
    (cp.Conjunctions(), 3, 3),
]
LINE = [Rung(cp.Size(30, 1, 2))]


def run(engine, candidate, rungs, seed, games):
    return run_engine(candidate, engine, Task(seed, games, rungs=rungs))


def candidate(concepts, learner=Hulls, *invariants, **options):
    return candidates(learner, cp.claims(concepts, *(invariants or [cp.pure]), **options))[0]


def possible_on(problem, assuming=(), **options):
    concepts = problem.concepts
    return SymbolicSpace(
        candidate(concepts, assuming=assuming), problem, encoding_of(concepts), **options
    )


def admitted(possible, problem):
    """What the formulas alone allow, with no confirming in Python."""
    return set(filter(possible.admits, partitions(problem.m, problem.m)))


@pytest.mark.parametrize(("concepts", "dim", "k"), CLASSES, ids=repr)
def test_the_formulas_allow_just_the_listed_targets(concepts, dim, k):
    for seed in range(5):
        problem, _ = draw_case(candidate(concepts), Dice(seed), cp.Size(5, dim, k), hard=seed > 0)
        assert admitted(possible_on(problem, effort=10**7), problem) == set(problem.targets())


@pytest.mark.parametrize("contract", [TRUTHFUL, *map(cp.Noisy, ("1/3", "1/2", "2/3"))], ids=repr)
def test_replies_and_questions_agree_with_the_contract(contract):
    problem = cp.Problem([(i,) for i in range(5)], cp.AllPartitions(), 3, contract=contract)
    rng, offers, answers = Dice(0), list(partitions(5, 5)), Counter()
    for _ in range(12):
        possible, alive = possible_on(problem), set(problem.targets())
        target = rng.choice(problem.targets())
        for proposal in rng.sample([each for each in offers if each != target], 4):
            for asked in rng.sample(offers, 8):
                parting = possible.making_impure(asked)
                assert parting in ({each for each in alive if not asked.refines(each)} or {None})
                answers[parting is None] += 1
            assert possible.other_than(target) in (alive - {target} or {None})
            reply = rng.choice(cp.legal_replies(proposal, target, contract))
            possible.hear(Round(proposal, reply))
            alive = {each for each in alive if contract.allows(reply, proposal, each)}
            assert admitted(possible, problem) == alive
            answers[type(reply)] += 1
    assert answers.keys() == {True, False, cp.Split, cp.Merge}


def test_only_targets_that_meet_the_assumptions_are_offered():
    problem = cp.Problem([(i,) for i in range(4)], cp.Intervals(), 3)
    whole = cp.Partition([range(4)])
    exact = admitted(possible_on(problem, cp.exactly_k), problem)
    assert exact == {each for each in problem.targets() if len(each) == 3}
    wanted = cp.Partition([[0], [1, 2], [3]])
    assert possible_on(problem, lambda _, target: target == wanted).making_impure(whole) == wanted
    assert possible_on(problem, lambda _, target: target == whole).making_impure(whole) is None
    longer = cp.Problem([(i,) for i in range(20)], cp.Intervals(), 3)
    with pytest.raises(GaveUp):
        possible_on(longer, lambda *_: False).making_impure(cp.Partition([range(20)]))


class OneCluster(cp.Intervals):
    """Its sampler never parts two points, so only the solver can."""

    def sample(self, rng, m, dim, k):
        return [(i,) for i in range(m)], [0] * m

    hard_case = sample

    def tiny(self):
        yield [(0,)], 2

    def ladders(self):
        yield [cp.Size(m, 1, 2) for m in (2, 12)]


class JoinsTheEnds(Hulls):
    def forced(self, members):
        return super().forced(members) | (members.sum() >= 4)


class Whole:
    """Proposes one cluster, and after a split follows merges."""

    def __init__(self, problem):
        self.proposal = cp.Partition([range(problem.m)])

    def propose(self):
        return self.proposal

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.proposal = cp.Partition.singletons(self.proposal.m)
        else:
            self.proposal = self.proposal.merged(reply.first, reply.second)


def test_check_refutes_a_join_that_no_sampled_target_exposes():
    assert not run(random_games, candidate(OneCluster(), JoinsTheEnds), LINE, 0, 50).breaches
    result = cp.check(JoinsTheEnds, OneCluster(), cp.pure, games=250, jobs=1)["pure"]
    assert (result.verdict, result.counterexample.problem.m) == ("refuted", 5)
    assert cp.load_game(result.saved).rounds == result.counterexample.rounds


def test_the_teacher_prolongs_a_game_that_its_first_target_would_end():
    hasty = candidate(OneCluster(), Whole, cp.queries_at_most(lambda p: 1))
    assert not run(random_games, hasty, LINE, 0, 20).breaches
    assert run(symbolic_games, hasty, LINE, 0, 3).breaches.keys() == {"queries_at_most"}


@pytest.mark.parametrize(
    ("learner", "concepts", "size"),
    [
        (Hulls, cp.Rectangles(), (16, 2, 3)),
        (Hulls, cp.Conjunctions(), (16, 6, 3)),
        (Covers, cp.Disjunctions(), (16, 8, 3)),
        (cp.ClusterHyperplanes, cp.Hyperplanes(), (12, 2, 3)),
        (cp.ClusterFunctional, cp.Linear(4), (10, 3, 4)),
    ],
)
def test_a_correct_learner_passes_and_a_fixed_scope_repeats(learner, concepts, size):
    correct = candidate(concepts, learner, contract=cp.Noisy("1/2"))
    one, two = (run(symbolic_games, correct, [Rung(cp.Size(*size))], 0, 6) for _ in range(2))
    assert one == two
    assert not one.breaches and not one.doubt
    assert one.judged_symbolically["pure"] > one.counts[Count.SYMBOLIC] == 6
    assert not one.counts["games"]


def test_a_question_given_up_is_counted_and_is_no_doubt(monkeypatch):
    monkeypatch.setattr(engine, "SymbolicSpace", partial(SymbolicSpace, effort=1))
    tally = run(symbolic_games, candidate(OneCluster(), Whole), LINE, 0, 3)
    assert (tally.counts[Count.SOLVER_GAVE_UP], tally.judged_symbolically["pure"]) == (3, 0)
    assert not tally.doubt and not tally.breaches


def test_a_solver_that_dies_is_not_held_against_the_learner():
    class Fatal(OneCluster):
        sample = hard_case = cp.Intervals.sample

        def symbolic_targets(self, points, k, inside):
            Inquiry.choices = lambda *_: os._exit(1)  # in the worker only
            return ()

    report = cp.check(Hulls, Fatal(), cp.pure, games=50, jobs=1)
    assert report.ok
    assert "the solver ended its process (exit status 1)" in report["pure"].scope["limits"]
    assert "symbolic" not in report["pure"].scope


def test_the_report_names_only_the_claims_that_were_judged(root):
    example = runpy.run_path(str(root / "docs/examples/thresholds.py"))

    class Short(example["Thresholds"]):
        tiny, ladders = OneCluster.tiny, OneCluster.ladders

    @cp.invariant
    def anything(step):
        return True

    report = cp.check(example["Spans"], Short(), cp.pure, anything, games=150, jobs=1)
    scope = report["pure"].scope
    assert report.ok and (scope["games"], scope["symbolic"]["games"]) == (150, 2)
    assert "symbolic" not in report["anything"].scope
    assert any("Z3" in each for each in report["pure"].trusts)
    line = f"{scope['symbolic']['proposals']} proposals judged against all targets (pure)"
    assert line in cp.describe(report)


@pytest.mark.parametrize(
    ("formulas", "complaint"),
    [
        (lambda inside: [any_of([])], "rules out this game's target"),
        (lambda inside: [not inside[0][0]], "a formula has no truth value"),
        (lambda inside: [3], "expected Bool"),
        (lambda inside: None, "TypeError"),
    ],
)
def test_wrong_formulas_leave_the_claims_in_doubt(formulas, complaint):
    class Mine(OneCluster):
        def symbolic_targets(self, points, k, inside):
            return formulas(inside)

    assert complaint in run(symbolic_games, candidate(Mine()), LINE, 0, 1).doubt.reason


def test_the_example_agrees_with_enumeration_and_always_has_k_clusters(root):
    thresholds = runpy.run_path(str(root / "docs/examples/thresholds.py"))["Thresholds"]()
    for points in ([(7,)], [(3,), (1,), (3,), (2,)]):
        problem = cp.Problem(points, thresholds)
        assert admitted(possible_on(problem), problem) == set(problem.targets())


def test_formulas_that_allow_too_much_refute_nothing():
    class Loose(OneCluster):
        def symbolic_targets(self, points, k, inside):
            return ()

    tally = run(symbolic_games, candidate(Loose()), LINE, 0, 4)
    assert tally.counts[Count.SOLVER_GAVE_UP] and not tally.breaches and not tally.doubt


def test_effort_goes_where_there_is_an_encoding_and_a_gain():
    class Changed(cp.Intervals):
        def contains(self, points, k, target):
            return True

    games = [
        run(
            symbolic_share,
            candidate(concepts, Whole, cp.queries_at_most(lambda p: 99)),
            LINE,
            0,
            10,
        )
        for concepts in (cp.Intervals(), cp.Parity(), Changed())
    ]
    assert [tally.counts[Count.SYMBOLIC] for tally in games] == [10, 1, 0]
    assert not any(map(encoding_of, (cp.ThresholdCircuits(1, 1), cp.Formulas(2), cp.Automata(2))))
