"""`clusterproof replay`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial

from clusterproof.commands.check import add_timeout
from clusterproof.commands.output import (
    add_html_option,
    learner_files,
    print_json,
    refuse_overwriting,
)
from clusterproof.files.atomic import write_atomically
from clusterproof.files.saved_games import game_document, load_game
from clusterproof.files.user_modules import find_candidates
from clusterproof.proofs.checking.candidate_handle import handles
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.run_checks import Replay, replay_on
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.proofs.workers.pool import open_pool
from clusterproof.spec.support.stand_ins import ClassStandIn
from clusterproof.views.games import game_lines
from clusterproof.views.json_junit import report_document
from clusterproof.views.reports import report_lines
from clusterproof.views.text import Line, Span, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("game", metavar="GAME.json", help="a saved game")
    parser.add_argument(
        "learner", nargs="?", metavar="FILE.py[:NAME]", help="a learner to try on it"
    )
    add_timeout(parser)
    add_html_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Show the game, and try the learner on it."""
    refuse_overwriting("--html", arguments.html, arguments.game, *learner_files(arguments.learner))
    outcome = Replay(load_game(arguments.game))
    if arguments.learner:
        with open_pool() as pool:
            found = handles(pool, by_recipe(partial(find_candidates, arguments.learner)))
            outcome = replay_on(pool, found, outcome.game, Effort(timeout=arguments.timeout))
    report = outcome.report
    if arguments.json:
        document = {"ok": outcome.ok} if report is None else report_document(report)
        print_json({**document, "status": outcome.status, "game": game_document(outcome.game)})
    else:
        show(_lines(outcome))
    # The outcome is out, so a file that cannot be written must not add a second document.
    arguments.json = False
    if arguments.html:
        from clusterproof.views.pages import replay_page  # Jinja is loaded only for a page

        write_atomically(arguments.html, replay_page(outcome).encode())
    return outcome.exit_code


def _lines(outcome: Replay) -> Iterator[Line]:
    if outcome.report is not None:
        yield from report_lines(outcome.report, statements=True)
        yield [Span(outcome.status, "bold")]
        return
    yield from game_lines(outcome.game)
    yield []
    if flaw := outcome.game.flaw:
        yield [f"saved against {flaw.claim}", flaw.reason and f": {flaw.reason}"]
        yield from ([line] for line in flaw.traceback.splitlines())
    if not outcome.ok:
        unchecked = f"{outcome.game.problem.contract!r} is not built in, so no reply was checked"
        yield [Span(outcome.status, "bold"), f": {unchecked}. Name the learner that claims it."]
        return
    checked = "every reply is legal for the target."
    if outcome.game.target is None:
        checked = "it has no target yet, and no conflict among its replies was found."
    if isinstance(outcome.game.problem.concepts, ClassStandIn):
        checked += " The class is not built in, so membership in it was not checked."
    yield [Span("valid", "bold"), f": {checked} No learner was run."]
