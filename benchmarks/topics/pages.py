"""Writing a game's page, beside writing all of the game as JSON, the least a full page needs."""

from functools import partial

import clusterproof as cp
from benchmarks.measure import Figure, duration, seconds, speed_up
from clusterproof.files.saved_games import encode_game


def following_merges(m, rounds):
    """The first rounds of a game in space whose learner only does as it is told."""

    class Follower:
        proposal = cp.Partition.singletons(m)

        def propose(self):
            return self.proposal

        def observe(self, reply):
            self.proposal = self.proposal.merged(reply.first, reply.second)

    problem, target = cp.sample(cp.Hyperplanes(), m, 3, 2)
    try:
        return cp.play(lambda _: Follower(), problem, target, max_queries=rounds)
    except cp.Undecided as stopped:
        return stopped.transcript


def title(game):
    return f"Page: {game.problem.concepts!r}, {game.problem.m:,} points, {game.queries:,} rounds"


def size(data):
    return f"{len(data) / 1000:,.0f} kB"


def figures():
    parities = cp.play(cp.ClusterFunctional, *cp.sample(cp.Parity(), 100_000, 32))
    for game in (following_merges(1000, 1000), parities):
        page, whole = partial(cp.game_page, game), partial(encode_game, game)
        yield speed_up(title(game), seconds(page), "the game as JSON", seconds(whole), 2)
        yield Figure(f"{title(game)}, size", size(page().encode()), f"as JSON: {size(whole())}")
    # The first is too small for the comparison to mean much, and the second too large for JSON.
    for game in (following_merges(16, 16), following_merges(100_000, 1000)):
        page = partial(cp.game_page, game)
        yield Figure(title(game), f"{duration(seconds(page))}, {size(page().encode())}")
