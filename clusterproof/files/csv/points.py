"""A table as a sample: the points that its columns of coordinates spell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from clusterproof.files.csv.cells import (
    as_digits,
    cleaned,
    ends_in_summary,
    is_number,
    read_number,
    read_plain,
    shown_mark,
)
from clusterproof.files.csv.columns import coordinate_columns
from clusterproof.files.csv.layout import Table
from clusterproof.files.csv.records import MAX_CELLS, SAMPLE_ROWS
from clusterproof.spec.errors import InputError, TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number

#: A digit is one byte, far less than a cell, so strings of them may have more coordinates.
MAX_COORDINATES = 5 * MAX_CELLS


@dataclass(frozen=True)
class Sample:
    """The points of a table, as lists or an array, and the columns that they came from."""

    table: Table
    columns: list[int]
    points: Any

    def names(self, besides: int | None = None) -> list[str] | None:
        """The first other column that tells the rows apart, if there is one."""
        used = {*self.columns, besides}
        others = (cells for i, cells in enumerate(self.table.columns) if i not in used)
        for names in map(cleaned, others):
            if len(set(names)) == len(names):
                return names
        return None


def read_sample(
    table: Table,
    chosen: Sequence[int] = (),
    *,
    besides: int | None = None,
    target: Partition | None = None,
    mark: str | None = None,
    q: int | None = None,
) -> Sample:
    """The `chosen` columns as points, or else the columns of numbers but `besides`, the `target`'s.

    `q` is given when coordinates are whole numbers below it. Up to 10, a cell may then hold a
    string of digits, each a coordinate.
    """
    _refuse_summary(table, besides)
    digits = q is not None and q <= 10
    candidates = chosen or [i for i in range(len(table.columns)) if i != besides]
    cells = {i: cleaned(table.columns[i]) for i in candidates}
    if digits:
        cells = {i: _as_digits(column) for i, column in cells.items()}
    if not chosen:
        likely = mark or _mark(table, [column[:SAMPLE_ROWS] for column in cells.values()]) or "."
        used = coordinate_columns(table, cells, target, likely, bits=q == 2)
        cells = {i: cells[i] for i in used}
    mark = mark or _mark(table, list(cells.values()))
    blocks = []
    for i, column in cells.items():
        if digits and all(column) and re.fullmatch("[0-9]+", "".join(column)):
            values = _digit_strings(table, i, column)
        else:
            values = read_plain(column, mark) or _numbers(table, i, column, mark, not chosen)
        blocks.append(values if q is None else _elements(table, i, column, values, q))
    return Sample(table, list(cells), _rows(blocks) if q is None else np.hstack(blocks))


def _rows(columns: list[list[Number]]) -> Any:
    """The points, as an array if machine integers hold them all."""
    if all(set(map(type, each)) == {int} and max(each) < 2**63 > -min(each) for each in columns):
        return np.array(columns, dtype=np.int64).T
    return list(zip(*columns, strict=True))


def _refuse_summary(table: Table, besides: int | None) -> None:
    for column, cells in enumerate(table.columns):
        if column != besides and ends_in_summary(cells):
            raise InputError(
                f"{table.place(-1, column)}: {cells[-1].strip()!r} looks like a summary of the "
                "other rows; delete the row or, if it is a point, rename it"
            )


def _as_digits(cells: list[str]) -> list[str]:
    return cells if "".join(cells).isdigit() else list(map(as_digits, cells))


def _mark(table: Table, columns: Sequence[Sequence[str]]) -> str | None:
    """The decimal mark, or None if 1.200 and 1,200 could as well be thousands."""
    texts, delimiter = ["".join(cells) for cells in columns], table.splitter.delimiter
    # A thousand is written 1.000 where semicolons delimit, but hardly where commas do. Elsewhere
    # the sign of it is a column in which only some numbers have a point: 950 and 1.200.
    uneven = any(text.count(".") not in (0, len(columns[0])) for text in texts)
    between_commas = delimiter == "," and len(table.columns) > 1
    may_group = delimiter == ";" or (uneven and not between_commas)
    if not may_group and not any("," in text for text in texts):
        return "."
    return shown_mark(chain.from_iterable(zip(*columns, strict=True)))


def _numbers(
    table: Table, column: int, cells: Sequence[str], mark: str | None, guessed: bool
) -> list[Number]:
    values: list[Number] = []
    try:
        values.extend(read_number(cell, mark) for cell in cells)
    except InputError as error:
        hint = "" if is_number(cells[len(values)]) else _hint(table, column, len(values), guessed)
        raise type(error)(f"{table.place(len(values), column)}: {error}{hint}") from None
    return values


def _hint(table: Table, column: int, index: int, guessed: bool) -> str:
    """What else a cell that is not a number could mean, and the option for that."""
    cell = table.columns[column][index].strip()
    if cell and cell == table.heading(column):
        return ". If this row repeats the header, delete it"
    if len(table.columns) == 1 and re.match(r"-?[\d.]+[^\w.]+\w", cell):
        return ". If the row holds several cells, pass the character between them as --delimiter"
    only_words = index == 0 and cell and not any(is_number(c[0].strip()) for c in table.columns)
    if only_words and table.header:
        return (
            f". If this row is the header, pass --skip {table.numbers[0] - 1}; "
            "if it gives units, delete it"
        )
    if only_words and len(table.numbers) > 1:
        return ". If this row is the header, pass --header"
    if guessed and len(table.columns) > 1:
        return ". If this column is not a coordinate, choose the others with --columns"
    return ""


def _digit_strings(table: Table, column: int, cells: Sequence[str]) -> Any:
    lengths = Counter(map(len, cells))
    if len(lengths) > 1:
        usual = max(lengths, key=lambda length: (lengths[length], length))
        index = next(i for i, cell in enumerate(cells) if len(cell) != usual)
        raise InputError(
            f"{table.place(index, column)}: {cells[index]:.40} has {len(cells[index])} digits and "
            f"most others have {usual}; if a spreadsheet dropped leading zeros, "
            "format the column as text and put them back"
        )
    text = "".join(cells)
    if len(text) > MAX_COORDINATES:
        raise TooLarge(f"{table.path} is past the limit of {MAX_COORDINATES:,} digits a column")
    return (np.frombuffer(text.encode(), dtype=np.uint8) - ord("0")).reshape(len(cells), -1)


def _elements(table: Table, column: int, cells: Sequence[str], values: Any, q: int) -> Any:
    """The values as one row a point, refusing any outside 0 … q − 1."""
    if isinstance(values, list):
        wrong = [not isinstance(x, int) or not 0 <= x < q for x in values]
    else:
        wrong = values.max(axis=1) >= q
    if np.any(wrong):
        index = int(np.argmax(wrong))
        raise InputError(
            f"{table.place(index, column)}: {cells[index]:.40} does not fit the class, whose "
            f"coordinates are whole numbers from 0 to {q - 1}; correct it, "
            "or choose other columns with --columns"
        )
    kind = np.min_scalar_type(q - 1) if q <= 2**32 else object
    return np.asarray(values, dtype=kind).reshape(len(cells), -1)
