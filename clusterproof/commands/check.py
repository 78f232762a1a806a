"""`clusterproof check`."""

from __future__ import annotations

import argparse
from functools import partial

from clusterproof.commands.output import add_report_options, deliver, pool_for
from clusterproof.files.corpus import load_corpus, with_games_saved
from clusterproof.files.user_modules import find_candidates
from clusterproof.proofs.checking.candidate_handle import handles
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.run_checks import check_all
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.views.reports import report_lines
from clusterproof.views.text import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "learner", metavar="FILE.py[:NAME]", help="or MODULE[:NAME]; its code is run"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--budget",
        type=float,
        default=Effort.budget,
        metavar="SECONDS",
        help="time a learner (%(default)s)",
    )
    scope.add_argument(
        "--games", type=int, metavar="N", help="a fixed scope, the same on any machine"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="which games are drawn (0)"
    )
    parser.add_argument("--corpus", metavar="DIR", help="saved games to play first")
    add_timeout(parser)
    add_report_options(parser)


def add_timeout(parser: argparse.ArgumentParser) -> None:
    """The option of every command that judges a user's learner."""
    parser.add_argument(
        "--timeout",
        type=float,
        default=Effort.timeout,
        metavar="SECONDS",
        help="how long a quick learner may go silent before it has hung (%(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    """Check the learners."""
    effort = Effort(arguments.games, arguments.budget, arguments.seed, arguments.timeout)
    corpus = load_corpus(arguments.corpus)
    with pool_for(arguments) as pool, progress_bar() as progress:
        found = handles(pool, by_recipe(partial(find_candidates, arguments.learner)))
        report = check_all(pool, found, effort, corpus, progress)
    report = with_games_saved(report)
    lines = report_lines(report, statements=True, learner=arguments.learner)
    return deliver(report, lines, arguments)
