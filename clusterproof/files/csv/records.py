"""A CSV file as rows of cells: its text, its limits and its delimiter."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Literal

from clusterproof.files.csv.cells import cleaned, is_grouped, is_value
from clusterproof.files.csv.quoting import (
    Splitter,
    irregular_rows,
    lines_of,
    refuse_joined_rows,
    regular_rows,
    spelled_rows,
)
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
# Ctrl-Z, with which DOS programs and Windows' `copy` end a file.
_END_OF_FILE = "\x1a"
_DECIMAL = re.compile(r"[-+]?\d+,\d+")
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
    text = text.removesuffix(_END_OF_FILE)
    bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
    if not layout.skip and _ARFF.match(text):
        raise _arff(path, lines_of(text))
    splitter = Splitter(layout.delimiter or _delimiter(path, text, layout), layout.quotes != "text")
    count = text.count("\n") + (not text.endswith(("\n", "\r")))
    if "\r" in text:
        count += text.count("\r") - text.count("\r\n")
    if count > MAX_LINES or count + text.count(splitter.delimiter) > MAX_CELLS:
        raise TooLarge(f"{path} is past the limit of {MAX_LINES:,} lines or {MAX_CELLS:,} cells")
    skipped = list(islice(spelled_rows(text, splitter), layout.skip))
    text = text[skipped[-1][-1].end() :] if skipped else text
    newline = "\r\n" if splitter.row_at(text)[-1][2] == "\r\n" else "\n"
    texts, rows = regular_rows(text, splitter) or irregular_rows(path, text, splitter, layout.skip)
    if layout.quotes is None and len(skipped) + len(rows) < count:
        refuse_joined_rows(path, texts, rows, splitter, layout.skip)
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


def _delimiter(path: Path, text: str, layout: Layout) -> str:
    """The delimiter that cuts the rows near the top most evenly."""
    lines = lines_of(text[:_SAMPLE_CHARACTERS])[layout.skip :]
    # Comments are prose, whose commas and spaces say nothing about the rows.
    lines = [line for line in lines if not line.startswith("# ")] or lines
    top = "\n".join(islice(filter(str.strip, lines), SAMPLE_ROWS))

    quoting = layout.quotes != "text"
    shares = {each: _even_rows(top, each, quoting)[0] for each in DELIMITERS if each in top}
    best = max(shares, key=shares.__getitem__, default=",")
    agreeing = shares.get(best, 0)
    if agreeing and best != ",":
        return best
    share, even = _even_rows(top, " ", quoting) if " " in top else (0, [])
    spaced = [row for row in even if any(map(is_value, cleaned(row)))]
    if not spaced:
        return ","
    line = " ".join(spaced[0])
    if not agreeing and all(is_grouped(" ".join(row)) for row in spaced):
        raise InputError(
            f"{path}: {line:.40} may be one number or several; pass --delimiter space "
            "if spaces separate the columns, or --delimiter tab if they mark thousands"
        )
    commas = [cell for row in spaced for cell in row if "," in cell]
    if agreeing and 2 * share >= agreeing and commas and all(map(_DECIMAL.fullmatch, commas)):
        raise InputError(
            f"{path}: {line:.40} may have decimal commas; pass --delimiter space "
            "if spaces separate the columns, or --delimiter comma if commas do"
        )
    return "," if agreeing else " "


def _even_rows(text: str, delimiter: str, quoting: bool) -> tuple[float, list[list[str]]]:
    """The share of rows of the commonest width, and those rows. One cell is no width."""
    splitter = Splitter(delimiter, quoting)
    if regular := regular_rows(text, splitter):
        _, rows = regular
    else:
        rows = [[splitter.text_of(cell[1]) for cell in row] for row in spelled_rows(text, splitter)]
    # The upper half may be all title.
    usual = mode(map(len, reversed(rows[len(rows) // 2 :]))) if rows else 0
    even = [row for row in rows if len(row) == usual > 1]
    return len(even) / max(len(rows), 1), even
