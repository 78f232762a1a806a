"""The cells of a table as exact numbers, and as text that a spreadsheet will not run."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Iterable, Sequence
from fractions import Fraction

from clusterproof.spec.algebra.exact_numbers import exact
from clusterproof.spec.errors import InputError
from clusterproof.spec.points import Number

MARKS = {".": "point", ",": "comma"}

_NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,' \u00a0\u202f]*+(?:[eE][-+−]?\d++|/\d++)?")
# How people, databases and spreadsheets write that there is no value, and ditto marks.
_MISSING = re.compile(
    r"""[-–—?.]*|[<(\[]?(n[./]?a\.?|n\.d\.?|[-+]?nan|nat|nil|null|none|blank|missing|unknown"""
    r"""|undefined)[>)\]]?|\\n|#\S+[!?]|#\w/\w|##+|err:\d+|"|''|〃""",
    re.I,
)
_INFINITE = re.compile(r"[-+]?inf(inity)?", re.I)
_SUMMARY = re.compile(r"\s*((grand |sub)?totals?|sum|average|mean):?\s*", re.I)
# 1.234 and 1,234 are either a little over one, or over a thousand.
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,' \u00a0\u202f])\d{3}(?:\1\d{3})*+(?!\d)")
_SHORT_DECIMALS = re.compile(r"(?:[-+]?[0-9]{1,30}+(?:[.,][0-9]{1,30}+)?\n)*+")
# A spreadsheet drops the quotation marks from `"=1" x` before it looks for a formula.
_FORMULA = re.compile(r"""[\s"]*+[-+=@]""")
_PLAIN_COLUMN = re.compile(r"(?:-?+[0-9][0-9.,]*+\0)*+")
# How spreadsheets are made to keep leading zeros.
_AS_TEXT = re.compile(r"""'(\d+)|="(\d+)\"""")
_TRUTH = {"true": "1", "false": "0"}


def cleaned(cells: Iterable[str]) -> list[str]:
    """The cells without spaces around them, or the apostrophe that `guarded` adds."""
    stripped = list(cells)
    text = "".join(stripped)
    if text.split(maxsplit=1) != [text]:  # most columns hold no space at all
        stripped = list(map(str.strip, stripped))
    if "'" not in text:
        return stripped
    return [c[1:].lstrip() if c[:1] == "'" and _FORMULA.match(c, 1) else c for c in stripped]


def folded(heading: str) -> str:
    """The heading without its letter case, its way of breaking words, or NumPy's `# `."""
    return re.sub(r"[\s_-]+", " ", heading).removeprefix("# ").strip().casefold()


def excerpt(cell: str) -> str:
    """As much of the cell as a message has room for, in quotes."""
    return repr(cell[:40])


def as_digits(cell: str) -> str:
    """The digits that `'0110`, `="0110"` or `TRUE` stands for. Any other cell is as it was."""
    text = _AS_TEXT.fullmatch(cell)
    return text[1] or text[2] if text else _TRUTH.get(cell.lower(), cell)


def is_value(cell: str) -> bool:
    """Whether a stripped cell could be a coordinate in some class."""
    return is_number(as_digits(cell))


def is_grouped(cell: str) -> bool:
    """Whether a stripped cell could be one number with its thousands marked."""
    whole = _GROUPED.match(cell)
    return whole is not None and re.fullmatch(r"([.,]\d+)?", cell[whole.end() :]) is not None


def rough_value(cell: str) -> float:
    """About how large a stripped cell's number is, or NaN. For guesses, never for points."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def is_number(cell: str) -> bool:
    """Whether a stripped cell is spelled like a number, with either decimal mark."""
    return bool(_NUMBER.fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether a stripped cell is empty, or is a way of writing that it has no value."""
    return bool(_MISSING.fullmatch(cell))


def is_absent(cell: str) -> bool:
    """Whether a stripped cell stands in for a number that is missing or infinite."""
    return is_missing(cell) or bool(_INFINITE.fullmatch(cell))


def ends_in_summary(cells: Sequence[str]) -> bool:
    """Whether a column's last cell, and no other, is a word such as `Total`."""
    return bool(_SUMMARY.fullmatch(cells[-1])) and cells.count(cells[-1]) == 1


def shown_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first number that can be read in only one way."""
    for cell in cells:
        if ("." in cell or "," in cell) and is_number(cell) and not _EITHER.fullmatch(cell):
            last = max(MARKS, key=cell.rfind)
            return last if cell.count(last) == 1 else next(m for m in MARKS if m != last)
    return None


def read_number(cell: str, mark: str | None) -> Number:
    """The value of a stripped cell. `mark` is the decimal mark, if it is known."""
    if is_absent(cell):
        raise InputError(f"the value is {repr(cell) if cell else 'missing'}; fill in a number")
    if mark is None and _EITHER.fullmatch(cell):
        raise InputError(
            f"{cell} may have decimals or thousands; pass --decimal point or --decimal comma"
        )
    if not is_number(cell):
        raise InputError(
            f"{reprlib.repr(cell)} is not a number; write one such as 3, 0.1, 1/3 or 1e-3"
        )
    text, mark = cell.replace("−", "-"), mark or "."
    if (whole := _GROUPED.match(text)) and whole[1] != mark:
        text = whole[0].replace(whole[1], "") + text[whole.end() :]
    if any(other in text for other in MARKS if other != mark):
        raise InputError(
            f"{reprlib.repr(cell)} is not a number with a decimal {MARKS[mark]}; "
            "use one decimal mark throughout"
        )
    if " " in text:
        raise InputError(
            f"{reprlib.repr(cell)} is not one number; "
            "if spaces separate the columns, pass --delimiter space"
        )
    return exact(text.replace(",", "."))


def read_plain(cells: Sequence[str], mark: str | None) -> list[Number] | None:
    """`read_number` of every cell, several times faster, if all are short plain decimals."""
    text = "\n".join(cells) + "\n"
    if not _SHORT_DECIMALS.fullmatch(text) or text.count("\n") != len(cells):
        return None
    used = {each for each in MARKS if each in text}
    if not used:
        return list(map(int, cells))
    if mark is None or used != {mark}:
        return None
    scales, values = [10**places for places in range(31)], []
    for cell in cells:
        whole, _, decimals = cell.partition(mark)
        top, scale = int(whole + decimals), scales[len(decimals)]
        values.append(Fraction(top, scale) if top % scale else top // scale)
    return values


def guarded(cell: str) -> str:
    """The cell, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not is_number(cell.strip()) else cell


def may_hold_formula(cells: Sequence[str], delimiter: str) -> list[int]:
    """The indices of the cells that need guarding, whole or where a spreadsheet might cut them."""
    # Most columns hold no sign that could start a formula, or only those of negative numbers.
    text = "\0".join(cells) + "\0"
    if not any(sign in text for sign in "-+=@") or _PLAIN_COLUMN.fullmatch(text):
        return []
    start = re.compile(rf"(?:^|[{re.escape(delimiter)}\r\n]){_FORMULA.pattern}")
    risky = {cell for cell in set(cells) if start.search(cell) and not is_number(cell.strip())}
    return [index for index, cell in enumerate(cells) if cell in risky]
