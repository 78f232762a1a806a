"""What a tally of games covered: as JSON values, and in one line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from clusterproof.proofs.checking.judge.tally import PLAYED, Count, EngineName, Tally
from clusterproof.spec.concepts.concept_class import Size

AXES = Size._fields
#: The counts that a scope shows only if there were any.
_IF_ANY = Count.PROBES, Count.SAVED, Count.DIVERGED, Count.UNFINISHED, Count.REJECTED, Count.REFUSED


def scope_of(tally: Tally, name: str) -> dict[str, Any]:
    """The scope of the invariant `name`."""
    counts = tally.counts
    # The largest m, dim and k are seldom those of one problem.
    largest = list(dict.fromkeys(tally.largest[axis][1] for axis in AXES if tally.largest))
    longest = (queries for kind, queries in tally.longest.items() if kind is not Count.EXPLORED)
    optional = {
        "largest": [size._asdict() for size in largest],
        **{kind.value: counts[kind] for kind in _IF_ANY},
        "exhausted": (counts[Count.EXPLORED] or counts[Count.UNEXPLORED]) and _exhausted(tally),
        "optimum": _optima(tally),
        "symbolic": name in tally.judged_symbolically and _symbolic(tally, name),
        "bound": name in tally.closest and _bound(tally, name),
        "situations": dict(sorted(tally.situations.items())),
        "own_cases": len(tally.own_cases),
        "lines": tally.lines and _lines(tally),
        "found_by": name in tally.breaches and str(tally.breaches[name].found_by),
        "limits": list(dict.fromkeys(tally.limits)),
    }
    return {
        "games": counts[Count.GAMES],
        "engines": {
            each.value: tally.engines[each] for each in EngineName if each in tally.engines
        },
        **_extent(largest, max(longest, default=0)),
        **{key: value for key, value in optional.items() if value},
    }


def _extent(sizes: Sequence[Size], queries: int) -> dict[str, int]:
    most = {axis: max((getattr(size, axis) for size in sizes), default=0) for axis in AXES}
    return {f"max_{axis}": value for axis, value in {**most, "queries": queries}.items()}


def _exhausted(tally: Tally) -> dict[str, Any]:
    counts = tally.counts
    return {
        "problems": counts[Count.EXPLORED],
        "targets": counts[Count.EXPLORED_TARGETS],
        "games": counts[Count.EXPLORED_GAMES],
        **_extent([size for size, _ in tally.explored], tally.longest.get(Count.EXPLORED, 0)),
        "left_out": counts[Count.UNEXPLORED],
        "searched_by_derived_key": counts[Count.HUNTED],
        "trusts_key": bool(counts[Count.EXPLORED_ON_TRUST]),
        "shapes": [
            {**size._asdict(), "seed": seed, "problems": problems}
            for (size, seed), problems in sorted(tally.explored.items())
        ],
    }


def _optima(tally: Tally) -> list[dict[str, int]]:
    return [
        {"targets": targets, **size._asdict(), "worst_queries": best + excess, "optimum": best}
        for (targets, size), (excess, best) in sorted(tally.optima.items(), reverse=True)
    ]


def _symbolic(tally: Tally, name: str) -> dict[str, int]:
    return {
        "games": tally.counts[Count.SYMBOLIC],
        "proposals": tally.judged_symbolically[name],
        "gave_up": tally.counts[Count.SOLVER_GAVE_UP],
        "max_m": tally.largest_symbolic.get(name, 0),
    }


def _bound(tally: Tally, name: str) -> dict[str, Any]:
    closest = tally.closest[name]
    rows = [row for (of, _), row in sorted(tally.by_size.items()) if of == name]
    return {
        "games_below_m": sum(tally.bound_below_m[name, kind] for kind in PLAYED),
        "problems_below_m": tally.bound_below_m[name, Count.EXPLORED],
        "closest": {"queries": closest.queries, "bound": closest.bound},
        "by_size": [{"m": m, "queries": most, "bound": -negated} for most, negated, m in rows],
    }


def _lines(tally: Tally) -> dict[str, Any]:
    unreached: dict[str, list[int]] = {}
    missed = sorted(tally.lines - {(file, line) for file, _, line in tally.arcs})
    for file, line in missed:
        unreached.setdefault(_from_here(file), []).append(line)
    total = len(tally.lines)
    return {"total": total, "reached": total - len(missed), "unreached": unreached}


def _from_here(file: str) -> str:
    """A path under the working folder is the same on any machine."""
    path, here = Path(file), Path.cwd()
    return path.relative_to(here).as_posix() if path.is_relative_to(here) else file


def chosen_problems(exhausted: Mapping[str, Any]) -> str:
    """The explored problems in words. They are some of those of their sizes, never all."""
    count, shapes = exhausted["problems"], exhausted["shapes"]
    words = f"{count:,} chosen problem{'s' * (count != 1)}"
    spans = (f"{axis} {_span(shape[axis] for shape in shapes)}" for axis in (*AXES, "seed"))
    return f"{words} ({', '.join(spans)})" if shapes else words


def lines_reached(lines: Mapping[str, Any]) -> str:
    """A scope's `lines` in words."""
    if not lines["unreached"]:
        return f"games reached all {lines['total']:,} lines of the learner"
    places = "; ".join(f"{file}:{_runs(numbers)}" for file, numbers in lines["unreached"].items())
    missed = lines["total"] - lines["reached"]
    return f"no game was seen to reach {missed:,} of {lines['total']:,} lines, at {places}"


def _runs(numbers: Sequence[int]) -> str:
    """Ascending numbers, with each run of them as its two ends."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    return ", ".join(_span(number for _, number in run) for _, run in runs)


def _span(values: Iterable[int]) -> str:
    ordered = sorted(set(values))
    return f"{ordered[0]}–{ordered[-1]}" if len(ordered) > 1 else str(ordered[0])


def summary_of(scope: Mapping[str, Any]) -> str:
    """The scope in one line."""
    parts = []
    if tiny := scope.get("exhausted"):
        parts.append(f"all games on {chosen_problems(tiny)}")
    if played := scope["games"] + scope.get("probes", 0) + scope.get("saved", 0):
        parts.append(f"{played:,} games (m ≤ {scope['max_m']:,}, dim ≤ {scope['max_dim']:,})")
    text = " and ".join(parts)
    if bound := scope.get("bound"):
        below = bound["games_below_m"] if played else bound["problems_below_m"]
        closest = "closest {queries:,} of {bound:,}".format(**bound["closest"])
        text += f"; bound below m in {below:,}, {closest}"
    if (lines := scope.get("lines")) and lines["unreached"]:
        text += f"; {lines_reached(lines)}"
    return text
