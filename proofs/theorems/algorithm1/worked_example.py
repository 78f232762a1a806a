"""The parity game of the slides, replayed move for move."""

from __future__ import annotations

from clusterproof.impl.game import play
from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.teachers.turn import Teacher, Turn
from clusterproof.proofs.ledger.entry import PAPER, Topic, witnessed
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.replies import Accept, Reply, reply_naming

ENTRIES = Topic()

SAMPLE = (0b0110, 0b0000, 0b1101, 0b1011, 0b1100, 0b1111, 0b0101)
SECRET = 0b1010
#: The slides' merges give x·v = 0 for these v, in this order.
EQUATIONS = (0b1011, 0b1010, 0b1111)
PROBLEM = Problem([[word >> place & 1 for place in (3, 2, 1, 0)] for word in SAMPLE], Parity())


def _teacher() -> Teacher:
    """Merges two points that differ by each equation's vector in turn, and then accepts."""
    equations = iter(EQUATIONS)

    def reply(turn: Turn) -> Reply:
        if (vector := next(equations, None)) is None:
            return Accept()
        word = next(word for word in SAMPLE if word ^ vector in SAMPLE)
        return reply_naming(turn.proposal, (SAMPLE.index(word), SAMPLE.index(word ^ vector)))

    return reply


def _cosets(vectors: tuple[int, ...]) -> Partition:
    span = {0}
    for vector in vectors:
        span |= {vector ^ old for old in span}
    return Partition.from_labels(min(word ^ each for each in span) for word in SAMPLE)


@ENTRIES.claim(
    "slides.parity_game",
    "on the slides' sample, the merges x·1011 = x·1010 = x·1111 = 0 lead to the target",
    source=f"{PAPER}, slides",
    method="replay",
)
def _parity_game() -> Finding:
    target = Partition.from_labels((word & SECRET).bit_count() % 2 for word in SAMPLE)
    expected = [_cosets(EQUATIONS[:count]) for count in range(len(EQUATIONS) + 1)]
    games = [
        play(each, PROBLEM, target, teacher=_teacher()) for each in (Algorithm1, ClusterFunctional)
    ]
    same = all([each.proposal for each in game.rounds] == expected for game in games)
    sizes = [len(each.proposal) for each in games[0].rounds]
    summary = f"printed and tuned propose {', '.join(map(str, sizes))} clusters"
    return witnessed(same, summary, games[0], queries=games[0].queries, clusters=sizes)
