"""Each searching engine finds a bug of its own kind, which random games do not."""

import math
from fractions import Fraction
from functools import partial
from itertools import pairwise

import pytest

import clusterproof as cp
from clusterproof.proofs.checking.engines.chains import chains, trial_rung
from clusterproof.proofs.checking.engines.engine import Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.hunt import hunted_problems
from clusterproof.proofs.checking.engines.feedback.search import feedback_games
from clusterproof.proofs.checking.engines.hindsight_games import hindsight_games
from clusterproof.proofs.checking.engines.random_games import random_games, regular_games
from clusterproof.proofs.checking.generators.domain import domain_of
from clusterproof.proofs.checking.generators.rounding import rounding_sizes
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.confirmation import confirm
from clusterproof.proofs.checking.judge.tally import Rung


def run(engine, learner, claims, sizes, games, seed=0):
    (candidate,) = candidates(learner, claims)
    rungs = [Rung(cp.Size(*size), cost=size[0]) for size in sizes]
    return run_engine(candidate, engine, Task(seed, games, rungs=rungs, until_refuted=True))


def only_found_by(engine, learner, claims, sizes, games):
    """The engine's confirmed game, after as many random games have found nothing."""
    assert not run(random_games, learner, claims, sizes, min(games, 300)).breaches
    tally = run(engine, learner, claims, sizes, games)
    name, game = next(iter(tally.refuting.items()))
    assert confirm(*candidates(learner, claims), name, game).confirmed
    assert tally.breaches[name].found_by == tally.engine
    return game


class Follows:
    """Right on any class: it starts from singletons, and follows merges."""

    def __init__(self, problem):
        self.problem, self.clusters = problem, cp.Partition.singletons(problem.m)

    def propose(self):
        return self.clusters

    def observe(self, reply):
        self.clusters = self.clusters.merged(reply.first, reply.second)


class Bisects:
    """Halves a run of values that is split, and forgets every cut between two that are merged."""

    def __init__(self, problem):
        values = sorted(set(problem.points))
        self.ranks, self.cuts = [values.index(each) for each in problem.points], {0, len(values)}

    def propose(self):
        return cp.Partition.from_labels([sum(r >= c for c in self.cuts) for r in self.ranks])

    def observe(self, reply):
        named = reply.cluster if isinstance(reply, cp.Split) else reply.first | reply.second
        low, high = min(self.ranks[i] for i in named), max(self.ranks[i] for i in named)
        if isinstance(reply, cp.Split):
            self.cuts.add((low + high + 1) // 2)
        else:
            self.cuts = {cut for cut in self.cuts if not low < cut <= high}


class FirstBit(cp.ConceptClass):
    """The first bit decides. Its samples are sparse, so no point is ever all ones."""

    dims, ks = (16,), (2,)

    def contains(self, points, k, target):
        return target == cp.Partition.from_labels([point[0] for point in points])

    def sample(self, rng, m, dim, k):
        points = [[rng.randrange(2), *(int(rng.chance(0.2)) for _ in range(15))] for _ in range(m)]
        return points, [point[0] for point in points]


def test_feedback_reaches_a_point_that_sample_never_draws():
    def sentinel(problem):
        assert (1,) * 16 not in problem.points
        return Follows(problem)

    game = only_found_by(feedback_games, sentinel, cp.claims(FirstBit()), [(6, 16, 2)], 500)
    assert (1,) * 16 in game.problem.points


def test_feedback_follows_the_learners_branches_one_at_a_time():
    def locked(problem):
        for point in problem.points:
            if point[1]:  # noqa: SIM102
                if point[3] and point[4]:  # noqa: SIM102
                    if point[6] and point[7] and not point[8]:  # noqa: SIM102
                        if point[9] and point[10] and not point[11]:
                            assert not (point[12] and point[13] and not point[14])
        return Follows(problem)

    only_found_by(feedback_games, locked, cp.claims(FirstBit()), [(3, 16, 2)], 8000)


def test_feedback_climbs_from_a_bound_that_is_met_to_one_that_is_broken():
    class Values(cp.Intervals):
        """Three of its points at most are distinct."""

        hard_case = cp.ConceptClass.hard_case

        def sample(self, rng, m, dim, k):
            return [[rng.choice((0, 5, 90)) + 100 * k] for _ in range(m)], [0] * m

    claims = cp.claims(Values(), cp.queries_at_most(lambda p: 11))
    sizes = [(20, 1, k) for k in (2, 3, 4)]
    assert only_found_by(feedback_games, Bisects, claims, sizes, 3000).queries == 12


def test_the_search_goes_on_from_an_earlier_jobs_leads():
    claims = cp.claims(cp.Intervals(), cp.queries_at_most(lambda p: 1000))
    first = run(feedback_games, Bisects, claims, [(30, 1, 4)], 200)
    task = Task(1, 20, rungs=[Rung(cp.Size(30, 1, 4))], leads=first.leads, tries=first.tries)
    second = run_engine(*candidates(Bisects, claims), feedback_games, task)
    assert second.leads and all(lead > first.leads.get(c, ()) for c, lead in second.leads.items())


def test_the_hunt_finds_a_bound_that_fails_only_where_k_passes_m():
    claims = cp.claims(cp.Intervals(), cp.queries_at_most(lambda p: 8 if p.k > p.m == 6 else 999))
    tally = run(hunted_problems, Bisects, claims, [(10, 1, 8)], 5)
    game = tally.refuting["queries_at_most"]
    assert (game.problem.m, game.problem.k, game.queries) == (6, 7, 9)
    assert tally.breaches["queries_at_most"].found_by == "derived_key"


def test_figures_have_a_whole_cube():
    def counts_corners(problem):
        assert len(set(problem.points)) < 2**problem.dim or problem.dim < 6
        return cp.ClusterFunctional(problem)

    only_found_by(regular_games, counts_corners, cp.claims(cp.Parity()), [(65, 6, 2)], 200)


def test_hindsight_parts_two_points_that_were_joined_on_a_guess():
    class Dense(cp.Intervals):
        """Its samples put no border between the last two points."""

        hard_case = cp.ConceptClass.hard_case

        def sample(self, rng, m, dim, k):
            return [[x] for x in range(m)], [int(x < m // 2 - 1) % k for x in range(m)]

    class JoinsTheLast(Follows):
        def __init__(self, problem):
            super().__init__(problem)
            if len(set(problem.points)) == problem.m > 5:
                last = sorted(range(problem.m), key=problem.points.__getitem__)[-2:]
                self.clusters = self.clusters.joined(last)

    only_found_by(hindsight_games, JoinsTheLast, cp.claims(Dense(), cp.pure), [(9, 1, 3)], 100)


def test_hindsight_merges_a_cluster_whose_share_is_exactly_eta():
    @cp.invariant
    def share_by_floats(step):
        sides = (step.reply.first, step.reply.second) if isinstance(step.reply, cp.Merge) else ()
        labels = [[step.target.labels[i] for i in side] for side in sides]
        return all(max(map(x.count, x)) >= math.ceil(0.55 * len(x)) for x in labels)

    assert 100 in rounding_sizes(cp.Noisy("0.55"))
    claims = cp.claims(cp.Intervals(), share_by_floats, contract=cp.Noisy("0.55"))
    sizes = [(20, 1, 3), (400, 1, 2)]
    game = run(hindsight_games, cp.ClusterNoisyIntervals, claims, sizes, 400).refuting
    merge = game["share_by_floats"].rounds[-2].reply
    assert {len(merge.first), len(merge.second)} & {100, 180, 200}


def test_chains_overflow_a_stack_that_only_one_teacher_makes_grow():
    class Parents(Follows):
        """A union-find with no ranks. It is deep only if the large side is always named first."""

        def __init__(self, problem):
            super().__init__(problem)
            self.parent = {}

        def root(self, point):
            return self.root(self.parent[point]) if point in self.parent else point

        def observe(self, reply):
            super().observe(reply)
            self.parent[self.root(min(reply.first))] = self.root(min(reply.second))

    claims, ladder = cp.claims(cp.AllPartitions()), next(cp.AllPartitions().ladders())
    rung = trial_rung(ladder, list(map(Rung, ladder)))
    engine = partial(chains, ladder=ladder, allowance=1e6, by_clock=False)
    game = run(engine, Parents, claims, [rung.size], 1).refuting["finishes"]
    assert "RecursionError" in game.flaw.reason and game.queries > 900
    assert confirm(*candidates(Parents, claims), "finishes", game).confirmed


@pytest.mark.parametrize(
    ("samples", "given", "fitted"),
    [([0, 1], 2, 0), ([-1, 1], 0, -1), (range(50), Fraction(7, 2), 3), (range(50), 10**9, 16 * 49)],
)
def test_points_stay_of_the_kind_that_a_class_without_validate_samples(samples, given, fitted):
    assert domain_of(FirstBit(), [[(x,) for x in samples]], ()).fitted(given) == fitted


@pytest.mark.parametrize("engine", [feedback_games, regular_games, hindsight_games])
def test_every_case_is_in_the_class_and_no_larger_than_a_rung(engine):
    seen = []

    def recorded(problem):
        seen.append(problem)
        return Follows(problem)

    @cp.invariant
    def in_the_class(step):
        return step.problem.concepts.contains(step.problem.points, step.problem.k, step.target)

    claims = cp.claims(cp.Rectangles(), in_the_class, assuming=cp.distinct_points)
    tally = run(engine, recorded, claims, [(9, 2, 3), (4, 3, 5)], 200)
    assert not tally.breaches and not tally.doubt and tally.engines[tally.engine] == 200
    for p in seen:
        assert len(set(p.points)) == p.m
        assert (p.m <= 9 and p.dim <= 2 and p.k <= 3) or (p.m <= 4 and p.dim <= 3 and p.k <= 5)


@pytest.mark.parametrize(
    "is_special",
    [
        lambda xs: len(set(xs)) == len(xs) == 3**5 + 1,
        lambda xs: len(xs) < 7 and any(x > 2**40 and x & (x - 1) == 0 and x - 1 in xs for x in xs),
        lambda xs: len(xs) > 20 and sum(b - a > 1 for a, b in pairwise(sorted(xs))) == 2,
    ],
    ids=["one past a power of three", "beside a power of two", "two clumps and a stray"],
)
def test_figures_reach(is_special):
    def learner(problem):
        assert not is_special([int(x) for (x,) in problem.points])
        return cp.ClusterIntervals(problem)

    tally = run(regular_games, learner, cp.claims(cp.Intervals()), [(257, 1, 2)], 300)
    assert "AssertionError" in tally.breaches["finishes"].flaw.reason
