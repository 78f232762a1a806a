"""Telling the title, the header and the points apart at the top of a table.

The last rows show which columns hold numbers. A row with numbers there could be a point, so it is
never passed over as a title; and if it could as well be the header, the user is asked.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import multimode

from clusterproof.files.csv.cells import cleaned, excerpt, folded, is_absent, is_value, rough_value
from clusterproof.files.csv.records import SAMPLE_ROWS
from clusterproof.spec.errors import InputError

Row = Sequence[str]

# Words that head a column far more often than they name a point or a cluster.
_HEADING = re.compile(
    r"(.* )?(id|name|label|class|target)|cluster( \d+)?|index|row ?names?|unnamed: 0"
    r"|group|category|type|species|country|region|city|sample|subject|gene|item|product"
)
# A number with a slip in it, such as 1O, O1 or $3.
_MISTYPED = re.compile(r"\W{0,3}\d.*|[Ool]\.?\d[\d.,]*")
# A remark in place of a number, such as <LOD, k.A. or n/d.
_REMARK = re.compile(r"[<>\\].*|([a-z][./] ?)+[a-z]?", re.I)
_COMMENT = ("#", "%", "//", "sep=")
# Past this, a row is taken for a point, so that a table of words is refused quickly.
_MOST_TITLE_ROWS = 1000
_YEARS = range(1800, 2101)
# With fewer rows than this, a first point is often far from the others, or alone with its label.
_MANY_ROWS = 10


def length(row: Row) -> int:
    """The number of cells, up to the last that holds anything."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1].strip()), 0)


def find_header(
    path: Path, rows: Sequence[Row], numbers: Sequence[int], wanted: Collection[str], spaced: bool
) -> tuple[int | None, int]:
    """The indices of the header, if there is one, and of the first point. No row is blank.

    `numbers` are the rows' numbers in the file, and `wanted` the columns that the user named.
    The cells are `spaced` if spaces delimit them.
    """
    top = _Top(path, rows, numbers)
    names = {folded(name) for name in wanted if not re.fullmatch(r"[\d\s-]+", name)}
    last = min(len(rows), _MOST_TITLE_ROWS)
    first = next((i for i in range(last) if top.could_be_point(i)), last)
    near = range(min(first + SAMPLE_ROWS, len(rows)))
    header = next((i for i in near if names and top.has_names(i, names)), None)
    if header is None:
        header = top.header_among(range(first), spaced)
    if header is None:
        header = next((i for i in near[first:] if top.is_plainly_header(i)), None)
    if header is None:
        return top.without_words_above(first)
    if header > first:
        raise InputError(
            f"{path}, row {numbers[first]} may be a point, but row {numbers[header]} below it "
            f"looks like the header; pass --skip {numbers[header] - 1} if it is, "
            f"or else correct row {numbers[header]}"
        )
    return header, header + 1


class _Top:
    """Questions about the rows at the top, which are given by index."""

    def __init__(self, path: Path, rows: Sequence[Row], numbers: Sequence[int]) -> None:
        self._path, self._rows, self._numbers = path, rows, numbers
        last = [cleaned(row) for row in rows[max(len(rows) // 2, len(rows) - SAMPLE_ROWS) :]]
        self._usual = min(multimode(map(length, last)))
        self._widest = max(map(len, last))
        numeric = [any(map(is_value, cells)) for cells in zip_longest(*last, fillvalue="")]
        self._numeric = [i for i in range(self._widest) if numeric[i]]
        self._wordy = [i for i in range(self._widest) if not numeric[i]]

    def _cells(self, index: int) -> list[str]:
        return cleaned(self._rows[index]) + [""] * (self._widest - len(self._rows[index]))

    def _over_numbers(self, index: int) -> tuple[list[str], list[str]]:
        """The row's numbers and its words, in the columns of numbers."""
        cells = self._cells(index)
        present = [cells[i] for i in self._numeric if not is_absent(cells[i])]
        return list(filter(is_value, present)), [cell for cell in present if not is_value(cell)]

    def _below(self, index: int) -> list[list[str]]:
        """The next rows, but for copies of this one, which joining two files leaves of a header."""
        following = range(index + 1, min(index + 1 + SAMPLE_ROWS, len(self._rows)))
        return [self._cells(i) for i in following if self._rows[i] != self._rows[index]]

    def _is_full(self, index: int) -> bool:
        return length(self._rows[index]) >= self._usual

    def _is_comment(self, index: int) -> bool:
        return self._rows[index][0].lstrip().startswith(_COMMENT)

    def _is_set_apart(self, index: int) -> bool:
        """Whether a blank row follows."""
        return index + 1 < len(self._rows) and self._numbers[index + 1] > self._numbers[index] + 1

    def _has_a_label(self, index: int) -> bool:
        """Whether a word of the row comes again further down its column, as no heading would."""
        cells = self._cells(index)
        columns = [i for i in self._wordy if cells[i]]
        return any(row[i] == cells[i] for row in self._below(index) for i in columns)

    def could_be_point(self, index: int) -> bool:
        """Whether the row reads as a point, even one with a slip or a gap in it."""
        values, words = self._over_numbers(index)
        if not self._is_full(index):
            # A title such as `Rows:,150` opens with a word, and fills few columns of numbers.
            opens_with_word = not is_value(self._cells(index)[0])
            like_title = opens_with_word and 2 * len(values) <= len(self._numeric)
            mostly_numbers = len(values) > len(words) and not like_title
            return mostly_numbers or (bool(values) and self._has_a_label(index))
        if not self._numeric:
            return index > 0 and self._is_full(index - 1)
        return bool(values) or not _could_be_headings(words) or self._has_a_label(index)

    def has_names(self, index: int, names: set[str]) -> bool:
        """Whether the row has these headings, and they are not the labels of a column."""
        cells = self._cells(index)
        if not self._is_full(index) or not names <= set(map(folded, cells)):
            return False
        columns = [i for i in range(self._widest) if folded(cells[i]) in names]
        others = [*map(self._cells, range(index)), *self._below(index)]
        is_label = any(row[i] == cells[i] for row in others for i in columns)
        return not (is_label and self._over_numbers(index)[0])

    def is_plainly_header(self, index: int) -> bool:
        """Whether the row is full, has only words over the numbers, and has rows below it."""
        return (
            self._is_full(index) and index + 1 < len(self._rows) and not self.could_be_point(index)
        )

    def header_among(self, words: range, spaced: bool) -> int | None:
        """The first full row that is not marked off as a title from another such row."""
        full = [index for index in words if self._is_full(index)]
        full = [index for index in full if length(self._rows[index]) <= self._widest] or [
            index for index in full if not self._is_comment(index)
        ]
        for index, following in pairwise(full):
            apart = any(map(self._is_set_apart, range(index, following)))
            if not self._is_comment(index) and (not apart or self._is_set_apart(following)):
                return index
        if full and spaced and self._is_comment(full[-1]):
            # Any comment may have as many words as there are columns, so that shows nothing.
            self._refuse_telling_comment(full[-1])
            return None
        return full[-1] if full else None

    def _refuse_telling_comment(self, index: int) -> None:
        """Refuse a comment that, as the header, would say that some column is no coordinate."""
        if any(_HEADING.fullmatch(folded(cell.lstrip("#%"))) for cell in self._cells(index)):
            number = self._numbers[index]
            raise InputError(
                f"{self._path}, row {number} may be a comment or the header; pass --skip {number} "
                f"if it is a comment, or {f'--skip {number - 1} ' * (number > 1)}--header"
            )

    def without_words_above(self, first: int) -> tuple[int | None, int]:
        """The header and the first point, when no full row of words is above the `first` point."""
        if first == len(self._rows):
            return None, first
        above = first - 1
        if first and not self._is_comment(above) and not self._is_set_apart(above):
            values, words = self._over_numbers(above)
            if words and not values and len(self._rows[above]) >= self._usual:
                return above, first  # the last columns have no headings
            raise self._perhaps_title(above, first)
        # With no header to end it, a title that holds a number could be a damaged point.
        for index in range(first):
            if self._over_numbers(index)[0] and not self._is_comment(index):
                raise self._perhaps_title(index, first)
        if self._heads_a_data_frame(first):
            return first, first + 1
        if why := self._why_perhaps_header(first):
            skip = f"--skip {self._numbers[first] - 1} " * bool(first)
            raise InputError(
                f"{self._path}, row {self._numbers[first]} may be a point or the header, "
                f"as {why}; pass {skip}--header or {skip}--no-header"
            )
        return None, first

    def _perhaps_title(self, index: int, first: int) -> InputError:
        cells = length(self._rows[index])
        fix = "give it a cell for each column"
        if cells == 1 and self._usual == 2:
            fix += ", or pass --delimiter ';' if the rows below have decimal commas"
        elif cells == self._usual - 1:
            fix += ": R's write.table gives the row names no heading unless col.names=NA"
        return InputError(
            f"{self._path}, row {self._numbers[index]} has {cells} of the {self._usual} cells that "
            f"the rows below have; pass --skip {self._numbers[first] - 1} if it is a title, "
            f"or else {fix}"
        )

    def _heads_a_data_frame(self, index: int) -> bool:
        """Whether the row is like `,0,1,2`, `id,2019,2020` or `0,1,cluster`, over numbers."""
        cells, (_, words) = self._cells(index), self._over_numbers(index)
        if self._has_a_label(index):
            return False
        if 0 in self._numeric and not cells[0] and cells[1:2] == ["0"]:
            values = list(filter(is_value, cells))
            return values == list(map(str, range(len(values))))
        return bool(words) and all(_HEADING.fullmatch(folded(word)) for word in words)

    def _why_perhaps_header(self, index: int) -> str | None:
        """What speaks for a row that could be a point being the header."""
        cells, below = self._cells(index), self._below(index)
        values, words = self._over_numbers(index)
        if not below or self._has_a_label(index):
            return None
        if words:
            return f"it has {excerpt(words[0])} above numbers"
        if heading := next((cell for cell in cells if _HEADING.fullmatch(folded(cell))), None):
            return f"{excerpt(heading)} reads as a heading"
        columns = [i for i in self._numeric if is_value(cells[i])]
        others = [[row[i] for i in columns] for row in below]
        if _number_columns(cells, values, others):
            return "its numbers may be those of the columns"
        if _look_like_headings(values, others):
            return "its numbers are unlike those below"
        texts = ((cells[i], [row[i] for row in below]) for i in self._wordy)
        if _in_order(values) and (odd := [word for word, rest in texts if _stands_out(word, rest)]):
            return f"its numbers are in order, and {excerpt(odd[0])} is unlike the words below"
        return None


def _could_be_headings(words: Row) -> bool:
    """Whether the words above numbers all differ, and one of them is no spoilt number."""
    return len(set(words)) == len(words) and any(
        any(map(str.isalpha, word))
        and not _MISTYPED.fullmatch(word)
        and not _REMARK.fullmatch(word)
        for word in words
    )


def _number_columns(row: Row, values: Row, below: Sequence[Row]) -> bool:
    """Whether a row's numbers count from 0, as pandas heads each of the frames that it joins."""
    steps = pairwise([-1, *map(rough_value, values)])
    if not values or not "".join(values).isdecimal() or any(b not in (0, a + 1) for a, b in steps):
        return False
    if not row[0] or list(row) == ["0", "1"]:
        return True
    if list(row[:2]) == ["0", "1"]:
        # Among points of bits, such a row is as likely as any other.
        return not {*values, *(cell for cells in below for cell in cells[:2])} <= {"0", "1"}
    # A first point is often the origin, so zeros alone need more against them.
    fractions = sum(_is_fraction(cells[0]) for cells in below)
    if len(row) == 1:
        return fractions > max(1, len(below) / 2)
    return row[0] == "0" and fractions == len(below) >= _MANY_ROWS


def _is_fraction(cell: str) -> bool:
    return is_value(cell) and not cell.lstrip("-").isalnum()


def _stands_out(word: str, below: Row) -> bool:
    """Whether a word is the only one to come once, or is longer than codes of one length."""
    counts = Counter(below)
    if not word or "" in counts:
        return False
    if len(below) >= _MANY_ROWS and min(counts.values()) > 1:
        return True
    lengths = set(map(len, counts))
    return len(counts) > 1 and len(lengths) == 1 and len(word) > max(lengths)


def _in_order(cells: Row) -> bool:
    """Whether there are several numbers, and they only rise or only fall."""
    steps = [b - a for a, b in pairwise(map(rough_value, cells))]
    # A last 0 ends no scale: it is the cluster that `--output` gives the first point.
    if not steps or cells[-1] == "0":
        return False
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def _look_like_headings(cells: Row, below: Sequence[Row]) -> bool:
    """Whether numbers could be years or a scale, such as wavelengths or doses."""
    others = [cell for row in below for cell in row if is_value(cell)]
    if not cells or not others:
        return False
    if all(map(_is_year, cells)):
        return not all(map(_is_year, others))
    fractions = sum(map(_is_fraction, others))
    whole_above_decimals = "".join(cells).isdecimal() and fractions > max(1, len(others) / 2)
    if not _in_order(cells):
        return False
    lone_scale = _evenly_spaced(cells) and not all(map(_evenly_spaced, below))
    return whole_above_decimals or lone_scale or _far_from(cells, others, len(below))


def _far_from(cells: Row, others: Row, rows: int) -> bool:
    """Whether every cell is further from the others than they are from one another."""
    low, high = min(map(rough_value, others)), max(map(rough_value, others))
    # A few rows may lie close together by chance, so there it takes twice their size.
    reach = high - low if rows >= _MANY_ROWS else max(abs(low), abs(high))
    return all(value < low - reach or value > high + reach for value in map(rough_value, cells))


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal() and int(cell) in _YEARS


def _evenly_spaced(cells: Row) -> bool:
    steps = {round(b - a, 9) for a, b in pairwise(map(rough_value, cells))}
    return len(cells) > 2 and len(steps) == 1
