"""The explorer, beside plain replay of every game for every target."""

from itertools import product

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up


def cube(n):
    return cp.Problem(list(product((0, 1), repeat=n)), cp.Parity())


class Cosets:
    """A short learner of the kind that a user writes."""

    def __init__(self, problem):
        self.words = [int("".join(map(str, point)), 2) for point in problem.points]

    def propose(self):
        groups = {}
        for index, word in enumerate(self.words):
            groups.setdefault(word, []).append(index)
        return groups.values()

    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]


class KeyedCosets(Cosets):
    def state_key(self):
        return tuple(self.words)


def plain_replay(learner, problem):
    """The worst case and the number of games, with a fresh learner for each prefix of replies."""
    worst = games = 0
    for target in problem.targets():
        pending = [()]
        while pending:
            replies, player = pending.pop(), learner(problem)
            for reply in replies:
                player.propose()
                player.observe(reply)
            for reply in cp.legal_replies(player.propose(), target):
                match reply:
                    case cp.Accept():
                        worst, games = max(worst, len(replies) + 1), games + 1
                    case cp.Merge(first, second):
                        pending += [(*replies, reply), (*replies, cp.Merge(second, first))]
                    case cp.Split():
                        pending.append((*replies, reply))
    return worst, games


def figures():
    problem, name = cube(4), "plain replay"
    plain = seconds(lambda: plain_replay(Cosets, problem), repeats=1)
    ours = seconds(lambda: cp.explore(Cosets, problem))
    yield speed_up("`explore`, all of GF(2)⁴, no `state_key`", ours, name, plain, 50)
    ours = seconds(lambda: cp.explore(Cosets, problem, derive_key=False), repeats=1)
    yield speed_up("the same, with `derive_key=False`", ours, name, plain, 2.5)
    ours = seconds(lambda: cp.explore(KeyedCosets, problem))
    yield speed_up("`explore`, all of GF(2)⁴, with `state_key`", ours, name, plain, 200)
    ours = seconds(lambda: cp.explore(cp.ClusterFunctional, cube(7)), repeats=1)
    what = "`explore`, `ClusterFunctional` on all of GF(2)⁷"
    yield Figure(what, duration(ours), target="about a minute", met=ours < 75)
