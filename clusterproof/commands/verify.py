"""`clusterproof verify`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from clusterproof.commands.output import add_report_options, deliver, pool_for, print_json
from clusterproof.files.corpus import with_games_saved
from clusterproof.files.lemma_files import entries_in, export
from clusterproof.proofs.ledger import export_smtlib
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.cvc5_cross_check import cross_checked, require_cvc5
from clusterproof.proofs.ledger.run import Listing
from clusterproof.proofs.verdicts import Report
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.proofs.workers.pool import Pool
from clusterproof.spec.errors import InputError
from clusterproof.views.ledger_text import explanation_lines, ledger_lines, listing_lines
from clusterproof.views.reports import report_lines
from clusterproof.views.text import progress_bar, show, visible


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "pattern",
        nargs="?",
        default="",
        metavar="PATTERN | FILE.py",
        help="part of a claim's id, where * is a wildcard; or a file of your proofs, which is run",
    )
    parser.add_argument("--deep", action="store_true", help="include the slow checks")
    parser.add_argument("--list", action="store_true", help="list the claims, and check nothing")
    parser.add_argument(
        "--explain", action="store_true", help="show each claim's source, lemmas and axioms"
    )
    parser.add_argument(
        "--export", type=Path, metavar="DIR", help="also write each obligation as SMT-LIB"
    )
    parser.add_argument(
        "--cross-check", action="store_true", help="also put each obligation to cvc5"
    )
    add_report_options(parser)


def run(arguments: argparse.Namespace) -> int:
    """Check the ledger, or a user's lemmas and proofs."""
    _refuse_bad_options(arguments)
    with pool_for(arguments) as pool:
        everything, pattern = _ledger(pool, arguments.pattern)
        chosen = ledger.select(everything, pattern, deep=arguments.deep or arguments.list)
        if arguments.list:
            return _list(chosen, pattern, arguments)
        if (arguments.export or arguments.cross_check) and not any(c.has_proof for c in chosen):
            raise InputError(
                f"no claim that matches {pattern!r} is decided by the solver, so there is no "
                "obligation to export or cross-check; try `verify theorem`"
            )
        with progress_bar() as progress:
            report = ledger.decide(pool, chosen, pattern, progress)
            if arguments.cross_check and not report.interrupted:
                progress(1, "asking cvc5")
                report = _cross_checked(pool, report, chosen)
        # After Ctrl-C, say what was found and start nothing new.
        about = partial(export_smtlib.about_proofs, pool, () if report.interrupted else chosen)
        report = with_games_saved(report)
        lines = report_lines(report) if arguments.pattern else ledger_lines(report)
        if arguments.explain:
            lines = explanation_lines(report, about(export_smtlib.steps), everything)
        status = deliver(report, lines, arguments)
        if arguments.export and not report.interrupted:
            count = export(arguments.export, about(export_smtlib.all_queries))
            print(visible(f"wrote {count:,} scripts in {arguments.export}"), file=sys.stderr)
    return status


def _cross_checked(pool: Pool, report: Report, chosen: Sequence[Listing]) -> Report:
    try:
        queries = export_smtlib.about_proofs(pool, chosen, export_smtlib.proof_queries)
        return cross_checked(pool, report, queries)
    except KeyboardInterrupt:
        return replace(report, interrupted=True)


def _refuse_bad_options(arguments: argparse.Namespace) -> None:
    others = ("explain", "export", "cross_check", "junit", "html")
    if arguments.list and any(getattr(arguments, option) for option in others):
        raise InputError("--list checks nothing, so has no report; leave out the other options")
    if arguments.export and arguments.export.exists() and not arguments.export.is_dir():
        raise InputError(f"--export {arguments.export} is not a folder; name one, new or old")
    if arguments.cross_check:
        require_cvc5()


def _ledger(pool: Pool, wanted: str) -> tuple[list[Listing], str]:
    """The entries to choose from, and the pattern to choose by."""
    if wanted.lower().endswith(".py"):
        return ledger.unpacked(pool, by_recipe(partial(entries_in, wanted))), ""
    return ledger.published(), wanted


def _list(chosen: Sequence[Listing], pattern: str, arguments: argparse.Namespace) -> int:
    if arguments.json:
        found = ledger.claims_in(chosen, pattern)
        claims = [{**vars(heading), "deep": listing.deep} for heading, listing in found]
        print_json({"claims": claims})
    else:
        show(listing_lines(chosen, pattern))
    return 0
