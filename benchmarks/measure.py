"""What every benchmark shares: a measured figure, and a way to time a call."""

import contextlib
import importlib
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One row of the performance page. `met` is None where there is no target."""

    what: str
    measured: str
    baseline: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None


def seconds(call: Callable[[], object], *, repeats: int = 3, within: float = 2) -> float:
    """The best wall time of up to `repeats` calls. It stops repeating after `within` seconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < within:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(value: float) -> str:
    """Seconds, to three figures, in a unit that suits them."""
    if value < 1:
        return f"{value * 1e3:.3g} ms"
    return f"{value:.3g} s"


def names(learners) -> str:
    """The learners, as a cell of a table."""
    return ", ".join(f"`{learner.__name__}`" for learner in learners) or "none"


def speed_up(what: str, ours: float, baseline: str, theirs: float, target: float) -> Figure:
    """The figure for two times, where ours should be `target` times shorter."""
    ratio = theirs / ours
    result = f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"
    against = f"{baseline}: {duration(theirs)}"
    return Figure(what, duration(ours), against, result, f"≥ {target:,g}×", ratio >= target)


def table(topic: str) -> str:
    """Run a topic in a scratch folder, printing the rows of its Markdown table as they come."""
    rows = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for figure in importlib.import_module(f"benchmarks.topics.{topic}").figures():
            target = figure.target + (", **missed**" if figure.met is False else "")
            cells = figure.what, figure.measured, figure.baseline, figure.result, target
            rows.append(f"| {' | '.join(cells)} |\n")
            print(rows[-1], end="", flush=True)
    return "| what | measured | baseline | result | target |\n|---|---|---|---|---|\n" + "".join(
        rows
    )
