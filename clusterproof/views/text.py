"""Lines of styled text, and printing them. Users' text is never read as markup or escapes."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Span(NamedTuple):
    """Some text, and a Rich style for it."""

    text: str
    style: str = ""


Line = Iterable[Span | str]


def visible(text: str) -> str:
    """The text with its control characters, other than tab and newline, written as escapes."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def counted(count: int, noun: str) -> str:
    """Such as 1 point, or 1,200 points."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def _spans(line: Line) -> list[Span]:
    spans = (Span(part) if isinstance(part, str) else part for part in line)
    return [Span(visible(span.text), span.style) for span in spans]


def plain(lines: Iterable[Line]) -> str:
    """The lines without their styles."""
    return "\n".join("".join(span.text for span in _spans(line)).rstrip() for line in lines)


def show(lines: Iterable[Line]) -> None:
    """Print the lines, in colour on a terminal."""
    if not sys.stdout.isatty():
        print(plain(lines), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    text = Text("\n").join(Text.assemble(*_spans(line)) for line in lines)
    Console().print(text, soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """A function to report progress with. It draws only if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, label: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(), TimeElapsedColumn(), label
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda done, label: bar.update(task, completed=done, description=visible(label))
