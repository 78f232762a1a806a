from itertools import product

import pytest

import clusterproof as cp
from benchmarks.topics.explorer import plain_replay
from benchmarks.wrong_linear import Words
from clusterproof.proofs.checking.engines.exhaustive import state_search


def cube(n, q=2):
    return cp.Problem(list(product(range(q), repeat=n)), cp.Linear(q))


class Keyed(Words):
    def state_key(self):
        return tuple(self.labels())


class SlowWhenSwapped(Words):
    """Wastes one round if the first merge is named backwards."""

    wasted = False

    def observe(self, reply):
        if not (self.basis or self.wasted) and min(reply.first) > min(reply.second):
            self.wasted = True
        else:
            super().observe(reply)


def in_a_closure(problem):
    inner = SlowWhenSwapped(problem)

    class Learner:
        def propose(self):
            return inner.propose()

        def observe(self, reply):
            inner.observe(reply)

        def state_key(self):
            return tuple(inner.labels()), inner.wasted

    return Learner()


class OnTheClass(SlowWhenSwapped):
    def __init__(self, problem):
        super().__init__(problem)
        OnTheClass.basis = []
        del self.basis

    def state_key(self):
        return tuple(self.labels()), self.wasted


def test_reference_worst_cases():
    words = ["0110", "0000", "1101", "1011", "1100", "1111", "0101"]
    slides = cp.Problem([list(map(int, word)) for word in words], cp.Parity())
    assert cp.explore(cp.ClusterFunctional, slides).worst_queries == 5
    for learner in (cp.Algorithm1, cp.ClusterFunctional):
        assert [cp.explore(learner, p).worst_queries for p in (cube(3), cube(2, 3))] == [4, 3]


@pytest.mark.parametrize("learner", [Words, Keyed, SlowWhenSwapped, in_a_closure, OnTheClass])
def test_agrees_with_plain_replay_of_every_game(learner, scripted):
    problem = cp.Problem([*cube(2).points, (0, 1)], cp.Parity())
    found = cp.explore(learner, problem)
    assert (found.worst_queries, found.games) == plain_replay(learner, problem)
    game = found.worst_game
    teacher = scripted(each.reply for each in game.rounds)
    assert cp.play(learner, problem, game.target, teacher=teacher).rounds == game.rounds


@pytest.mark.parametrize(
    ("learner", "worst"),
    [(cp.ClusterFunctional, 5), (Keyed, 5), (in_a_closure, 6), (OnTheClass, 6)],
)
def test_copies_change_nothing_even_when_they_share_state(learner, worst, monkeypatch):
    replayed = cp.explore(learner, cube(4))
    monkeypatch.setattr(state_search, "FORKS_AFTER", 0)
    assert cp.explore(learner, cube(4)) == replayed
    assert replayed.worst_queries == worst and replayed.trusts_key


@pytest.mark.parametrize("key", [lambda self: 0, lambda self: len(self.basis), lambda self: []])
def test_a_false_key_is_never_believed(key):
    with pytest.raises(cp.Undecided, match="state_key"):
        cp.explore(type("False", (Words,), {"state_key": key}), cube(3))


@pytest.mark.parametrize("n", [3, 4])
def test_a_key_that_hides_later_behaviour_is_caught(n):
    class Grudge(Words):
        """A backwards first merge costs a round two merges later, and the key does not say so."""

        grudge = False

        def observe(self, reply):
            if not self.basis:
                self.grudge = min(reply.first) > min(reply.second)
            if self.grudge and len(self.basis) == 2:
                self.grudge = False
            else:
                super().observe(reply)

        def state_key(self):
            return tuple(self.labels())

    with pytest.raises(cp.Undecided, match="state_key"):
        cp.explore(Grudge, cube(n))


def test_a_subclass_that_changes_the_play_does_not_inherit_the_key():
    class Late(Keyed):
        skipped = False

        def observe(self, reply):
            if self.skipped:
                super().observe(reply)
            self.skipped = True

    assert cp.explore(Late, cube(2)).worst_queries == 4


def test_what_cannot_finish_raises():
    class Deaf(Words):
        def observe(self, reply):
            pass

    with pytest.raises(cp.Undecided, match="circle"):
        cp.explore(Deaf, cube(2))
    with pytest.raises(cp.Undecided, match="lasted more than"):
        cp.explore(Deaf, cube(2), derive_key=False)
    with pytest.raises(cp.Undecided, match="state_key"):
        cp.explore(Words, cube(7))
    with pytest.raises(cp.Undecided, match="max_replays"):
        cp.explore(Keyed, cube(3), max_replays=10)


def test_state_that_leaks_between_games_is_noticed():
    class Leaky(Words):
        def __init__(self, problem, basis=[]):  # noqa: B006
            super().__init__(problem)
            self.basis = basis

    with pytest.raises(cp.Undecided, match="could not be repeated"):
        cp.explore(Leaky, cp.Problem([[0, 0], [0, 1], [1, 0]], cp.Parity()))
