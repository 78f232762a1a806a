"""A game, round by round, as text."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple, TypeVar, assert_never

from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Cluster
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split
from clusterproof.spec.transcript import Round, Transcript
from clusterproof.views.text import Line, Span

T = TypeVar("T")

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


class Run(NamedTuple):
    """The rounds `first` to `last`, counted from 1, which are all the same."""

    first: int
    last: int
    played: Round


def both_ends(items: Iterator[T], most: int) -> list[T]:
    """The items. Past `most` of them, those in the middle are left out."""
    return [*islice(items, most // 2), *deque(items, most // 2)]


def runs_of(rounds: Iterable[Round]) -> Iterator[Run]:
    """The runs of identical rounds."""
    last = 0
    for played, repeats in groupby(rounds):
        first, last = last + 1, last + sum(1 for _ in repeats)
        yield Run(first, last, played)


def _round_lines(game: Transcript, marked: Collection[int]) -> Iterator[Line]:
    width, shown = len(str(game.queries)), 0
    for first, last, played in both_ends(runs_of(game.rounds), MOST_ROUNDS):
        if first > shown + 1:
            yield [Span(f"… {first - shown - 1:,} more rounds", "dim")]
        title, shown = f"round {first:<{width}}  ", last
        yield [title, "learner  ", *_proposal(played, marked if last == game.queries else ())]
        yield [" " * len(title), "teacher  ", Span(reply_text(played.reply), "cyan")]
        if last > first:
            until = f"round {last:,}" if last == first + 1 else f"rounds {first + 1:,} to {last:,}"
            yield [f"{until}: the same proposal and reply again"]


def _proposal(played: Round, marked: Collection[int]) -> Iterator[Span]:
    for cluster in islice(played.proposal, MOST_CLUSTERS):
        yield Span(f"{cluster_text(cluster)} ", "" if cluster.isdisjoint(marked) else "bold red")
    if len(played.proposal) > MOST_CLUSTERS:
        yield Span(f"and {len(played.proposal) - MOST_CLUSTERS:,} more", "dim")


def reply_parts(reply: Reply) -> tuple[str, list[Cluster]]:
    """The reply's verb, and the clusters that it names. Every view reads a reply through this."""
    match reply:
        case Accept():
            return "accept", []
        case Split(cluster):
            return "split", [cluster]
        case Merge(first, second):
            return "merge", [first, second]
        case _:
            assert_never(reply)


def reply_text(reply: Reply) -> str:
    """The reply in a few words."""
    verb, clusters = reply_parts(reply)
    return f"{verb} {' with '.join(map(cluster_text, clusters))}".rstrip()


def cluster_text(cluster: Cluster) -> str:
    """The cluster's indices in braces, or the first few and a count."""
    more = f", … {len(cluster):,} in all" if len(cluster) > MOST_MEMBERS else ""
    return "{" + ", ".join(map(str, sorted(cluster)[:MOST_MEMBERS])) + more + "}"


def point_text(problem: Problem, index: int) -> str:
    """The point's coordinates: a word of digits where the class has words, or else a tuple."""
    digits = list(map(str, problem.points[index]))
    q = problem.concepts.coordinates_below
    if problem.concepts.points_are_words and q and q <= 10:
        return "".join(digits)
    return f"({', '.join(digits)})"


def _letters(label: int) -> str:
    return (_letters(label // 26 - 1) if label >= 26 else "") + chr(ord("A") + label % 26)
