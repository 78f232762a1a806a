"""Reports as text."""

from __future__ import annotations

import shlex
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby

from clusterproof.proofs.checking.judge.scopes import chosen_problems, lines_reached
from clusterproof.proofs.checking.judge.tally import EngineName
from clusterproof.proofs.verdicts import Report, Result, Verdict
from clusterproof.spec.errors import InputError
from clusterproof.spec.transcript import Transcript
from clusterproof.views.games import game_lines
from clusterproof.views.text import Line, Span, plain

WIDTH = 100
_MAKE_UP_POINTS = EngineName.FIGURES, EngineName.FEEDBACK, EngineName.HYPOTHESIS


def describe(item: Report | Result | Transcript) -> str:
    """A report, a result or a game, as the command line would print it."""
    if isinstance(item, Transcript):
        return plain(game_lines(item))
    if isinstance(item, Report):
        return plain(report_lines(item, statements=True))
    if not isinstance(item, Result):
        raise InputError(f"describe takes a Report, Result or Transcript; got {item!r:.60}")
    return plain(_row(item, len(item.claim), item.summary) if item.ok else _failure(item))


def report_lines(report: Report, *, statements: bool = False, learner: str = "") -> Iterator[Line]:
    """A row for each claim, each failure in full, and the totals.

    With `statements`, rows say what is claimed and each group's scope follows it. Otherwise rows
    give their own scope. `learner` is where to find the learner again, for the replay command.
    """
    depth = 2 if statements else 1  # a learner on one class, or a whole topic
    for _, members in groupby(report.results, lambda result: result.claim.split(".")[:depth]):
        group = list(members)
        width = max(len(result.claim) for result in group)
        for result in group:
            note = result.summary if result.ok else result.detail.partition("\n")[0]
            yield from _row(result, width, result.statement if statements else note)
        if statements:
            yield from _scope_lines(group)
        yield []
    for first, *_ in failures(report):
        yield from _failure(first, learner)
        yield []
    yield _totals(report)


def failures(report: Report, *, each_refutation: bool = False) -> list[list[Result]]:
    """The results to tell in full, refuted ones first, in groups that have one thing to tell.

    One mishap, such as a hang, leaves all of a learner's claims unknown with the same detail.
    With `each_refutation`, only unknown claims share a group.
    """
    groups: dict[object, list[Result]] = defaultdict(list)
    for result in sorted(report, key=lambda each: each.verdict is not Verdict.REFUTED):
        if not result.ok and (result.counterexample or not report.interrupted):
            alone = each_refutation and result.verdict is not Verdict.UNKNOWN
            subject = result.claim.split(".")[: None if alone else 2]
            groups[*subject, result.detail].append(result)
    return list(groups.values())


def _badge(verdict: Verdict) -> Span:
    if verdict.ok:
        return Span(f"✓ {verdict:11} ", "green")
    if verdict is Verdict.REFUTED:
        return Span(f"✗ {verdict:11} ", "bold red")
    return Span(f"? {verdict:11} ", "yellow")


def _row(result: Result, width: int, note: str) -> Iterator[Line]:
    yield [_badge(result.verdict), f"{result.claim:{width}}  ", Span(note, "dim")]


def paragraph(title: str, text: str, indent: int = 2, title_width: int = 12) -> Iterator[Line]:
    """The text, wrapped beside its title. No line is broken at a no-break space."""
    lines = textwrap.wrap(text, WIDTH - indent - title_width, break_long_words=False)
    for index, line in enumerate(lines):
        margin = Span(f"{'' if index else title:{title_width}}", "dim")
        yield [" " * indent, margin, line.replace("\xa0", " ")]


def _invariant(result: Result) -> str:
    """The last part of a claim's id, after the learner and the class."""
    return result.claim.split(".")[2]


def _scope_lines(group: list[Result]) -> Iterator[Line]:
    green = [result for result in group if result.ok]
    for result in green:
        if "worst_queries" in result.scope:
            yield from paragraph(_invariant(result), result.summary)
    if not (scope := next((r.scope for r in green if "max_m" in r.scope), None)):
        return
    if tiny := scope.get("exhausted"):
        text = f"all {tiny['games']:,} games on {chosen_problems(tiny)}"
        left_out = f"; {tiny['left_out']:,} more were not finished" if tiny["left_out"] else ""
        if hunted := tiny.get("searched_by_derived_key"):
            left_out += f", though a derived key found no fault in {hunted:,} of them"
        yield from paragraph("exhausted", text + left_out)
    for row in scope.get("optimum", ())[:2]:
        yield from paragraph("worst case", _OPTIMUM.format(**row))
    played = sum(scope.get(kind, 0) for kind in ("games", "probes", "saved"))
    shapes = (_SHAPE.format(**shape) for shape in scope.get("largest", ()))
    sizes = f", the largest at (m, dim, k) = {' and '.join(shapes)}" if "largest" in scope else ""
    lost = "".join(f"; {scope[n]:,} {text}" for n, text in _NOT_COUNTED.items() if n in scope)
    longest = f", the longest of {scope['max_queries']:,} queries"
    yield from paragraph("played", f"{played:,} games{sizes}{longest}{lost}")
    yield from paragraph("engines", _counted(scope.get("engines", {})))
    if own := scope.get("own_cases"):
        yield from paragraph("own cases", f"{own:,} different, from the strategy in cases=")
    if lines := scope.get("lines"):
        yield from paragraph("lines", lines_reached(lines))
    if floors := [result.scope["floor"] for result in green if "floor" in result.scope]:
        weakest = min(floors, key=lambda each: each["games"])
        yield from paragraph("floor", _FLOOR.format(**weakest))
    if judged := [result for result in green if "symbolic" in result.scope]:
        names = ", ".join(_invariant(result) for result in judged)
        yield from paragraph("symbolic", _SYMBOLIC.format(names, **judged[0].scope["symbolic"]))
    for result in green:
        if bound := result.scope.get("bound"):
            closest = "the closest took {queries:,} of {bound:,}".format(**bound["closest"])
            below = f"was below m in {bound['games_below_m']:,} games"
            yield from paragraph("bound", f"{_invariant(result)} {below}; {closest}")
    yield from paragraph("reached", _counted(scope.get("situations", {})))
    for limit in scope.get("limits", ()):
        yield from paragraph("stopped", limit)


def _counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}".replace(" ", "\xa0") for name, count in counts.items())


_SHAPE = "({m},\xa0{dim},\xa0{k})"
_FLOOR = (
    "each claim could have failed in at least {games:,} of them, {large_games:,} on {large_m} or "
    "more points; a pass takes {games_needed} and {large_games_needed}"
)
_OPTIMUM = (
    "{worst_queries} queries, and the optimum is {optimum}, "
    "on a problem with {targets:,} targets (m = {m}, dim = {dim}, k = {k})"
)
_SYMBOLIC = (
    "{proposals:,} proposals judged against all targets ({}), up to m = {max_m:,}; "
    "the solver gave up on {gave_up:,}"
)
_NOT_COUNTED = {
    "unfinished": "others were not finished",
    "rejected": "cases broke the assumptions",
    "refused": "were refused as too large",
}


def _failure(result: Result, learner: str = "") -> Iterator[Line]:
    yield [_badge(result.verdict), Span(result.claim, "bold")]
    yield from (["  ", *line] for line in _story(result, learner))


def _story(result: Result, learner: str) -> Iterator[Line]:
    yield [Span("claim: ", "dim"), result.statement]
    if game := result.counterexample:
        yield []
        yield from game_lines(game)
        yield []
    yield from ([Span(line, "bold")] for line in result.detail.splitlines())
    if game and game.flaw and game.flaw.traceback:
        yield []
        yield from ([line] for line in game.flaw.traceback.splitlines())
    if engine := result.scope.get("found_by"):
        yield [Span("found by: ", "dim"), engine]
    if hint := _outside_the_samples(result):
        yield [Span(hint, "dim")]
    if result.saved:
        command = shlex.join(["clusterproof", "replay", result.saved, *filter(None, [learner])])
        yield [Span("saved; to try it again: ", "dim"), command]


def _outside_the_samples(result: Result) -> str:
    """A hint, if the points may be made-up ones for which only a user's `contains` vouches."""
    game, engine = result.counterexample, result.scope.get("found_by")
    if not game or game.problem.concepts.built_in or engine not in _MAKE_UP_POINTS:
        return ""
    return "contains() accepts this case; if the class is not meant for it, refuse it in validate()"


def _totals(report: Report) -> Line:
    counts = Counter(result.verdict for result in report.results)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    word, style = (("OK", "green"), ("REFUTED", "red"), ("UNDECIDED", "yellow"))[report.exit_code]
    return [Span(word, f"bold {style}"), f": {totals}", " (interrupted)" * report.interrupted]
