"""`same_as`: no difference is missed, and the learner is never blamed for its reference."""

import random
import time
from functools import partial
from itertools import count

import numpy as np
import pytest

import clusterproof as cp
from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.engines.engine import run_engine
from clusterproof.proofs.checking.engines.exhaustive import explore
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import every_game, worst_cases
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.tally import Count
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed

BACKWARDS = cp.Merge(frozenset({1}), frozenset({0}))


def line(m):
    """Its one target is a single cluster."""
    return cp.Problem([[x] for x in range(m)], cp.AllPartitions(), 1)


class Follows:
    def __init__(self, problem):
        self.m, self.clusters, self.heard = problem.m, cp.Partition.singletons(problem.m), []

    def propose(self):
        return self.clusters

    def observe(self, reply):
        self.heard.append(reply)
        self.clusters = self.clusters.merged(reply.first, reply.second)

    def state_key(self):
        return self.clusters


class Keyless(Follows):
    state_key = None


class Grudge(Follows):
    """After one opening, it differs two rounds later, when `Follows` has forgotten the opening."""

    def propose(self):
        is_due = len(self.heard) == 3 and self.heard[0] == BACKWARDS
        return cp.Partition.singletons(self.m) if is_due else self.clusters


class KeyedGrudge(Grudge):
    def state_key(self):
        return self.clusters, self.heard[:1] == [BACKWARDS]


class FalseKey(Grudge):
    def state_key(self):
        return len(self.heard) > 0


def twins(learner, reference, *more, **options):
    claims = cp.claims(cp.AllPartitions(), cp.same_as(reference), *more, **options)
    return candidates(learner, claims)[0]


def in_every_game(learner, reference, m):
    return explored(twins(learner, reference), "", lambda: [line(m)]).decide()[0]


def in_random_games(learner, reference, *more, **options):
    return fuzzed(twins(learner, reference, *more, **options), "", [(14, 1, 3)], 40).decide()


@pytest.mark.parametrize("reference", [Grudge, KeyedGrudge])
def test_equal_keys_of_the_learner_hide_no_state_of_the_reference(reference, monkeypatch):
    monkeypatch.setattr(explore, "UNMERGED_GAMES", 0)
    monkeypatch.setattr(explore, "MOST_SPOT_CHECKS", 0)
    found = in_every_game(Follows, reference, 4)
    assert found.verdict == "refuted" and found.counterexample.rounds[0].reply == BACKWARDS


@pytest.mark.parametrize("m", [4, 5], ids=["every game is played", "spot checks"])
def test_a_false_key_of_the_reference_is_not_believed(m):
    assert in_every_game(Follows, FalseKey, m).verdict == "refuted"


def test_trust_in_the_references_key_is_reported():
    for m, trusted in ((4, False), (5, True)):
        found = in_every_game(Keyless, Follows, m)
        assert (found.verdict, found.scope["exhausted"]["trusts_key"]) == ("exhaustive", trusted)


def test_too_many_games_for_the_reference_are_left_out_but_keep_the_worst_case():
    candidate = twins(Follows, Keyless, cp.worst_case(line(6), at_most=6))
    counts = run_engine(candidate, partial(every_game, problems=[line(6)])).counts
    assert (counts[Count.EXPLORED], counts[Count.UNEXPLORED]) == (0, 1)
    assert run_engine(candidate, worst_cases).worst_cases["worst_case"].worst_queries == 6


def test_the_reference_plays_each_round_once():
    calls = count()

    class Counted(Follows):
        def propose(self):
            next(calls)
            return self.clusters

    problem = line(60)
    game = play_refereed(twins(Follows, Counted), problem, cp.Partition([range(60)]), first)
    assert game.finished and not game.breaches and next(calls) == 60


class Shared(Follows):
    """Ignores some merges, by the global generators and by one that all instances share."""

    coins = random.Random()

    def __init__(self, problem):
        super().__init__(problem)
        self.coins.seed(problem.seed)

    def observe(self, reply):
        if random.random() + np.random.random() + self.coins.random() < 2:
            super().observe(reply)


def test_shared_randomness_raises_no_alarm():
    assert in_random_games(Shared, partial(Shared))[0].verdict == "sampled"
    assert in_random_games(Shared, Follows)[0].verdict == "refuted"


def test_a_reference_that_cannot_be_repeated_refutes_nothing():
    games = count()

    class Alternates(Follows):
        def __init__(self, problem):
            super().__init__(problem)
            if next(games) % 2:
                self.clusters = cp.Partition([range(problem.m)])

    found = in_random_games(Follows, Alternates)[0]
    assert found.verdict == "unknown" and "reference Alternates could not be" in found.detail


@pytest.mark.parametrize(
    ("error", "says"), [(cp.TooLarge, "refused a problem"), (KeyError, "it raised in its")]
)
def test_a_reference_that_fails_on_large_problems_leaves_the_other_claims(error, says):
    def small(problem):
        if problem.m > 11:
            raise error("too many points")
        return Follows(problem)

    same, pure = in_random_games(Follows, small, cp.pure)
    assert (same.verdict, pure.verdict) == ("unknown", "sampled")
    assert "the reference small" in same.detail and says in same.detail
    assert in_random_games(Follows, small, assuming=lambda p, _: p.m <= 11)[0].verdict == "sampled"


def test_a_learner_that_never_ends_is_still_shrunk():
    class DeafWhenLarge(Follows):
        def observe(self, reply):
            if self.m < 9:
                super().observe(reply)

    game = in_random_games(DeafWhenLarge, Follows)[0].counterexample
    assert (game.problem.m, game.queries) == (9, 2)


def test_a_hang_names_the_reference():
    def hangs(problem):
        time.sleep(60)

    report = cp.check(Follows, cp.AllPartitions(), cp.same_as(hangs), games=1, timeout=0.2)
    assert {each.verdict for each in report.results} == {"unknown"}
    assert "the reference of same_as gave no answer" in report["same_as"].detail


def test_a_difference_is_shrunk_saved_and_replayed_under_another_contract():
    def claiming(learner):
        concepts = cp.Explicit([[range(4)], [[0, 1], [2, 3]]])
        claims = cp.claims(concepts, cp.same_as(Follows), contract=cp.Noisy("3/4"))
        return claims(type("Mine", (learner,), {}))

    found = cp.check(claiming(Grudge), games=1)["same_as"]
    assert found.verdict == "refuted"
    assert found.detail.splitlines() == [
        "in round 4, the reference Follows joins points 0 and 1, and the learner separates them.",
        "  learner:   {0} {1} {2} {3}",
        "  reference: {0, 1, 2, 3}",
    ]
    cp.save_game(found.counterexample, "game.json")
    assert cp.replay("game.json", claiming(Grudge)).status == "still fails"
    assert cp.replay("game.json", claiming(Keyless)).status == "fixed"


def test_a_reference_must_be_another_learner():
    for wrong in (None, "Algorithm1", Follows(line(2)), cp.invariant(lambda step: True)):
        with pytest.raises(cp.InputError, match="same_as takes a learner's class"):
            cp.same_as(wrong)
    with pytest.raises(cp.InputError, match="same as itself"):
        cp.check(Follows, cp.AllPartitions(), cp.same_as(Follows))
