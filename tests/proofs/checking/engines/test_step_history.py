"""`Step.queries` and `Step.history` are true in every engine, however states are merged."""

import copy
from dataclasses import FrozenInstanceError

import pytest

import clusterproof as cp
from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.engines.exhaustive import explore
from clusterproof.proofs.checking.engines.exhaustive.state_search import Endless, Search
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.spec.history import History
from clusterproof.spec.transcript import Round

#: There is one target, a single cluster, so only the order of the merges varies.
PROBLEM = cp.Problem([[x] for x in range(4)], cp.AllPartitions(), 1)


class Follows:
    """Follows merges, but ignores the first if it names the points `ignored`, in that order."""

    ignored = None

    def __init__(self, problem):
        self.clusters, self.heard = cp.Partition.singletons(problem.m), []

    def propose(self):
        return self.clusters

    def observe(self, reply):
        if self.heard or (min(reply.first), min(reply.second)) != self.ignored:
            self.clusters = self.clusters.merged(reply.first, reply.second)
        self.heard.append(Round(self.clusters, reply))

    def state_key(self):
        return self.clusters, bool(self.heard)


def candidate(learner, holds):
    return candidates(learner, cp.claims(cp.AllPartitions(), cp.invariant(holds)))[0]


def verdict(learner, holds):
    (finding,) = explored(candidate(learner, holds), "", lambda: [PROBLEM]).decide()
    return finding.verdict


def searched(learner, holds):
    referee = Referee(candidate(learner, holds), PROBLEM)
    space = VersionSpace(PROBLEM.targets(), PROBLEM.contract)
    search = Search(learner, PROBLEM, space, referee, 10_000, 50)
    search.run(space.everything)
    return search


@pytest.fixture(autouse=True)
def _the_merged_search_alone(monkeypatch):
    """A second search, or a game that is played again, could find what the first one missed."""
    monkeypatch.setattr(explore, "UNMERGED_GAMES", 0)
    monkeypatch.setattr(explore, "MOST_SPOT_CHECKS", 0)


@pytest.mark.parametrize("ignored", [(0, 1), (3, 2)], ids=["long way first", "long way last"])
@pytest.mark.parametrize("depth", [3, 4])
def test_a_failure_at_just_one_of_a_states_depths_is_found(ignored, depth):
    learner = type("Mine", (Follows,), {"ignored": ignored})
    pairs = cp.Partition([[0, 3], [1, 2]])

    def holds(step):
        """The count is read only below a state that games of both lengths pass through."""
        return step.previous != pairs or step.queries != depth + 1

    assert verdict(learner, holds) == "refuted"
    assert verdict(learner, lambda step: step.previous != pairs or step.queries > 3) == "exhaustive"


@pytest.mark.parametrize("read", [lambda history: history, copy.copy, list])
def test_a_failure_after_just_one_opening_is_found(read):
    opening = cp.Merge(frozenset({3}), frozenset({2}))

    def holds(step):
        return len(step.proposal) > 1 or read(step.history)[0].reply != opening

    assert verdict(Follows, holds) == "refuted"


def test_states_are_kept_apart_only_as_far_as_an_invariant_reads():
    learner = type("Mine", (Follows,), {"ignored": (3, 2)})
    reading = (lambda s: True, lambda s: s.queries > 0, lambda s: None not in s.history)
    nothing, count, rounds = (searched(learner, holds) for holds in reading)
    assert nothing.states == 16  # the partitions of four points, and singletons for a second time
    assert nothing.states < count.states < rounds.states
    assert count.merges and not rounds.merges


@pytest.mark.parametrize("holds", [lambda s: s.queries > 0, lambda s: None not in s.history])
def test_a_circle_is_still_seen_at_once(holds):
    class Deaf(Follows):
        def observe(self, reply):
            pass

        def state_key(self):
            return 0

    with pytest.raises(Endless, match="circle"):
        searched(Deaf, holds)


def test_single_games_and_the_explorer_give_the_true_count_and_rounds():
    class Counting(cp.ClusterFunctional):
        rounds = ()

        def observe(self, reply):
            self.rounds += (Round(self.propose(), reply),)
            super().observe(reply)

    def true(step):
        return step.queries == len(step.learner.rounds) + 1 and step.history == step.learner.rounds

    claims = cp.claims(cp.Parity(), cp.invariant(true), cp.invariant(lambda s: s.queries < 3))
    (mine,) = candidates(Counting, claims)
    square = cp.Problem([[0, 0], [0, 1], [1, 0], [1, 1]], cp.Parity())
    for entry in (fuzzed(mine, "", [(12, 5, 2)], 40), explored(mine, "", lambda: [square])):
        counted, short = entry.decide()
        assert counted.verdict.ok and short.counterexample.queries == 3


def test_a_step_can_be_built_from_its_six_fields():
    start, merge = cp.Partition.singletons(4), cp.Merge(frozenset({0}), frozenset({1}))
    common = PROBLEM, PROBLEM.targets()[0], None, start
    assert cp.Step(*common, None, None).queries == 1
    assert cp.Step(*common, start, merge, history=[Round(start, merge)] * 2).queries == 3
    later = cp.Step(*common, previous=start, reply=merge)
    assert later == cp.Step(*common, start, merge)
    with pytest.raises(cp.InputError, match="history="):
        _ = later.queries
    with pytest.raises(FrozenInstanceError):
        later.reply = None


def test_a_history_does_not_grow_with_its_game():
    rounds = ["a", "b", "c"]
    history = History(rounds, 2)
    rounds.append("d")
    assert (list(history), history[-1], history[::-1]) == (["a", "b"], "b", ("b", "a"))
    with pytest.raises(IndexError):
        history[2]
