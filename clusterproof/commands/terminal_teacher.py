"""The person at the terminal as a teacher. Their replies may also be piped in."""

from __future__ import annotations

import io
import re
import reprlib
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from clusterproof.impl.human_teacher.session import Session
from clusterproof.spec.errors import GameError, InputError, suggest
from clusterproof.spec.replies import Reply, reply_naming
from clusterproof.spec.transcript import Round, Transcript
from clusterproof.views.teaching_prompts import (
    HELP,
    Naming,
    cluster_lines,
    conflict_lines,
    reply_words,
    row_lines,
)
from clusterproof.views.text import Span, counted, show

# Each word, with an example of every form that it takes.
_FORMS = {
    "merge": ["merge 2 5"],
    "split": ["split 3"],
    "accept": ["accept"],
    "undo": ["undo"],
    "show": ["show", "show 3"],
    "help": ["help"],
    "quit": ["quit"],
}
_SHORT = {"m": "merge", "s": "split", "a": "accept", "u": "undo", "h": "help", "q": "quit"}
_SHORT |= {"?": "help", "exit": "quit"}


def parse(line: str, clusters: int) -> tuple[str, list[int]]:
    """The word and the cluster numbers in what was typed. A blank line has the empty word."""
    word, *rest = line.lower().replace(",", " ").strip("\ufeff").split() or [""]
    word = _SHORT.get(word, word)
    if not word:
        return word, []
    if word not in _FORMS:
        raise InputError(
            f"{reprlib.repr(word)} is not a reply.{suggest(word[:20], _FORMS)} "
            "Type merge A B, split A, accept, undo or help."
        )
    rest = [each for each in rest if each not in ("and", "with")]
    fits = any(len(form.split()) == 1 + len(rest) for form in _FORMS[word])
    if not fits or not all(re.fullmatch(r"-?[0-9]{1,18}", each) for each in rest):
        raise InputError(f"Write that as: {', or '.join(_FORMS[word])}")
    numbers = list(map(int, rest))
    for number in numbers:
        if not 0 <= number < clusters:
            raise InputError(f"There is no cluster {number}; they run from 0 to {clusters - 1}.")
    if len(set(numbers)) < len(numbers):
        raise InputError("Name two different clusters to merge.")
    return word, numbers


@dataclass(frozen=True)
class Terminal:
    """A dialogue over a session. `name` gives a point in brief, and `row` in full."""

    session: Session
    name: Naming
    row: Naming
    save: Callable[[Transcript], None]

    def teach(self) -> None:
        """Ask for replies until one accepts, the person quits or the input ends."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if sys.stdin.isatty():
            with suppress(ImportError):  # line editing, which Windows has without it
                import readline  # noqa: F401
        show([[HELP]])
        self._show_proposal()
        with suppress(EOFError):
            while not self.session.game.accepted:
                try:
                    word, numbers = parse(_ask(), len(self.session.proposal))
                except InputError as typo:
                    show([[Span(str(typo), "yellow")]])
                    continue
                if word == "quit":
                    return
                self._obey(word, numbers)

    def _obey(self, word: str, numbers: list[int]) -> None:
        proposal = self.session.proposal
        heads = [proposal.heads.item(number) for number in numbers]
        match word:
            case "merge" | "split" | "accept":
                self._answer(reply_naming(proposal, heads))
            case "undo":
                self._undo()
            case "show" if heads:
                show(row_lines(sorted(proposal.cluster_of(heads[0])), self.row, None))
            case "show":
                show(cluster_lines(proposal, self.name, None))
            case "help":
                show([[HELP]])

    def _show_proposal(self) -> None:
        proposal, number = self.session.proposal, len(self.session.rounds) + 1
        title = Span(f"Round {number}: {counted(len(proposal), 'cluster')}", "bold")
        show([[], [title], *cluster_lines(proposal, self.name)])

    def _answer(self, reply: Reply) -> None:
        session = self.session
        rounds = (*session.rounds, Round(session.proposal, reply))
        if conflict := session.conflict(reply):
            show(conflict_lines(conflict, session.problem, rounds, self.name, self.row))
            return
        # Saved before the learner thinks, which is when Ctrl-C is likeliest.
        self.save(replace(session.game, rounds=rounds))
        try:
            session.answer(reply)
        except (GameError, InputError) as error:
            self.save(session.game)
            show([[Span("Not recorded.", "bold red"), f" The learner cannot go on: {error}"]])
            show([["Give another reply, or undo an earlier one."]])
            return
        if not session.game.accepted:
            self._show_proposal()

    def _undo(self) -> None:
        if not self.session.rounds:
            show([[Span("There is nothing to undo.", "yellow")]])
            return
        last = self.session.rounds[-1]
        self.save(replace(self.session.game, rounds=self.session.rounds[:-1]))
        self.session.undo()
        show([[f"Took back {reply_words(last, self.name)}"]])
        self._show_proposal()


def _ask() -> str:
    line = None
    try:
        line = input("> ")
        return line
    except OSError:  # the terminal has gone, or the input was never open for reading
        raise EOFError from None
    finally:
        # A terminal echoes what is typed, and ends the line unless Ctrl-C or Ctrl-D cut it short.
        if line is None or not sys.stdin.isatty():
            show([[(line or "")[:200]]])
