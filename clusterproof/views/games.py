"""A game, round by round, as text."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection, Iterator
from itertools import groupby, islice
from operator import itemgetter

from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Cluster
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Reply, Split
from clusterproof.spec.transcript import Round, Transcript
from clusterproof.views.text import Line, Span

MOST_POINTS = 40
MOST_ROUNDS = 30
MOST_CLUSTERS = 24
MOST_MEMBERS = 16


def game_lines(game: Transcript) -> Iterator[Line]:
    """The problem, the points with their target clusters, and the rounds. Long parts are cut."""
    problem, marked = game.problem, game.flaw.points if game.flaw else ()
    rule = "" if problem.contract == TRUTHFUL else f", {problem.contract!r}"
    sizes = f"m = {problem.m}, dim = {problem.dim}, k = {problem.k}, seed = {problem.seed}"
    yield [f"{problem.concepts!r}{rule}: {sizes}"]
    yield []
    yield [Span(f"point  {'target  ' if game.target else ''}coordinates", "dim")]
    shown = sorted({*range(min(problem.m, MOST_POINTS)), *marked} & {*range(problem.m)})
    for index in shown:
        label = f"{_letters(game.target.labels[index]):8}" if game.target else ""
        row = f"{index:5}  {label}{point_text(problem, index)}"
        yield [Span(f"{row}  ←", "bold red") if index in marked else row]
    if len(shown) < problem.m:
        yield [Span(f"       and {problem.m - len(shown):,} more", "dim")]
    yield []
    yield from _round_lines(game, marked)


def _round_lines(game: Transcript, marked: Collection[int]) -> Iterator[Line]:
    """The first and the last rounds. A run of identical ones is shown once."""
    runs = (_run(*group) for group in groupby(enumerate(game.rounds, 1), itemgetter(1)))
    early, late = list(islice(runs, MOST_ROUNDS // 2)), deque(runs, MOST_ROUNDS // 2)
    width, shown = len(str(game.queries)), 0
    for first, last, played in (*early, *late):
        if first > shown + 1:
            yield [Span(f"… {first - shown - 1:,} more rounds", "dim")]
        title, shown = f"round {first:<{width}}  ", last
        yield [title, "learner  ", *_proposal(played, marked if last == game.queries else ())]
        yield [" " * len(title), "teacher  ", Span(reply_text(played.reply), "cyan")]
        if last > first:
            until = f"round {last:,}" if last == first + 1 else f"rounds {first + 1:,} to {last:,}"
            yield [f"{until}: the same proposal and reply again"]


def _run(played: Round, numbered: Iterator[tuple[int, Round]]) -> tuple[int, int, Round]:
    numbers = [number for number, _ in numbered]
    return numbers[0], numbers[-1], played


def _proposal(played: Round, marked: Collection[int]) -> Iterator[Span]:
    for cluster in islice(played.proposal, MOST_CLUSTERS):
        yield Span(f"{cluster_text(cluster)} ", "" if cluster.isdisjoint(marked) else "bold red")
    if len(played.proposal) > MOST_CLUSTERS:
        yield Span(f"and {len(played.proposal) - MOST_CLUSTERS:,} more", "dim")


def reply_text(reply: Reply) -> str:
    """The reply in a few words."""
    match reply:
        case Split(cluster):
            return f"split {cluster_text(cluster)}"
        case Merge(first, second):
            return f"merge {cluster_text(first)} with {cluster_text(second)}"
    return "accept"


def cluster_text(cluster: Cluster) -> str:
    """The cluster's indices in braces, or the first few and a count."""
    more = f", … {len(cluster):,} in all" if len(cluster) > MOST_MEMBERS else ""
    return "{" + ", ".join(map(str, sorted(cluster)[:MOST_MEMBERS])) + more + "}"


def point_text(problem: Problem, index: int) -> str:
    """The point's coordinates: a word of digits where the class has words, or else a tuple."""
    digits = list(map(str, problem.points[index]))
    if not problem.concepts.spatial and (problem.concepts.alphabet_size or math.inf) <= 10:
        return "".join(digits)
    return f"({', '.join(digits)})"


def _letters(label: int) -> str:
    return (_letters(label // 26 - 1) if label >= 26 else "") + chr(ord("A") + label % 26)
