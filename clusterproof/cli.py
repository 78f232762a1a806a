"""The command line. Only the chosen command's module is imported, so `--help` is quick."""

from __future__ import annotations

import argparse
import importlib
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import clusterproof
from clusterproof.commands.streams import tolerant_streams

COMMANDS = {
    "verify": "check the published claims, or those that match a pattern",
    "check": "try to break the claims of your own learners",
    "replay": "show a saved game, and say whether a learner still fails it",
    "run": "cluster a file of points, taught by a column or by you",
}
EXIT_CODES = "Exit status: 0 if everything holds, 1 if something is refuted, and otherwise 2."


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clusterproof",
        description="Specify, prove and fuzz interactive clustering algorithms.",
        epilog=EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=clusterproof.__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, epilog=EXIT_CODES)
        if name == chosen:
            module = importlib.import_module(f"clusterproof.commands.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON document")
            command.set_defaults(run=module.run)
    return parser


@contextmanager
def _signals_interrupt() -> Iterator[None]:
    """Make a signal end a run as Ctrl-C does. Supervisors often send two, which count as one."""
    ignore_until = 0.0

    def handler(number: int, frame: object) -> None:
        nonlocal ignore_until
        if time.monotonic() >= ignore_until:
            ignore_until = time.monotonic() + 0.3
            raise KeyboardInterrupt

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it, to outlive a terminal
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def main(argv: list[str] | None = None) -> int:
    """Run a command, and return its exit status. It runs to its end even if nobody is reading."""
    with tolerant_streams() as stdout, _signals_interrupt():
        status = _status(sys.argv[1:] if argv is None else argv)
        if stdout.failure is None:
            return status
        if not isinstance(stdout.failure, BrokenPipeError):  # `head` leaves on purpose
            why = stdout.failure.strerror
            print(f"clusterproof: cannot write to standard output: {why}", file=sys.stderr)
        return status or 2


def _status(argv: list[str]) -> int:
    try:
        status = _run(_parser(argv[0] if argv else None).parse_args(argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        print("clusterproof: interrupted", file=sys.stderr)
        return 2
    except Exception:  # Python's own exit status, 1, would read as "refuted"
        import traceback

        traceback.print_exc()
        return 2


def _run(arguments: argparse.Namespace) -> int:
    from clusterproof.commands.output import print_error
    from clusterproof.spec.errors import GameError, InputError

    try:
        return int(arguments.run(arguments))
    except (InputError, GameError) as error:
        print_error(str(error), arguments)
        return 2
