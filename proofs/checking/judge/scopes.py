"""What a tally of games covered: as JSON values, and in one line."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from clusterproof.proofs.checking.generators.coverage_labels import ALWAYS
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.spec.concepts.concept_class import Size

AXES = Size._fields


def scope_of(tally: Tally, name: str) -> dict[str, Any]:
    """The scope of the invariant `name`."""
    counts = tally.counts
    scope: dict[str, Any] = {"games": counts["games"], **_extent(tally, "sampled")}
    # The three maxima are seldom those of one problem.
    extremes = (tally.peaks.get(("shape", axis)) for axis in AXES)
    if largest := dict.fromkeys(extreme[1] for extreme in extremes if extreme):
        scope["largest"] = [shape._asdict() for shape in largest]
    for kind in ("probes", "saved", "diverged", "unfinished", "rejected", "refused"):
        if counts[kind]:
            scope[kind] = counts[kind]
    if counts["explored"] or counts["unexplored"]:
        scope["exhausted"] = _exhausted(tally)
    if optima := _optima(tally):
        scope["optimum"] = optima
    if (judged := f"{name} judged symbolically") in counts:
        scope["symbolic"] = {
            "games": counts["symbolic_games"],
            "proposals": counts[judged],
            "gave_up": counts["symbolic_gave_up"],
            "max_m": tally.peaks.get(("symbolic", "m"), 0),
        }
    if ("closest", name) in tally.peaks:
        scope["bound"] = _bound(tally, name)
    if tally.situations:
        scope["situations"] = dict.fromkeys(ALWAYS, 0) | dict(sorted(tally.situations.items()))
    if tally.limits:
        scope["limits"] = list(dict.fromkeys(tally.limits))
    return scope


def _extent(tally: Tally, phase: str) -> dict[str, int]:
    return {f"max_{axis}": tally.peaks.get((phase, axis), 0) for axis in (*AXES, "queries")}


def _exhausted(tally: Tally) -> dict[str, Any]:
    counts, explored = tally.counts, tally.explored
    return {
        "problems": counts["explored"],
        "targets": counts["explored_targets"],
        "games": counts["explored_games"],
        **_extent(tally, "explored"),
        "left_out": counts["unexplored"],
        "trusts_key": bool(counts["keyed"]),
        "shapes": [
            {**shape._asdict(), "seed": seed, "problems": problems}
            for (shape, seed), problems in sorted(explored.items())
        ],
    }


def _optima(tally: Tally) -> list[dict[str, int]]:
    return [
        {
            **dict(zip(("targets", *AXES), key[1:], strict=True)),
            "worst_queries": sum(tally.peaks[key]),
            "optimum": tally.peaks[key][1],
        }
        for key in sorted((key for key in tally.peaks if key[0] == "optimum"), reverse=True)
    ]


def _bound(tally: Tally, name: str) -> dict[str, Any]:
    _, _, queries, bound = tally.peaks["closest", name]
    rows = [value for key, value in tally.peaks.items() if key[:2] == ("by_size", name)]
    return {
        "games_below_m": sum(
            tally.counts[f"{kind} with {name} below m"] for kind in ("games", "probes", "saved")
        ),
        "problems_below_m": tally.counts[f"explored with {name} below m"],
        "closest": {"queries": queries, "bound": bound},
        "by_size": [
            {"m": m, "queries": most, "bound": -negated}
            for most, negated, m in sorted(rows, key=lambda row: row[2])
        ],
    }


def chosen_problems(exhausted: Mapping[str, Any]) -> str:
    """The explored problems in words. They are some of those of their sizes, never all."""
    count, shapes = exhausted["problems"], exhausted["shapes"]
    words = f"{count:,} chosen problem{'s' * (count != 1)}"
    spans = (f"{axis} {_span(shape[axis] for shape in shapes)}" for axis in (*AXES, "seed"))
    return f"{words} ({', '.join(spans)})" if shapes else words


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
    return text
