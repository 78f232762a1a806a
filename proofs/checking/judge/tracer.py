"""Seeing which lines and branches of a learner's own code its games take.

Tracing makes Python several times slower. So it is on only while the user's code runs, only where
it has something left to find, and only for so many lines of one game.
"""

from __future__ import annotations

import dis
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import dropwhile
from types import CodeType, FrameType
from typing import Any

#: A file, and the number of a line in it.
Line = tuple[str, int]
#: A step from one line of a file to the next. A negative line is the end of the function that
#: starts there, as in coverage.py.
Arc = tuple[str, int, int]
TraceFunction = Callable[[FrameType, str, Any], Any]

#: So many lines of a game are followed, and after that so many of each call of the learner.
LINES_A_GAME, LINES_A_CALL = 50_000, 200


class Tracer:
    """`with tracer:` goes round each call of a user's code. It does nothing until `watching`."""

    def __init__(self) -> None:
        self._code: Sequence[CodeType] | None = None
        self._lines: dict[int, set[Line]] = {}
        self._unreached: set[Line] = set()
        #: The ids of the code that is being followed.
        self._followed: set[int] = set()
        self._wants_every_arc = self._is_counting = False
        self._lines_left = 0
        self._outer: list[Any] = []
        #: Every arc that has been seen, and how often each was taken in the latest game.
        self.arcs: set[Arc] = set()
        self.latest: defaultdict[Arc, int] = defaultdict(int)

    @property
    def lines(self) -> set[Line]:
        """The lines that a game could reach."""
        return set().union(*self._lines.values())

    @contextmanager
    def watching(self, code: Sequence[CodeType]) -> Iterator[None]:
        """Follow this code. What was seen of it before is kept, so as not to be sought again."""
        if code is not self._code:
            self._code, self._lines = code, {id(each): _lines_of(each) for each in code}
            self._unreached, self.arcs = self.lines, set()
        self._choose_code()
        try:
            yield
        finally:
            self.start_game()
            self._followed = set()

    @contextmanager
    def with_every_arc(self) -> Iterator[None]:
        """Fill `latest` in each game, even once every line has been reached."""
        self._wants_every_arc = True
        self._choose_code()
        try:
            yield
        finally:
            self._wants_every_arc = False
            self._choose_code()

    def start_game(self) -> None:
        """Take in what the latest game showed."""
        self._lines_left = LINES_A_GAME
        if not self.latest:
            return
        if new := self.latest.keys() - self.arcs:
            self.arcs |= new
            self._unreached -= {(file, line) for file, _, line in new}
            self._choose_code()
        self.latest.clear()

    def _choose_code(self) -> None:
        self._followed = {
            code
            for code, lines in self._lines.items()
            if self._wants_every_arc or not lines.isdisjoint(self._unreached)
        }

    def __enter__(self) -> None:
        self._lines_left = max(self._lines_left, LINES_A_CALL)
        if self._followed and not self._is_counting:
            self._outer.append(sys.gettrace())
            sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        if self._outer:
            sys.settrace(self._outer.pop())

    def _on_call(self, frame: FrameType, event: str, argument: object) -> TraceFunction | None:
        return (
            follow(frame, self.latest, self._spend) if id(frame.f_code) in self._followed else None
        )

    def _spend(self) -> None:
        self._lines_left -= 1
        if self._lines_left < 0:
            sys.settrace(None)

    @contextmanager
    def counting_lines(self, enough: float) -> Iterator[Callable[[], int]]:
        """Count the lines of all Python code, up to `enough`. It is the same on any machine."""
        count, before = 0, sys.gettrace()

        def on_line(*_: object) -> TraceFunction:
            nonlocal count
            count += 1
            if count > enough:
                self._is_counting = False
                sys.settrace(None)
            return on_line

        def on_call(frame: FrameType, event: str, argument: object) -> TraceFunction:
            is_followed = id(frame.f_code) in self._followed
            on_line()
            return follow(frame, self.latest, on_line) if is_followed else on_line

        self._is_counting = True
        sys.settrace(on_call)
        try:
            yield lambda: count
        finally:
            self._is_counting = False
            sys.settrace(before)


def follow(
    frame: FrameType, arcs: defaultdict[Arc, int], on_each: Callable[[], object]
) -> TraceFunction:
    """The trace function that counts the arcs of one call, and tells `on_each` of every one."""
    file, end, previous = frame.f_code.co_filename, -frame.f_code.co_firstlineno, frame.f_lineno

    def on_event(frame: FrameType, event: str, argument: object) -> TraceFunction:
        nonlocal previous
        if event != "exception":
            line = frame.f_lineno if event == "line" else end
            arcs[file, previous, line] += 1
            previous = line
            on_each()
        return on_event

    return on_event


def _lines_of(code: CodeType) -> set[Line]:
    """The lines of the function's body. Those up to RESUME only set the call up."""
    _, *body = dropwhile(lambda step: step.opname != "RESUME", dis.get_instructions(code))
    numbers = {step.positions.lineno for step in body if step.positions}
    return {(code.co_filename, number) for number in numbers if number}


#: One process traces one learner at a time.
tracer = Tracer()
