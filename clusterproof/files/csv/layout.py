"""A CSV file as a table with one point a row, and the same rows written out with a new column."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress, count, groupby, takewhile
from pathlib import Path

from clusterproof.files.atomic import write_atomically
from clusterproof.files.csv.cells import cleaned, folded, may_hold_formula
from clusterproof.files.csv.headers import Row, find_header, length
from clusterproof.files.csv.quoting import Splitter
from clusterproof.files.csv.records import Layout, read_records
from clusterproof.spec.errors import InputError, suggest

# More columns than this are easier to give as a range of positions than by heading.
_MOST_NAMED = 6


@dataclass(frozen=True)
class Table:
    """The points' cells by column. `numbers` are their rows' numbers, as a spreadsheet shows them.

    `texts` are the header, if there is one, and those rows as the file spells them. `titles` are
    the numbers of the rows that were passed over above them.
    """

    path: Path
    header: Row | None
    columns: Sequence[Sequence[str]]
    numbers: Sequence[int]
    titles: Sequence[int]
    texts: Sequence[str]
    splitter: Splitter
    newline: str
    bom: str

    def heading(self, column: int) -> str:
        """The column's heading, which is empty if it has none."""
        return self.header[column] if self.header else ""

    def name(self, column: int) -> str:
        """The column's heading, or else its position from 1."""
        return self.heading(column) or str(column + 1)

    def _matching(self, wanted: str) -> list[int]:
        wanted = wanted.strip()
        headed = {i: heading for i, heading in enumerate(self.header or ()) if heading}
        return (
            [i for i in headed if headed[i] == wanted]
            or [i for i in headed if folded(headed[i]) == folded(wanted)]
            or [i for i in range(len(self.columns)) if str(i + 1) == wanted]
        )

    def find(self, wanted: str) -> int:
        """The column with this heading, in any letter case, or else at this position from 1."""
        found = self._matching(wanted)
        if len(found) > 1:
            raise InputError(
                f"{self.path} has {len(found)} columns called {wanted!r}; "
                f"choose one by position: {' or '.join(str(i + 1) for i in found)}"
            )
        if found:
            return found[0]
        names = list(map(self.name, range(len(self.columns))))
        known = f"its columns are {', '.join(names[:30])}.{suggest(wanted, names)}"
        if self.header is None:
            known = f"it has no header, so give a position from 1 to {len(names)}"
        if len(names) == 1:
            known = (
                f"it reads as the single column {names[0][:80]!r}; "
                "if there are more, pass the character between them as --delimiter CHAR"
            )
        raise InputError(f"{self.path} has no column {wanted!r}; {known}")

    def find_all(self, wanted: str) -> Sequence[int]:
        """As `find`, but that `2-5` is a range of positions."""
        ends = re.fullmatch(r"\s*([0-9]{1,9})-([0-9]{1,9})\s*", wanted)
        if ends and not self._matching(wanted):
            first, last = map(int, ends.groups())
            if 0 < first <= last <= len(self.columns):
                return range(first - 1, last)
        return [self.find(wanted)]

    def option_for(self, columns: Sequence[int]) -> str:
        """What to type after `--columns` to get these columns, which are in order."""
        names = list(map(self.name, columns))
        if len(names) <= _MOST_NAMED and all(
            re.fullmatch(r"\w[^,\r\n]*", name) and self._matching(name) == [column]
            for name, column in zip(names, columns, strict=True)
        ):
            return shlex.quote(",".join(names))
        runs = groupby(enumerate(columns), lambda pair: pair[1] - pair[0])
        positions = ([column + 1 for _, column in run] for _, run in runs)
        return ",".join(f"{run[0]}-{run[-1]}" for run in positions)

    def place(self, index: int, column: int) -> str:
        """Where a cell is, for a message."""
        return f"{self.path}, row {self.numbers[index]}, column {self.name(column)}"


def read_table(path: Path, layout: Layout, wanted: Collection[str] = ()) -> Table:
    """Read a file. A row near the top that holds the `wanted` headings is the header."""
    records = read_records(path, layout)
    filled = list(map(str.strip, map("".join, records.rows)))
    numbers = list(compress(count(layout.skip + 1), filled))
    rows, texts = list(compress(records.rows, filled)), list(compress(records.texts, filled))
    spaced = records.splitter.delimiter == " "
    if spaced:
        _join_comment_marks(rows)
    at, start = (0, 1) if layout.header else (None, 0)
    if layout.header is None and rows:
        at, start = find_header(path, rows, numbers, wanted, spaced)
    if len(rows) <= start:
        raise InputError(f"{path} has no rows of numbers; give one point a row")
    top = start if at is None else at
    header = None if at is None else cleaned(rows[at])
    sizes = list(map(len, rows[top:]))
    columns = _columns(path, header, rows[start:], texts[start:], numbers[start:])
    width, splitter, texts = len(columns), records.splitter, texts[top:]
    if set(sizes) != {width}:
        texts = [splitter.resized(*row, width) for row in zip(texts, sizes, strict=True)]
    return Table(
        path,
        header and header[:width],
        columns,
        numbers[start:],
        numbers[:top],
        texts,
        splitter,
        records.newline,
        records.bom,
    )


def _join_comment_marks(rows: list[list[str]]) -> None:
    """Above three columns between spaces, the `#` of `# x y label` is no cell of its own."""
    for row in takewhile(lambda row: row[0].startswith("#"), rows):
        if row[0] == "#" and len(row) == len(rows[-1]) + 1:
            row[:2] = [" ".join(row[:2])]


def _columns(
    path: Path, header: Row | None, rows: list[list[str]], texts: list[str], numbers: Sequence[int]
) -> list[Sequence[str]]:
    """The cells by column, without the empty columns that trailing delimiters make."""
    widths = Counter(map(len, rows))
    if header is None:
        least = most = widths.most_common(1)[0][0]
    else:
        least, most = length(header), len(header)
    for index, row in enumerate(rows if set(widths) != {most} else ()):
        if len(row) < least or (len(row) > most and length(row) > most):
            other = "the header has" if header else "most rows have"
            column = min(len(row), most)
            name = header[column] if header and column < least else column + 1
            fix = "give every row the same number"
            if len(row) > most:
                fix += ", and quote any cell that holds the delimiter"
            elif length(row) == 1:
                fix += ", or delete the row if it is a note"
            elif re.search(r'"\W"', texts[index]):
                fix += ", or pass --quotes text if its quotation marks are ditto marks"
            raise InputError(
                f"{path}, row {numbers[index]}, column {name}: the row is ragged, "
                f"of length {len(row)} where {other} {least} cells; {fix}"
            )
        row[:] = [*row, *[""] * most][:most]
    columns: list[Sequence[str]] = list(zip(*rows, strict=True))
    while len(columns) > length(header or ()) and not "".join(columns[-1]).strip():
        columns.pop()
    return columns


def write_table(path: Path, table: Table, heading: str, added: Sequence[int]) -> None:
    """Write the rows as they were spelled, with one more column under a heading not yet taken."""
    texts, splitter = list(table.texts), table.splitter
    new = list(map(str, added))
    risky = {i for cells in table.columns for i in may_hold_formula(cells, splitter.delimiter)}
    if table.header:
        taken = set(map(folded, table.header))
        choices = (heading, *(f"{heading}_{n}" for n in range(2, len(taken) + 2)))
        new.insert(0, next(name for name in choices if folded(name) not in taken))
        risky = {0, *(i + 1 for i in risky)}
    for index in risky:
        texts[index] = splitter.inert(texts[index])
    lines = map(splitter.delimiter.join, zip(texts, new, strict=True))
    write_atomically(path, (table.bom + table.newline.join(lines) + table.newline).encode())
