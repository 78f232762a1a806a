"""Games and reports as HTML pages, each of them one file that works offline."""

from __future__ import annotations

import base64
import hashlib
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from clusterproof.proofs.checking.run_checks import Replay
from clusterproof.proofs.verdicts import Report, Result, Subject, Verdict
from clusterproof.spec.errors import InputError
from clusterproof.spec.transcript import Transcript
from clusterproof.views.bound_chart import bound_chart
from clusterproof.views.game_page_data import scene_of
from clusterproof.views.json_junit import versions
from clusterproof.views.reports import failures
from clusterproof.views.screen_positions import number_text
from clusterproof.views.text import counted, visible

_LOADER = PackageLoader("clusterproof.views")

MEANINGS = {
    Verdict.PROVED: "a theorem for all sizes, of source code or of a model, from what it trusts",
    Verdict.EXHAUSTIVE: "true in every case of a stated finite scope",
    Verdict.SAMPLED: "no counterexample in the cases tried, which is not a proof",
    Verdict.WITNESSED: "an existence claim, with its checked witness",
    Verdict.CONDITIONAL: "follows from a named assumption that is not proved",
    Verdict.REFUTED: "a counterexample was found, and confirmed independently",
    Verdict.VACUOUS: "no case was found in which it could have failed, so nothing was tested",
    Verdict.UNKNOWN: "could not be decided",
}


def game_page(game: Transcript, names: Iterable[object] | None = None) -> str:
    """A page that steps through the game. `names` gives one label a point."""
    if not isinstance(game, Transcript):
        raise InputError(f"expected a Transcript, as play() returns; got a {type(game).__name__}")
    labels = None if names is None else list(names)
    if labels is not None and len(labels) != game.problem.m:
        raise InputError(
            f"there are {len(labels):,} names for {game.problem.m:,} points; give one a point"
        )
    return _render("game.html", game=game, names=labels)


def report_page(report: Report) -> str:
    """A page with each claim's verdict, what it rests on, and any game that breaks it."""
    if not isinstance(report, Report):
        raise InputError(f"expected a Report, as check() returns; got a {type(report).__name__}")
    return _report_page(report, None)


def replay_page(outcome: Replay) -> str:
    """A page with a saved game and, if a learner was tried on it, what came of that."""
    if outcome.report is None:
        return game_page(outcome.game)
    return _report_page(outcome.report, outcome)


def notebook_html(item: object) -> str:
    """The item's page in a frame, which keeps its styles and keys apart from the notebook's."""
    match item:
        case Transcript():
            page = game_page(item)
        case Replay():
            page = replay_page(item)
        case Result():
            page = report_page(Report((item,)))
        case Report():
            page = report_page(item)
        case _:
            raise InputError(f"there is no page for a {type(item).__name__}")
    return _environment().get_template("frame.html").render(page=page)


def _report_page(report: Report, replay: Replay | None) -> str:
    topics: dict[str, list[Result]] = defaultdict(list)
    trusted: dict[str, list[Result]] = defaultdict(list)
    for result in report:
        topics[result.claim.partition(".")[0]].append(result)
        for premise in result.trusts:
            trusted[premise].append(result)
    return _render(
        "report.html",
        report=report,
        replay=replay,
        counts=Counter(result.verdict for result in report),
        anchors={result.claim: f"claim-{number}" for number, result in enumerate(report, 1)},
        failures=failures(report, each_refutation=True),
        # A learner's charts lead its page. In the ledger they would bury the theorems.
        charts_lead=all(result.subject is Subject.CODE for result in report),
        charts={r.claim: (r, chart) for r in report if (chart := bound_chart(r.scope))},
        topics=topics,
        trusted=trusted,
        versions=versions(),
    )


def _render(template: str, **values: object) -> str:
    script = _sources("marks.js", "plot.js", "clusters.js", "game.js", "page.js")
    # The page's policy lets only this script run, and lets nothing be fetched.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    style = _sources("page.css", "game.css")
    page = _environment().get_template(template)
    return page.render(values, script=script, digest=digest, style=style)


@cache
def _sources(*names: str) -> Markup:
    # Browsers hash a script with plain newlines, whatever a checkout did to its files.
    texts = (_LOADER.get_source(_environment(), name)[0] for name in names)
    return Markup("\n".join(texts).replace("\r\n", "\n"))


def _printable(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_LOADER,
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number=number_text, quoted=shlex.quote, repr=repr)
    environment.globals.update(scene_of=scene_of, counted=counted, meanings=MEANINGS)
    return environment
