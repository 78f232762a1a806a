"""`clusterproof run`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from clusterproof.commands.name_lookup import class_names
from clusterproof.commands.output import (
    add_html_option,
    learner_files,
    print_json,
    refuse_overwriting,
)
from clusterproof.commands.run_input import DECIMAL_MARKS, Job, read_job, summary
from clusterproof.commands.streams import stdout_diverted
from clusterproof.commands.terminal_teacher import Terminal
from clusterproof.files.atomic import destination, write_atomically
from clusterproof.files.csv.layout import write_table
from clusterproof.files.csv.records import Layout
from clusterproof.files.saved_sessions import GameFile, default_path
from clusterproof.impl.game import play
from clusterproof.impl.human_teacher.minimal_conflict import points_outside
from clusterproof.impl.human_teacher.session import Session
from clusterproof.spec.errors import GameError, InputError, LearnerError
from clusterproof.spec.transcript import Transcript
from clusterproof.views.teaching_prompts import class_words, cluster_lines, label_line, row_lines
from clusterproof.views.text import Span, counted, plain, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("points", type=Path, metavar="POINTS.csv", help="one point a row")
    add("--class", dest="concepts", required=True, metavar="NAME", help=", ".join(class_names()))
    add("-k", type=int, help="the most clusters, where the class does not imply it")
    add("-q", "--q", type=int, help="the size of the field, for --class linear")
    add("--target", metavar="COLUMN", help="the labels that teach (without it, you do)")
    add("--learner", metavar="NAME", help="a shipped learner, or FILE.py[:NAME] (the class's best)")
    add("--noisy", metavar="ETA", help="a merge needs only this fraction of each side")
    add = parser.add_argument_group("reading the file").add_argument
    add("--columns", metavar="A,B,…", help="the coordinates, as in x,y or 2-5 (detected)")
    add("--delimiter", metavar="CHAR", help="or tab, or space (detected)")
    add(
        "--decimal",
        choices=DECIMAL_MARKS,
        metavar="point|comma",
        help="the decimal mark (detected)",
    )
    add("--header", action=argparse.BooleanOptionalAction, help="row 1 has headings (detected)")
    add("--skip", type=int, default=0, metavar="N", help="rows to pass over at the top")
    add("--quotes", choices=["csv", "text"], help="they enclose cells, or are plain characters")
    add(
        "--labels", choices=["exact", "fold"], help="AA and Aa, or 1 and 1.0, are two labels or one"
    )
    add("--na-is-label", action="store_true", help="NA, ?, Total and the like name clusters")
    add("--encoding", default=Layout.encoding, metavar="NAME", help="(%(default)s)")
    add = parser.add_argument_group("writing").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help="your rows, with a cluster column")
    add("--save", type=Path, metavar="FILE", help="the game (in .clusterproof/, when you teach)")
    add("--restart", action="store_true", help="start again, replacing the saved game")
    add_html_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Read the file, play the game and write what was asked for."""
    with _learner_contained(), stdout_diverted() if arguments.json else nullcontext():
        job = read_job(arguments)
        saved = arguments.save
        if saved is None and job.target_column is None:
            saved = default_path(arguments.points, job.problem)
        _check_outputs(arguments, saved)
        show(summary(job))
        file = saved and GameFile(saved, job.problem, job.learner, arguments.restart)
        if job.target_column is None:
            game = _taught_by_person(job, file)
        else:
            game = _taught_by_column(job, job.target_column, file)
        assert game.target is not None
        _check_outputs(arguments, saved)  # another run may have saved a game there meanwhile
        if arguments.output:
            write_table(arguments.output, job.sample.table, "cluster", game.target.labels)
        if arguments.html:
            from clusterproof.views.pages import game_page  # Jinja is loaded only for a page

            write_atomically(arguments.html, game_page(game, job.names).encode())
        found = f"{counted(len(game.target), 'cluster')} in {counted(game.queries, 'query')}"
        show([[], [Span(f"Accepted: {found}", "bold green")]])
        if not arguments.json:
            show(cluster_lines(game.target, job.name))
        for path in filter(None, (arguments.output, arguments.html, saved)):
            show([[f"{'The game is in' if path == saved else 'Wrote'} {path}"]])
    if arguments.json:
        print_json({"labels": game.target.labels, "queries": game.queries})
    return 0


@contextmanager
def _learner_contained() -> Iterator[None]:
    """A learner that calls `sys.exit(0)` must not pass for one that finished."""
    try:
        yield
    except SystemExit:
        raise LearnerError("the learner called sys.exit() before the game was over") from None


def _check_outputs(arguments: argparse.Namespace, saved: Path | None) -> None:
    """Refuse what cannot be written, or must not be."""
    taken = [arguments.points, *learner_files(arguments.learner)]
    outputs = {"--save": saved, "--output": arguments.output, "--html": arguments.html}
    for option, path in outputs.items():
        if path:
            refuse_overwriting(option, path, *taken)
            taken.append(destination(path))


def _taught_by_column(job: Job, column: int, file: GameFile | None) -> Transcript:
    table, problem, target = job.sample.table, job.problem, job.target
    assert target is not None
    labels = table.columns[column]
    if file and file.occupied():
        file.require_same(target)
    show([label_line(target, labels)])
    try:
        game = play(job.factory, problem, target)
    except InputError:
        if not (points := points_outside(problem, target)):
            raise
        rows = row_lines(points, lambda i: f"{job.row(i)}, labelled {labels[i].strip():.40}")
        why = f"the class {class_words(problem)}"
        if len(target) > problem.k:
            why = f"the class: it has {len(target):,} labels, and k is {problem.k}"
        raise InputError(
            f"the target in column {table.name(column)} is not in {why}. "
            f"These rows alone show it:\n{plain(rows)}"
        ) from None
    if file:
        file.save(game)
    return game


def _taught_by_person(job: Job, file: GameFile) -> Transcript:
    saved = file.path
    if file.occupied():
        session = file.resume(job.factory)
        state = "is finished" if session.game.accepted else "goes on"
        so_far = counted(len(session.rounds), "reply")
        show([[f"The game in {saved} {state} after {so_far}; --restart starts again."]])
    else:
        session = Session(job.factory, job.problem)
        if session.conflict():
            raise InputError(
                f"no clustering of these points is in the class {class_words(job.problem)}; "
                "check the columns, or raise -k"
            )
    if not session.game.accepted:
        try:
            Terminal(session, job.name, job.row, file.save).teach()
        except KeyboardInterrupt:
            raise _unfinished("interrupted", saved) from None
    if not session.game.accepted:
        raise _unfinished("stopped", saved)
    return session.game


def _unfinished(how: str, saved: Path) -> GameError:
    kept = f". Your replies are saved in {saved}; the same command, without --restart, resumes"
    return GameError(f"{how} before a clustering was accepted{kept if saved.exists() else ''}")
