"""A column of labels as a clustering. Where spelling leaves that in doubt, the user is asked."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Literal

from clusterproof.files.csv.cells import (
    as_digits,
    cleaned,
    ends_in_summary,
    excerpt,
    is_missing,
    rough_value,
)
from clusterproof.files.csv.layout import Table
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition

_COLOUR = re.compile(r"#[0-9A-F]+")
# With fewer rows or different numbers than this above it, a point is often their sum by chance.
_ROWS_FOR_A_TOTAL, _TERMS_FOR_A_TOTAL = 3, 5
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,4})?")


def read_labels(
    table: Table,
    column: int,
    spelling: Literal["exact", "fold"] | None = None,
    na_is_label: bool = False,
) -> Partition:
    """The clusters that a column names. `spelling` says whether AA and Aa are two labels or one."""
    cells = table.columns[column]
    distinct = list(dict.fromkeys(cells))
    # Nobody can see spaces around a cell, or how an accent is encoded, so neither means anything.
    texts = (unicodedata.normalize("NFC", text) for text in cleaned(distinct))
    labels = dict(zip(distinct, texts, strict=True))
    names = set(labels.values())
    first_spelled: dict[object, str] = {}
    meanings: dict[str, object] = {}
    for cell, label in labels.items():
        if not label:
            place = table.place(cells.index(cell), column)
            raise InputError(
                f"{place}: the label is missing; give every point one, and delete any row that "
                "is not a point, such as one of units or totals"
            )
        if not na_is_label and _may_be_missing(label, names):
            raise InputError(
                f"{table.place(cells.index(cell), column)}: {label!r} may mean that the label is "
                "missing; give every point one, or pass --na-is-label if it names a cluster"
            )
        meanings[cell] = label if spelling == "exact" else _loosely(label)
        other = first_spelled.setdefault(meanings[cell], cell)
        if spelling is None and labels[other] != label:
            raise InputError(
                f"{table.place(cells.index(cell), column)}: {excerpt(label)} differs only in "
                f"spelling from {excerpt(labels[other])} in row "
                f"{table.numbers[cells.index(other)]}; pass --labels exact if they are two "
                "clusters, or --labels fold if they are one"
            )
    if not na_is_label and (ends_in_summary(cells) or _ends_in_sums(table, column)):
        raise InputError(
            f"{table.place(-1, column)}: {excerpt(labels[cells[-1]])} looks like a summary of the "
            "other rows; delete the row, or pass --na-is-label if it names a cluster"
        )
    return Partition.from_labels(map(meanings.__getitem__, cells))


def _may_be_missing(label: str, labels: Collection[str]) -> bool:
    """Whether the label may stand for none. `-` beside `+` does not, nor `#AI` among tags."""
    if is_missing(label):
        return not (label == "-" and "+" in labels)
    # In every language, a spreadsheet's errors are a # and capitals, such as #NV.
    like_error = label.startswith("#") and label.isupper() and not _COLOUR.fullmatch(label)
    return like_error and (len(labels) == 1 or not all(each[:1] == "#" for each in labels))


def _ends_in_sums(table: Table, column: int) -> bool:
    """Whether the last row has a label of its own, and its numbers add up those above them."""
    labels = table.columns[column]
    if len(labels) <= _ROWS_FOR_A_TOTAL or labels.index(labels[-1]) < len(labels) - 1:
        return False
    terms = 0
    for cells in table.columns:
        if cells is not labels and not math.isnan(last := rough_value(cells[-1])):
            above = list(map(rough_value, cells[:-1]))
            if last in above or not math.isclose(last, sum(above)):
                return False
            terms += len(set(above) - {0})
    return terms >= _TERMS_FOR_A_TOTAL


def _loosely(label: str) -> object:
    """A label without its letter case, spacing, Unicode form, number format and full stop."""
    text = "".join(unicodedata.normalize("NFKC", label).casefold().split())
    if not text.isprintable():
        text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf"))
    text = text.replace("−", "-")
    if _PLAIN_NUMBER.fullmatch(number := as_digits(text) if text[:1] in "'=" else text):
        with suppress(InvalidOperation):
            return Decimal(number.replace(",", "."))
    return text.rstrip(".") or text
