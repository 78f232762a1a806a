"""The text of a CSV file as rows of cells: its delimiter and its quotation marks.

Each row's own text is kept beside its cells, so that it can be written back as it came. The csv
module reads a file whose quotes are regular. It passes over an unclosed quote, drops the marks
from `"big" one` and cannot say where a cell stood, so `Splitter` reads the others.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Literal

from clusterproof.files.cells import cleaned, guarded, is_grouped, is_value
from clusterproof.spec.errors import InputError, TooLarge

MAX_CHARACTERS = 200_000_000
MAX_LINES = 2_000_000
MAX_CELLS = 20_000_000
# In order of preference: a comma is the likeliest of them to be part of a cell.
DELIMITERS = "\t;|,"
#: How many rows are enough to show a file's layout.
SAMPLE_ROWS = 100

_SAMPLE_CHARACTERS = 1_000_000
_BOM = "\ufeff"
_DECIMAL = re.compile(r"[-+]?\d+,\d+")
_QUOTED = r' *+"(?:[^"]++|"")*+" *+'
_QUOTED_CELL = re.compile(_QUOTED)
_ARFF = re.compile(r"(?:\s++|%[^\r\n]*+)*+@relation\s", re.I)


@dataclass(frozen=True)
class Layout:
    """What the user says about a file. Whatever is None is worked out from its contents."""

    delimiter: str | None = None
    header: bool | None = None
    skip: int = 0
    encoding: str = "utf-8"
    quotes: Literal["csv", "text"] | None = None


@dataclass(frozen=True)
class Splitter:
    """Cuts rows into cells as they are spelled, with their quotes and spaces."""

    delimiter: str
    quoting: bool

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        """A cell, and the delimiter or line ending after it. Spaces delimit in runs."""
        spaced = self.delimiter == " "
        stops = r" \t" if spaced else re.escape(self.delimiter)
        quoted = _QUOTED.replace(" *+", "") if spaced else _QUOTED
        cell = f"{quoted}|" * self.quoting + rf"[^{stops}\r\n]*+"
        padding = r"[ \t]*+" * spaced
        return re.compile(rf"{padding}({cell})(?:{padding}(\r\n?|\n|\Z)|[{stops}])")

    def row_at(self, text: str, start: int = 0) -> list[re.Match[str]]:
        """The cells of the row that begins at `start`. Group 1 of each is its spelling."""
        cells = []
        for cell in self._cell.finditer(text, start):
            cells.append(cell)
            if cell[2] is not None:
                break
        return cells

    def is_quoted(self, spelling: str) -> bool:
        """Whether the cell is enclosed in quotation marks that are no part of its text."""
        return self.quoting and bool(_QUOTED_CELL.fullmatch(spelling))

    def text_of(self, spelling: str) -> str:
        """What the cell says."""
        return (
            spelling.strip(" ")[1:-1].replace('""', '"') if self.is_quoted(spelling) else spelling
        )

    def resized(self, row: str, cells: int, wanted: int) -> str:
        """The text of a row of so many `cells`, with empty ones added or taken off its end."""
        if wanted >= cells:
            return row + (' ""' if self.delimiter == " " else self.delimiter) * (wanted - cells)
        if row.endswith(self.delimiter * (cells - wanted)) and self.delimiter != " ":
            return row[: wanted - cells]
        return row[: self.row_at(row)[wanted - 1].end(1)]

    def inert(self, row: str) -> str:
        """The text of a row, with an apostrophe on each cell that a spreadsheet would run."""
        pieces = []
        for cell in self.row_at(row):
            spelling = cell[1]
            if self.is_quoted(spelling):
                padding, _, rest = spelling.partition('"')
                text, _, trailing = rest.rpartition('"')
                # A spreadsheet sees no quotes behind a space, and would cut this cell in parts.
                parts = re.split(rf"[{re.escape(self.delimiter)}\r\n]", text)
                if any(guarded(part) != part for part in parts[1:]):
                    padding = ""
                spelling = f'{padding}"{guarded(text)}"{trailing}'
            else:
                spelling = guarded(spelling)
            pieces += [row[cell.start() : cell.start(1)], spelling, row[cell.end(1) : cell.end()]]
        return "".join(pieces)


@dataclass(frozen=True)
class Records:
    """A file's rows after those to be skipped: the text of each, and its cells."""

    texts: list[str]
    rows: list[list[str]]
    splitter: Splitter
    newline: str
    bom: str


def read_records(path: Path, layout: Layout) -> Records:
    """Read a file. Every character after the skipped rows ends up in some row."""
    text = _read_text(path, layout.encoding)
    bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
    if not layout.skip and _ARFF.match(text):
        raise _arff(path, _lines(text))
    splitter = Splitter(layout.delimiter or _delimiter(path, text, layout), layout.quotes != "text")
    count = max(text.count("\n"), text.count("\r")) + (not text.endswith(("\n", "\r")))
    if count > MAX_LINES or count + text.count(splitter.delimiter) > MAX_CELLS:
        raise TooLarge(f"{path} is past the limit of {MAX_LINES:,} lines or {MAX_CELLS:,} cells")
    skipped = list(islice(_spelled_rows(text, splitter), layout.skip))
    text = text[skipped[-1][-1].end() :] if skipped else text
    newline = "\r\n" if splitter.row_at(text)[-1][2] == "\r\n" else "\n"
    texts, rows = _regular(text, splitter) or _irregular(path, text, splitter, layout)
    return Records(texts, rows, splitter, newline, bom)


def _read_text(path: Path, encoding: str) -> str:
    try:
        with path.open(encoding=encoding, newline="") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}; try utf-16 or cp1252") from None
    except UnicodeError:
        raise _not_text(path, encoding) from None
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"{path} is past the limit of {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise _not_text(path, encoding, f": line {line} holds a NUL character")
    return text


def _not_text(path: Path, encoding: str, why: str = "") -> InputError:
    return InputError(
        f"{path} is not {encoding} text{why}; save it as CSV UTF-8, "
        "or name its encoding, as in --encoding utf-16 or --encoding cp1252"
    )


def _arff(path: Path, lines: list[str]) -> InputError:
    start = next((n for n, line in enumerate(lines, 1) if line.strip().lower() == "@data"), 0)
    fix = "save it as CSV"
    if start and not any(line.lstrip().startswith(("%", "{")) for line in lines[start:]):
        fix += f", or pass --skip {start} to read the rows below @data, naming columns by position"
    return InputError(f"{path} is an ARFF file, not CSV; {fix}")


def _lines(text: str) -> list[str]:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def _delimiter(path: Path, text: str, layout: Layout) -> str:
    """The delimiter that cuts the most rows near the top into the same number of cells."""
    lines = _lines(text[:_SAMPLE_CHARACTERS])[layout.skip :]
    # Comments are prose, whose commas and spaces say nothing about the rows.
    lines = [line for line in lines if not line.startswith("# ")] or lines
    top = "\n".join(islice(filter(str.strip, lines), SAMPLE_ROWS))

    def cut(delimiter: str) -> list[list[str]]:
        """The rows of the commonest width, unless that is a single cell."""
        splitter = Splitter(delimiter, layout.quotes != "text")
        rows = [[splitter.text_of(cell[1]) for cell in row] for row in _spelled_rows(top, splitter)]
        # The upper half may be all title.
        usual = mode(map(len, reversed(rows[len(rows) // 2 :]))) if rows else 0
        return [row for row in rows if len(row) == usual > 1]

    cuts = {delimiter: cut(delimiter) for delimiter in DELIMITERS if delimiter in top}
    best = max(cuts, key=lambda delimiter: len(cuts[delimiter]), default=",")
    agreeing = len(cuts.get(best, ()))
    if agreeing and best != ",":
        return best
    spaced = [row for row in cut(" ") if any(map(is_value, cleaned(row)))] if " " in top else []
    if not spaced:
        return ","
    line = " ".join(spaced[0])
    if not agreeing and all(is_grouped(" ".join(row)) for row in spaced):
        raise InputError(
            f"{path}: {line:.40} may be one number or several; pass --delimiter space "
            "if spaces separate the columns, or --delimiter tab if they mark thousands"
        )
    commas = [cell for row in spaced for cell in row if "," in cell]
    if agreeing and 2 * len(spaced) >= agreeing and commas and all(map(_DECIMAL.fullmatch, commas)):
        raise InputError(
            f"{path}: {line:.40} may have decimal commas; pass --delimiter space "
            "if spaces separate the columns, or --delimiter comma if commas do"
        )
    return "," if agreeing else " "


def _spelled_rows(text: str, splitter: Splitter) -> Iterator[list[re.Match[str]]]:
    start = 0
    while start < len(text):
        yield (row := splitter.row_at(text, start))
        start = row[-1].end()


def _regular(text: str, splitter: Splitter) -> tuple[list[str], list[list[str]]] | None:
    """The rows, if each is one line whose quotes, if any, enclose whole cells."""
    lines = source = _lines(text)
    if splitter.delimiter == " ":
        if "\t" in text:  # between cells it counts as a space, and inside quotes as itself
            return None
        source = [line.strip(" ") for line in lines]
    reader = csv.reader(
        source,
        delimiter=splitter.delimiter,
        quoting=csv.QUOTE_MINIMAL if splitter.quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    with suppress(csv.Error):
        if len(rows := list(reader)) == len(lines):
            return lines, rows
    return None


def _irregular(
    path: Path, text: str, splitter: Splitter, layout: Layout
) -> tuple[list[str], list[list[str]]]:
    texts, rows = [], []
    for number, cells in enumerate(_spelled_rows(text, splitter), layout.skip + 1):
        whole = text[cells[0].start() : cells[-1].start(2)]
        row = [cell[1] for cell in cells]
        if len(whole) > (limit := csv.field_size_limit()) and max(map(len, row)) > limit:
            raise InputError(
                f"{path}, row {number}: a cell is past the limit of {limit:,} characters"
            )
        if splitter.quoting and '"' in whole:
            if doubt := _doubtful_quote(row, whole, splitter, trusted=layout.quotes == "csv"):
                raise InputError(f"{path}, row {number}: {doubt}")
            row = list(map(splitter.text_of, row))
        texts.append(whole)
        rows.append(row)
    return texts, rows


def _doubtful_quote(row: list[str], whole: str, splitter: Splitter, trusted: bool) -> str | None:
    """What is wrong with the row's quotes. A cell such as `5" nail` or `"big" one` is just text."""
    for spelling in row:
        if spelling.lstrip(" ").startswith('"') and spelling.count('"') % 2:
            return (
                f"the quotation mark that opens {spelling.strip()[:40]!r} is not closed at the end "
                "of a cell; close it, or pass --quotes text if such marks are ordinary characters"
            )
    lines = _lines(whole)
    if trusted or len(lines) == 1 or not _look_like_rows(lines, len(row), splitter.delimiter):
        return None
    return (
        f"quotation marks join {len(lines)} lines that may each be a row; pass --quotes text if "
        "the marks are ordinary characters, such as ditto marks, "
        "or --quotes csv if they enclose a cell with line breaks"
    )


def _look_like_rows(lines: list[str], width: int, delimiter: str) -> bool:
    """Whether lines that quotes have joined, into one row of this width, could be several rows."""
    literal = Splitter(delimiter, quoting=False)
    first, *rest = (cleaned(cell[1] for cell in literal.row_at(line)) for line in lines)
    # Ditto marks in different columns leave the joined row wider than its lines.
    least = min(width, len(first)) if '"' in first and '"' in rest[-1] else width
    above = _numbers_in(first)
    below = (_numbers_in(row) for row in rest if len(row) >= least)
    return any(columns & above if above else columns for columns in below)


def _numbers_in(row: list[str]) -> set[int]:
    return {i for i, cell in enumerate(row) if is_value(cell) or is_value(cell.strip('"'))}
