"""Options and output that the commands share."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from clusterproof.files.atomic import write_atomically
from clusterproof.files.saved_games import FORMAT, encodable
from clusterproof.files.saved_sessions import holds_a_game
from clusterproof.spec.errors import InputError
from clusterproof.views.text import Line, show, visible

if TYPE_CHECKING:  # `run` shares this module, and needs no workers or reports
    from clusterproof.proofs.verdicts import Report
    from clusterproof.proofs.workers.pool import Pool


def add_report_options(parser: argparse.ArgumentParser) -> None:
    """The options of a command that runs jobs and makes a report."""
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="worker processes (one a core, up to 8)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster instead")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    add_html_option(parser)


def add_html_option(parser: argparse.ArgumentParser) -> None:
    """The option of every command that has something to show."""
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write a page that works offline"
    )


def refuse_overwriting(option: str, output: Path | None, *others: str | Path | None) -> None:
    """Raise `InputError` if writing `output` would destroy one of `others`, source or a game.

    Source is always spared because a learner may be named as a module, or import one.
    """
    if output is None:
        return
    final = Path(os.path.realpath(output))
    exists = os.path.exists(final)
    if exists and not final.is_file():
        raise InputError(f"{option} {output} is not a plain file; give the name of one to write")
    for other in filter(None, others):
        aliased = exists and os.path.exists(other) and final.samefile(other)
        if aliased or final == Path(os.path.realpath(other)):
            raise InputError(f"{option} {output} would overwrite {other}; choose another file")
    if exists and final.suffix == ".py":
        raise InputError(f"{option} {output} would overwrite Python source; choose another file")
    # Whether --save may replace a game depends on the game, and on --restart.
    if exists and option != "--save" and holds_a_game(final):
        raise InputError(f"{option} {output} would overwrite a saved game; choose another file")


def learner_files(location: str | None) -> list[str]:
    """The files that FILE[:NAME] could mean."""
    return [location, location.rpartition(":")[0]] if location else []


def pool_for(arguments: argparse.Namespace) -> AbstractContextManager[Pool]:
    """The workers that the options ask for. No work starts if a report would replace an input."""
    from clusterproof.files.corpus import corpus_files
    from clusterproof.proofs.workers.pool import open_pool

    corpus = getattr(arguments, "corpus", None)
    games = corpus_files(corpus) if corpus else []
    inputs: list[str | Path] = [*learner_files(getattr(arguments, "learner", None)), *games]
    refuse_overwriting("--junit", arguments.junit, *inputs)
    refuse_overwriting("--html", arguments.html, *inputs, arguments.junit)
    return open_pool(arguments.jobs, arguments.scheduler)


def print_json(document: Mapping[str, object]) -> None:
    """Print the command's one JSON document, which begins with its format."""
    print(json.dumps({"format": FORMAT, **document}))


def print_error(message: str, arguments: argparse.Namespace) -> None:
    """Report a bad call or bad input."""
    print(f"clusterproof: {visible(message)}", file=sys.stderr)
    if arguments.json:
        print_json({"ok": False, "error": encodable(message), "results": []})


def deliver(report: Report, lines: Iterable[Line], arguments: argparse.Namespace) -> int:
    """Print the report as `lines` or as JSON, write the files asked for, and return its status."""
    from clusterproof.views.json_junit import junit, report_document

    if arguments.json:
        print_json(report_document(report))
    else:
        show(lines)
    # The report is out, so a file that cannot be written must not add a second document.
    arguments.json = False
    if arguments.junit:
        write_atomically(arguments.junit, junit(report))
    if arguments.html:
        from clusterproof.views.pages import report_page  # Jinja is loaded only for a page

        write_atomically(arguments.html, report_page(report).encode())
    return report.exit_code
