"""Which columns of a table are coordinates, when the user has not named them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from clusterproof.files.cells import is_absent, is_number
from clusterproof.files.records import SAMPLE_ROWS
from clusterproof.files.tables import Table
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition

Cells = Sequence[str]

_ID = re.compile(r"(.*[ _.-])?id|.*(?-i:[a-z]I[dD])", re.I)
_RIDER = re.compile(r"name|label|class|target|cluster(_\d+)?", re.I)
# What pandas and R call the row names of a data frame.
_ROW_NAMES = re.compile(r"unnamed: 0(\.\d+)?|row[ _.]?names?|\.\.\.1", re.I)
_COUNTER = re.compile(r"index|idx|row([ _.]?(no|num|number))?|n[or]\.?|#", re.I)
_GRID_COLUMN = re.compile(r"col(umn)?", re.I)
_AXIS = re.compile(r"[xyz]_?\d*", re.I)
# Amounts, dates and numbers with units: too like coordinates to be passed over in silence.
_NUMERIC = re.compile(r"\0[^\w\0]{0,3}\d")
_FRACTIONAL = re.compile(r"[-+]?\d*[.,]0*[1-9]\d*")

# The fewest rows in which a pattern is more than chance: a count from 0 or 1, a rising one with
# a few gaps, and one that is shuffled or has gaps of any size.
_ROWS_FOR_A_COUNT, _ROWS_FOR_GAPS, _ROWS_FOR_ANY_IDS = 3, 4, 10
# Row numbers span less than this many times the rows that are left, if only a few were deleted.
_FEW_GAPS = 1.5


def coordinate_columns(
    table: Table, cells: Mapping[int, Cells], target: Partition | None
) -> list[int]:
    """Those of the `cells`' columns that hold coordinates. The `target`'s is not among them."""
    numeric = [i for i in cells if _holds_numbers(cells[i])]
    words = [i for i in sorted(cells.keys() - set(numeric)) if any(cells[i])]
    used = [i for i in numeric if not _rides_along(table, i, cells[i])]
    doubts = {
        i: "may name the rows, but holds fractions or repeats"
        for i in used
        if _ID.fullmatch(table.heading(i)) or _heads_row_names(table, i)
    }
    if added := _cluster_numbers(table, used):
        # Only `--output` puts the target's own numbering after its labels and all the coordinates.
        ours = target and tuple(map(str, target.labels))
        if added[0] - 1 not in used and all(tuple(table.columns[i]) == ours for i in added):
            used = [i for i in used if i not in added]
        else:
            doubts |= dict.fromkeys(added, "may hold the cluster numbers that --output adds")
    others = [i for i in used if i not in doubts]
    axes = _axes(table, others)
    for i in others:
        # The only column of numbers must be the coordinate, unless it leads a table of categories.
        alone = len(others) == 1 and (i > 0 or not words)
        if not alone and i not in axes and _may_number_rows(table, i, cells[i]):
            doubts[i] = "may only number the rows"
    if doubts:
        raise _in_doubt(table, used, doubts)
    if not used:
        raise _no_coordinates(table, numeric, words)
    return used


def _holds_numbers(cells: Cells) -> bool:
    if any(map(is_number, cells)):
        return True
    present = [cell for cell in cells if not is_absent(cell)]
    if not present:
        return any(cell.lower() == "nan" for cell in cells)
    return 2 * len(_NUMERIC.findall("\0" + "\0".join(present))) > len(present)


def _heads_row_names(table: Table, column: int) -> bool:
    heading = table.heading(column)
    return bool(_ROW_NAMES.fullmatch(heading) or (table.header and column == 0 and not heading))


def _rides_along(table: Table, column: int, cells: Cells) -> bool:
    """Whether the heading says that the column is no coordinate, and its cells agree."""
    heading = table.heading(column)
    if _RIDER.fullmatch(heading):
        return True
    if _COUNTER.fullmatch(heading):
        return not _is_grid_row(table, column) and _is_count(_whole_numbers(cells))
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


def _axes(table: Table, used: Sequence[int]) -> set[int]:
    """The columns headed as axes: x, y, z or x1, x2, …. One such heading among others is not."""
    axes = {table.heading(i): i for i in used if _AXIS.fullmatch(table.heading(i))}
    if "Y" not in axes:
        axes.pop("X", None)  # how R heads the row numbers that it reads back
    return set(axes.values()) if len(axes) > 1 or len(used) == 1 else set()


def _whole_numbers(cells: Cells) -> list[int]:
    """The cells' values if they are all whole and all different, and otherwise none."""
    try:
        # The first rows rule out most columns, at no cost.
        for part in (cells[:SAMPLE_ROWS], cells):
            if len(set(part)) < len(part):
                return []
            values = np.array(part, dtype=float)
            if not (np.all(np.abs(values) < 2**53) and np.all(values == np.floor(values))):
                return []
    except ValueError:
        return []
    return list(values.astype(np.int64).tolist())


def _is_count(values: list[int]) -> bool:
    return values[:1] in ([0], [1]) and values == list(range(values[0], values[0] + len(values)))


def _may_number_rows(table: Table, column: int, cells: Cells) -> bool:
    """Whether the column could be row numbers or ids, even after sorting or deleting rows."""
    rows, first = len(cells), _whole_numbers(cells[:SAMPLE_ROWS])
    if not first or min(first) < 0:
        return False
    if _COUNTER.fullmatch(table.heading(column)) and not _is_grid_row(table, column):
        return bool(_whole_numbers(cells))
    if first != sorted(first) and max(first) - min(first) >= _FEW_GAPS * rows:
        return False
    if rows < _ROWS_FOR_A_COUNT or not (values := _whole_numbers(cells)):
        return False
    if _is_count(values):
        return True
    rising = column == 0 and values == sorted(values)
    few_gaps = max(values) - min(values) + 1 < _FEW_GAPS * rows
    if rows >= _ROWS_FOR_ANY_IDS:
        return rising or few_gaps
    return rows >= _ROWS_FOR_GAPS and rising and few_gaps


def _cluster_numbers(table: Table, used: Sequence[int]) -> list[int]:
    """The last columns, if no header explains them and they could have come from `--output`."""
    start, candidates = len(table.columns), set() if table.header else set(used[1:])
    while start - 1 in candidates and _numbers_clusters(table.columns[start - 1]):
        start -= 1
    return list(range(start, len(table.columns)))


def _numbers_clusters(cells: Cells) -> bool:
    """Whether the cells are 0, 1, 2, … in the order in which each first appears."""
    return all(cell == str(number) for number, cell in enumerate(dict.fromkeys(cells)))


def _in_doubt(table: Table, used: Sequence[int], doubts: Mapping[int, str]) -> InputError:
    reasons = [f"column {table.name(i)} {doubts[i]}" for i in sorted(doubts)]
    reasons[3:] = [f"{len(reasons) - 3:,} more are in doubt"] * (len(reasons) > 3)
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
            f"{cell[:40]!r}; write each category as a number"
        )
    if len(table.columns) == 1 and any(character.isdigit() for character in table.columns[0][-1]):
        why += ", or pass --delimiter CHAR if a character there separates the columns"
    if numeric:
        why += (
            f"; or pass --columns {table.option_for(numeric)} to use what is set aside by heading"
        )
    return InputError(f"{table.path} has no column of coordinates: {why}")
