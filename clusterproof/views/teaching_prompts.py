"""What a person who teaches is shown. Clusters are numbered as their labels are, from 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from clusterproof.impl.human_teacher.contradictions import Conflict
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Round
from clusterproof.views.games import reply_parts
from clusterproof.views.text import Line, Span, counted

MOST_CLUSTERS = 40
MOST_ROWS = 20
WIDTH = 80

#: The text that stands for the point with this index.
Naming = Callable[[int], str]

HELP = """\
  merge A B   clusters A and B belong together
  split A     cluster A holds points that belong apart
  accept      this clustering is the right one
  undo        take back the last reply
  show [A]    list every point of cluster A, or every cluster
  quit        stop for now; the same command resumes"""


def _some(members: Sequence[int], name: Naming, width: int, count: int | None = None) -> str:
    """As many of the members as fit. `count` is their number, if only the first are given."""
    shown: list[str] = []
    for member in members:
        text = name(member)
        width -= len(text) + 2
        if width < 0 and shown:
            break
        shown.append(text)
    more = (count or len(members)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def cluster_lines(
    proposal: Partition, name: Naming, most: int | None = MOST_CLUSTERS
) -> Iterator[Line]:
    """One line a cluster: its number, its size and its first members."""
    order = proposal.leaders.argsort(kind="stable")
    sizes = np.bincount(proposal.leaders).take(proposal.heads[:most]).tolist()
    left, middle, start = len(str(len(sizes))) + 2, len(counted(max(sizes), "point")), 0
    for label, size in enumerate(sizes):
        first = order[start : start + min(size, WIDTH)].tolist()
        yield [
            Span(f"{label:{left}}", "bold cyan"),
            Span(f"  {counted(size, 'point'):{middle}}  ", "dim"),
            _some(first, name, WIDTH - 16 - left - middle, size),
        ]
        start += size
    if len(sizes) < len(proposal):
        yield [Span(f"  and {len(proposal) - len(sizes):,} more clusters", "dim")]


def label_line(target: Partition, labels: Sequence[str]) -> Line:
    """The labels that were told apart, so that a misspelt one is seen."""
    heads, sizes = target.heads.tolist(), np.bincount(target.leaders)
    listed = _some(heads, lambda i: f"{labels[i].strip():.40} ({sizes[i]:,})", WIDTH - 20)
    return [Span(f"Labels: {listed}", "dim")]


def row_lines(points: Sequence[int], row: Naming, most: int | None = MOST_ROWS) -> Iterator[Line]:
    """One line a point."""
    yield from ([f"  {row(point)}"] for point in points[:most])
    if most is not None and len(points) > most:
        yield [Span(f"  and {len(points) - most:,} more rows", "dim")]


def reply_words(played: Round, name: Naming) -> str:
    """The reply as it was typed, with the points that its clusters held at the time."""
    verb, clusters = reply_parts(played.reply)
    if not clusters:
        return verb
    typed = " ".join(str(played.proposal.labels[min(cluster)]) for cluster in clusters)
    held = " with ".join(f"{{{_some(sorted(each), name, WIDTH // 3)}}}" for each in clusters)
    return f"{verb} {typed}: {held}"


def class_words(problem: Problem) -> str:
    """The class, its k and what it asks of a target."""
    return f"{problem.concepts!r} with k = {problem.k}, where {problem.concepts.meaning}"


def conflict_lines(
    conflict: Conflict, problem: Problem, rounds: Sequence[Round], name: Naming, row: Naming
) -> Iterator[Line]:
    """Why the last of `rounds` was refused."""
    earlier = [index for index in conflict.rounds if index < len(rounds) - 1]
    against = ["your earlier replies"] * bool(earlier)
    against += [f"the class {class_words(problem)}"] * conflict.with_class
    # Splitting a lone point is the only reply that is false all by itself.
    why = f"That contradicts {' and '.join(against)}" if against else "One point cannot be split"
    yield [Span("Not recorded.", "bold red"), f" {why}."]
    for index in conflict.rounds:
        yield [f"  round {index + 1}: {reply_words(rounds[index], name)}"]
    if conflict.points:
        labels = rounds[-1].proposal.labels
        yield ["These rows alone show it:"]
        yield from row_lines(conflict.points, lambda i: f"{row(i)}, in cluster {labels[i]}")
    yield ["Give another reply" + (", or undo an earlier one." if len(rounds) > 1 else ".")]
