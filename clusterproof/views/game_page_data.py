"""A game as the data that a page draws: a bounded choice of its points and its rounds."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Point
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Round, Transcript
from clusterproof.views.games import Run, both_ends, point_text, reply_parts, reply_text, runs_of
from clusterproof.views.screen_positions import axis_of
from clusterproof.views.text import visible

MOST_POINTS = 2000
MOST_STEPS = 1000
MOST_AXES = 12
#: No more points are added to a scene once they take about this many characters.
ROOM = 1_500_000
#: The most characters of one point's coordinates.
MOST_TEXT = 50_000
# About how many characters it takes to say that a point has changed cluster.
_MOVE_TEXT = 10
#: Stands for the cluster of a point that is on its own.
ALONE = -1


@dataclass(frozen=True)
class Scene:
    """The values that the page's script reads, and what they leave out, in sentences."""

    data: dict[str, Any]
    omissions: list[str]


def scene_of(game: Transcript, names: Sequence[object] | None = None) -> Scene:
    """The scene of a game. Points are chosen by need, and then listed in their own order."""
    problem = game.problem
    marked = [p for p in (game.flaw.points if game.flaw else ()) if 0 <= p < problem.m]
    # Each run is summed up as it comes, since a thousand large proposals would fill the memory.
    steps = both_ends(map(_step, runs_of(game.rounds)), MOST_STEPS)
    wanted = _by_need(problem.m, marked, steps)
    leaders = _leaders(game.rounds, steps, wanted)
    changed = np.diff(leaders, axis=0, prepend=ALONE) != 0
    texts = _texts(problem, wanted.tolist(), changed.sum(axis=0).tolist())
    columns = wanted[: len(texts)].argsort()
    drawn: list[int] = wanted[columns].tolist()
    points = [problem.points[index] for index in drawn]
    coordinates = [] if _as_rows(problem, points) else islice(zip(*points, strict=True), MOST_AXES)
    data = {
        "m": problem.m,
        "queries": game.queries,
        "points": drawn,
        "texts": [texts[index] for index in drawn],
        "names": None if names is None else [visible(str(names[index])) for index in drawn],
        "target": game.target and [game.target.labels[index] for index in drawn],
        "marked": sorted({*marked} & {*drawn}),
        "axes": list(map(axis_of, coordinates)),
        "steps": list(map(_with_moves, steps, leaders[:, columns], changed[:, columns])),
    }
    return Scene(data, list(_omissions(game, data, len({*marked}))))


class _Step(NamedTuple):
    """One run of identical rounds. `named` has the least point of each cluster in the reply."""

    first: int
    last: int
    clusters: int
    kind: str
    reply: str
    named: list[int]


def _step(run: Run) -> _Step:
    proposal, reply = run.played.proposal, run.played.reply
    kind, clusters = reply_parts(reply)
    named = [int(min(cluster)) for cluster in clusters if cluster in proposal]
    return _Step(run.first, run.last, len(proposal), kind, reply_text(reply), named)


def _with_moves(step: _Step, leaders: Indices, moved: Flags) -> dict[str, object]:
    """The step, with the drawn points that have `moved` since the step before."""
    return step._asdict() | {"moved": moved.nonzero()[0].tolist(), "to": leaders[moved].tolist()}


def _by_need(m: int, marked: list[int], steps: list[_Step]) -> Indices:
    """Offending points, then one of each cluster that a reply names, then a random sample."""
    named = [point for step in reversed(steps) for point in step.named]
    others = random.Random(0).sample(range(m), min(m, MOST_POINTS))
    return np.array([*dict.fromkeys([*marked[: MOST_POINTS // 2], *named, *others])][:MOST_POINTS])


def _leaders(rounds: Sequence[Round], steps: list[_Step], points: Indices) -> Indices:
    """For each step and each of the points, the least point of its cluster, or `ALONE`."""
    starts = {step.first for step in steps}
    shown = (each.proposal.leaders for number, each in enumerate(rounds, 1) if number in starts)
    table = np.empty((len(steps), len(points)), dtype=np.intp)
    for row, leaders in zip(table, shown, strict=True):
        row[:] = np.where(np.bincount(leaders)[leaders[points]] > 1, leaders[points], ALONE)
    return table


def _texts(problem: Problem, points: list[int], changes: list[int]) -> dict[int, str]:
    """The coordinates of as many of the points as there is room for, with their moves."""
    texts, used = {}, 0
    for index, moves in zip(points, changes, strict=True):
        text = point_text(problem, index)
        texts[index] = text if len(text) <= MOST_TEXT else text[:MOST_TEXT] + "…"
        used += len(texts[index]) + _MOVE_TEXT * moves
        if used > ROOM:
            break
    return texts


def _as_rows(problem: Problem, points: list[Point]) -> bool:
    """Whether the points are words, which no picture of space would help with."""
    bits = problem.dim > 3 and all(x in (0, 1) for point in points for x in point)
    return bits or problem.concepts.points_are_words


def _omissions(game: Transcript, data: dict[str, Any], marked: int) -> Iterator[str]:
    m, dim, steps = game.problem.m, game.problem.dim, data["steps"]
    if len(data["points"]) < m:
        yield (
            f"Only {len(data['points']):,} of the {m:,} points are on this page: any offending "
            "ones, one from each cluster that a reply names, then a random sample."
        )
    if len(data["marked"]) < marked:
        yield f"Only {len(data['marked']):,} of the {marked:,} offending points are on this page."
    if missing := game.queries - sum(step["last"] - step["first"] + 1 for step in steps):
        start = steps[MOST_STEPS // 2 - 1]["last"] + 1
        span = f"Rounds {start:,} to {start + missing - 1:,} are"
        yield f"{span if missing > 1 else f'Round {start:,} is'} left out."
    if data["axes"] and dim > 3:
        choice = f"the first {MOST_AXES}" if dim > MOST_AXES else "them"
        yield f"The picture shows three of the {dim:,} coordinates; choose among {choice}."
    if any(text.endswith("…") for text in data["texts"]):
        yield f"A point's coordinates are cut after {MOST_TEXT:,} characters."
