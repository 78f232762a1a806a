"""Cutting text into rows and cells, with due doubt about its quotation marks.

Each row's own text is kept beside its cells, so that it can be written back as it came. The csv
module reads text whose quotes are regular. It drops the marks from `"big" one` and cannot say where
a cell stood, so `Splitter` reads the rest.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from clusterproof.files.csv.cells import cleaned, excerpt, guarded, is_value
from clusterproof.spec.errors import InputError

_QUOTED = r' *+"(?:[^"]++|"")*+" *+'
_QUOTED_CELL = re.compile(_QUOTED)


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
        if '"' not in row and self.delimiter != " ":
            return self.delimiter.join(map(guarded, row.split(self.delimiter)))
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


def lines_of(text: str) -> list[str]:
    """The lines, without their endings. Unlike `splitlines`, only CR and LF end one."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def spelled_rows(text: str, splitter: Splitter) -> Iterator[list[re.Match[str]]]:
    """Every row, as `Splitter.row_at` gives it."""
    start = 0
    while start < len(text):
        yield (row := splitter.row_at(text, start))
        start = row[-1].end()


def regular_rows(text: str, splitter: Splitter) -> tuple[list[str], list[list[str]]] | None:
    """Each row's text and cells, if every quote that opens a cell is closed at its end."""
    if splitter.delimiter == " " and re.search(r"\t| \r| \n| \Z", text):
        return None  # the csv module would take a tab for text, and a last space for one more cell
    # A cell in quotes may span lines, and its line breaks must be kept as they are.
    spanning = splitter.quoting and '"' in text
    lines = io.StringIO(text, newline="").readlines() if spanning else lines_of(text)
    reader = csv.reader(
        lines,
        delimiter=splitter.delimiter,
        quoting=csv.QUOTE_MINIMAL if splitter.quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    try:
        if not spanning:
            return lines, list(reader)
        texts, rows, start = [], [], 0
        for row in reader:
            end = reader.line_num
            whole = lines[start] if end == start + 1 else "".join(lines[start:end])
            texts.append(whole.rstrip("\r\n"))
            rows.append(row)
            start = end
    except csv.Error:
        return None
    return texts, rows


def irregular_rows(
    path: Path, text: str, splitter: Splitter, skipped: int
) -> tuple[list[str], list[list[str]]]:
    """Each row's text and cells. A cell such as `5" nail` or `"big" one` is just text."""
    texts, rows, limit = [], [], csv.field_size_limit()
    for number, cells in enumerate(spelled_rows(text, splitter), skipped + 1):
        whole, row = text[cells[0].start() : cells[-1].start(2)], [cell[1] for cell in cells]
        if len(whole) > limit and max(map(len, row)) > limit:
            raise InputError(
                f"{path}, row {number}: a cell is past the limit of {limit:,} characters"
            )
        if splitter.quoting and '"' in whole:
            if unclosed := [c for c in row if c.lstrip(" ").startswith('"') and c.count('"') % 2]:
                raise InputError(
                    f"{path}, row {number}: the quotation mark that opens "
                    f"{excerpt(unclosed[0].strip())} is not closed at the end of a cell; close it, "
                    "or pass --quotes text if such marks are ordinary characters"
                )
            row = list(map(splitter.text_of, row))
        texts.append(whole)
        rows.append(row)
    return texts, rows


def refuse_joined_rows(
    path: Path, texts: list[str], rows: list[list[str]], splitter: Splitter, skipped: int
) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    literal = Splitter(splitter.delimiter, quoting=False)
    for number, (whole, row) in enumerate(zip(texts, rows, strict=True), skipped + 1):
        if ("\n" in whole or "\r" in whole) and _look_like_rows(lines_of(whole), len(row), literal):
            raise InputError(
                f"{path}, row {number}: quotation marks join {len(lines_of(whole))} lines that may "
                "each be a row; pass --quotes text if the marks are ordinary characters, such as "
                "ditto marks, or --quotes csv if they enclose a cell with line breaks"
            )


def _look_like_rows(lines: list[str], width: int, literal: Splitter) -> bool:
    """Whether lines that quotes have joined, into one row of this width, could be several rows."""
    first, *rest = (cleaned(cell[1] for cell in literal.row_at(line)) for line in lines)
    # Ditto marks in different columns leave the joined row wider than its lines.
    least = min(width, len(first)) if '"' in first and '"' in rest[-1][1:] else width
    above = _numbers_in(first)
    below = (_numbers_in(row) for row in rest if len(row) >= least)
    return any(columns & above if above else columns for columns in below)


def _numbers_in(row: list[str]) -> set[int]:
    return {i for i, cell in enumerate(row) if is_value(cell) or is_value(cell.strip('"'))}
