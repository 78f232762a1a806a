"""Which columns of a table are coordinates, when the user has not named them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import filterfalse, islice, pairwise

import numpy as np

from clusterproof.files.csv.cells import excerpt, is_absent, is_number
from clusterproof.files.csv.layout import Table
from clusterproof.files.csv.records import SAMPLE_ROWS
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition

Cells = Sequence[str]

_ID = re.compile(r"(.*[ _.-])?id|.*(?-i:[a-z]I[dD])", re.I)
_NO_COORDINATE = re.compile(r"name|label|class|target|cluster(_\d+)?", re.I)
# What pandas and R call the row names of a data frame.
_ROW_NAMES = re.compile(r"unnamed: 0(\.\d+)?|row[ _.]?names?|\.\.\.1", re.I)
_COUNTER = re.compile(r"index|idx|row([ _.]?(no|num|number))?|n[or]\.?|#", re.I)
# What they call any other column that had no heading, such as a second level of row names.
_UNNAMED = re.compile(r"(unnamed: |level_|\.\.\.)\d+", re.I)
_GRID_COLUMN = re.compile(r"col(umn)?", re.I)
_AXIS = re.compile(r"[xyz]_?\d*", re.I)
# Too like coordinates to be passed over in silence, as names such as `p1` and `sample 7` are.
_NUMBER_WITH_TEXT = re.compile(
    r"""\W*+\d                                                # $ 15, 3 kg, 2020-01-01
    | [\w.]*+ \s?[$€£¥₹=] \W*+\d | [A-Z]{3}\s \W*+\d          # R$ 15, USD 15
    | [\w.]*+ [(\[] \W*+\d                                    # np.int64(15)
    | (\D{1,8}[\s.]-?|[A-Z]{3}) [\d'\s]++ [.,]\d[\d.,]*+\W*$  # kr 15,00
    """,
    re.X,
)
_FRACTIONAL = re.compile(r"[-+]?\d*[.,]0*[1-9]\d*")

# The fewest rows in which a pattern is more than chance: a count from 0 or 1, a rising one with
# a few gaps, and one that is shuffled or has gaps of any size.
_ROWS_FOR_A_COUNT, _ROWS_FOR_GAPS, _ROWS_FOR_ANY_IDS = 3, 4, 10
# Row numbers span less than this many times the rows that are left, if only a few were deleted.
_FEW_GAPS = 1.5
# Ids still rise if they repeat or start again, as in joined files, only once in this many rows.
_ROWS_A_BREAK = 10
# A message with more reasons than this would bury its advice.
_MOST_REASONS = 3


def coordinate_columns(
    table: Table, cells: Mapping[int, Cells], target: Partition | None, mark: str, bits: bool
) -> list[int]:
    """Those of the `cells`' columns that hold coordinates. The `target`'s is not among them.

    `mark` is the decimal mark, and `bits` says whether the class has only bits for coordinates.
    """
    numeric = [i for i in cells if _holds_numbers(cells[i])]
    words = [i for i in sorted(cells.keys() - set(numeric)) if any(cells[i])]
    used = [i for i in numeric if not _is_set_aside(table, i, cells[i], mark)]
    doubts = {i: "may name the rows" for i in used if _may_head_names(table, i)}
    if added := _cluster_numbers(table, used, target):
        # Only `--output` puts the target's own numbering after its labels and all the coordinates.
        repeats = target and all(_numbers_clusters(table.columns[i], target) for i in added)
        if repeats and added[0] - 1 not in used:
            used = [i for i in used if i not in added]
        else:
            doubts |= dict.fromkeys(added, "may hold the cluster numbers that --output adds")
    others = [i for i in used if i not in doubts]
    for i in _not_plainly_coordinates(table, others, beside_words=bool(words)):
        if _may_number_rows(table, i, cells[i], mark):
            doubts[i] = "may only number the rows"
    if doubts:
        raise _in_doubt(table, used, doubts)
    if not used:
        raise _no_coordinates(table, numeric, words)
    # A string of bits is a whole point, but beside single bits there may be more, written as words.
    if bits and not all(cells[i][0].isdigit() and len(cells[i][0]) > 1 for i in used):
        _refuse_bits_in_words(table, {i: cells[i] for i in words}, used)
    return used


def _refuse_bits_in_words(table: Table, words: Mapping[int, Cells], used: Sequence[int]) -> None:
    for column, cells in words.items():
        present = list(islice(filterfalse(is_absent, cells), SAMPLE_ROWS))
        values = sorted(set(map(str.casefold, present)))
        if len(values) == 2 < len(cells) and not _NO_COORDINATE.fullmatch(table.heading(column)):
            raise InputError(
                f"{table.path}: column {table.name(column)} may hold bits, written as "
                f"{excerpt(values[0])} and {excerpt(values[1])}; write them as 0 and 1, "
                f"or pass --columns {table.option_for(used)} to leave it out"
            )


def _holds_numbers(cells: Cells) -> bool:
    if any(map(is_number, cells)):
        return True
    present = list(islice(filterfalse(is_absent, cells), SAMPLE_ROWS))
    if not present:
        return any(cell.lower() == "nan" for cell in cells)
    return 2 * len(list(filter(_NUMBER_WITH_TEXT.match, present))) > len(present)


def _heads_row_names(table: Table, column: int) -> bool:
    heading = table.heading(column)
    return bool(_ROW_NAMES.fullmatch(heading) or (table.header and column == 0 and not heading))


def _may_head_names(table: Table, column: int) -> bool:
    """Whether the heading is that of ids or row names, or is left out before other headings."""
    if heading := table.heading(column):
        return any(each.fullmatch(heading) for each in (_ID, _ROW_NAMES, _UNNAMED))
    return any((table.header or ())[column:])


def _is_set_aside(table: Table, column: int, cells: Cells, mark: str) -> bool:
    """Whether the heading says that the column is no coordinate, and its cells agree."""
    heading = table.heading(column)
    if _NO_COORDINATE.fullmatch(heading):
        return True
    if _COUNTER.fullmatch(heading):
        return not _is_grid_row(table, column) and _is_count(_whole_numbers(cells, mark))
    row_names = _heads_row_names(table, column)
    if not row_names and not _ID.fullmatch(heading):
        return False
    if not all(map(is_number, cells[:SAMPLE_ROWS])):
        return True
    if any(map(_FRACTIONAL.fullmatch, cells[:SAMPLE_ROWS])):
        return False
    return not row_names or len(set(cells)) == len(cells)


def _is_grid_row(table: Table, column: int) -> bool:
    is_row = table.heading(column).lower() == "row"
    return is_row and any(map(_GRID_COLUMN.fullmatch, table.header or ()))


def _not_plainly_coordinates(table: Table, used: Sequence[int], beside_words: bool) -> list[int]:
    # The only column of numbers must be the coordinate, unless it leads a table of categories.
    if len(used) == 1 and (used[0] > 0 or not beside_words):
        return []
    return sorted(set(used) - _axes(table, used))


def _axes(table: Table, used: Sequence[int]) -> set[int]:
    """The columns headed as axes: x, y, z or x1, x2, …. One such heading among others is not."""
    axes = [i for i in used if _AXIS.fullmatch(table.heading(i))]
    # Axes are spelled alike. R heads the row numbers that it reads back X or X1, beside x and y.
    styles = {i: (table.heading(i).isupper(), table.heading(i).isalpha()) for i in axes}
    alike = Counter(styles.values())
    return {i for i in axes if alike[styles[i]] > 1 or len(used) == 1}


def _whole_numbers(cells: Cells, mark: str) -> list[int]:
    """The cells' values if they are all whole, and otherwise none."""
    plain = str.maketrans(dict.fromkeys(".,' \u00a0\u202f", "") | {mark: "."})
    try:
        values = np.array("\0".join(cells).translate(plain).split("\0"), dtype=float)
    except ValueError:
        return []
    if not (np.all(np.abs(values) < 2**53) and np.all(values == np.floor(values))):
        return []
    return list(values.astype(np.int64).tolist())


def _is_count(values: list[int]) -> bool:
    return values[:1] in ([0], [1]) and values == list(range(values[0], values[0] + len(values)))


def _may_number_rows(table: Table, column: int, cells: Cells, mark: str) -> bool:
    """Whether the column could be row numbers or ids, even after sorting, deleting or joining."""
    # The first rows settle most columns, at no cost.
    rows, first = len(cells), _whole_numbers(cells[:SAMPLE_ROWS], mark)
    if not first or min(first) < 0:
        return False
    if _COUNTER.fullmatch(table.heading(column)) and not _is_grid_row(table, column):
        return True
    if rows >= _ROWS_FOR_A_COUNT and _is_count(first):
        return True
    breaks = sum(b <= a for a, b in pairwise(first))
    rising = column == 0 and breaks <= len(first) // _ROWS_A_BREAK
    if rows < _ROWS_FOR_ANY_IDS:
        return rows >= _ROWS_FOR_GAPS and rising and _has_few_gaps(first, rows)
    return rising or (
        _has_few_gaps(first, rows) and _has_few_gaps(_whole_numbers(cells, mark), rows)
    )


def _has_few_gaps(values: list[int], rows: int) -> bool:
    """Whether the values all differ, and span little more than there are rows."""
    return 0 < len(set(values)) == len(values) and max(values) - min(values) + 1 < _FEW_GAPS * rows


def _cluster_numbers(table: Table, used: Sequence[int], target: Partition | None) -> list[int]:
    """The last columns, if no header explains them and they could have come from `--output`."""
    candidates = set() if table.header else set(used[1:])

    def last_columns(numbering: Partition | None) -> list[int]:
        start = len(table.columns)
        while start - 1 in candidates and _numbers_clusters(table.columns[start - 1], numbering):
            start -= 1
        return list(range(start, len(table.columns)))

    # Any last column of bits may run 0, 1, …, so next to coordinates it must repeat the target.
    added = last_columns(None)
    return added if added and added[0] - 1 not in used else last_columns(target)


def _numbers_clusters(cells: Cells, target: Partition | None) -> bool:
    """Whether the cells number the `target`'s clusters, or any if there is none, as they appear."""
    if target:
        return all(cell == str(label) for cell, label in zip(cells, target.labels, strict=True))
    return all(cell == str(number) for number, cell in enumerate(dict.fromkeys(cells)))


def _in_doubt(table: Table, used: Sequence[int], doubts: Mapping[int, str]) -> InputError:
    reasons = [f"column {table.name(i)} {doubts[i]}" for i in sorted(doubts)]
    if len(reasons) > _MOST_REASONS:
        reasons[_MOST_REASONS:] = [f"{len(reasons) - _MOST_REASONS:,} more are in doubt"]
    them = "it" if len(doubts) == 1 else "them"
    fixes = [f"--columns {table.option_for(used)} to use {them}"]
    if sure := [i for i in used if i not in doubts]:
        fixes.insert(0, f"--columns {table.option_for(sure)} to leave {them} out")
    return InputError(
        f"{table.path}, from row {table.numbers[0]} on: {', and '.join(reasons)}; "
        f"pass {', or '.join(fixes)}"
    )


def _no_coordinates(table: Table, numeric: Sequence[int], words: Sequence[int]) -> InputError:
    why = "it needs a column of numbers beside the labels"
    if words:
        cell = next(filter(str.strip, table.columns[words[0]])).strip()
        why = (
            f"coordinates are numbers, and column {table.name(words[0])} holds words such as "
            f"{excerpt(cell)}; write each category as a number"
        )
    if len(table.columns) == 1 and any(character.isdigit() for character in table.columns[0][-1]):
        why += ", or pass --delimiter CHAR if a character there separates the columns"
    if numeric:
        why += (
            f"; or pass --columns {table.option_for(numeric)} to use what is set aside by heading"
        )
    return InputError(f"{table.path} has no column of coordinates: {why}")
