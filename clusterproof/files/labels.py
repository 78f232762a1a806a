"""A column of labels as a clustering. Where spelling leaves that in doubt, the user is asked."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Literal

from clusterproof.files.cells import as_digits, cleaned, is_absent
from clusterproof.files.tables import Table
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition

# Beside the spellings of a missing number: those of people, of databases, and ditto marks.
_NO_LABEL = re.compile(
    r"""[-–—?.]+|[<(\[]?(n\.?a\.?|nat|nil|null|none|blank|missing|unknown|undefined)[>)\]]?"""
    r"""|\\n|"|''|〃""",
    re.I,
)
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
    signs = "+" in labels.values()
    first_spelled: dict[object, str] = {}
    meanings: dict[str, object] = {}
    for cell, label in labels.items():
        if not label:
            place = table.place(cells.index(cell), column)
            raise InputError(
                f"{place}: the label is missing; give every point one, and delete any row that "
                "is not a point, such as one of units or totals"
            )
        if not na_is_label and _may_be_missing(label) and not (signs and label == "-"):
            raise InputError(
                f"{table.place(cells.index(cell), column)}: {label!r} may mean that the label is "
                "missing; give every point one, or pass --na-is-label if it names a cluster"
            )
        meanings[cell] = label if spelling == "exact" else _loosely(label)
        other = first_spelled.setdefault(meanings[cell], cell)
        if spelling is None and labels[other] != label:
            raise InputError(
                f"{table.place(cells.index(cell), column)}: {label[:40]!r} differs only in "
                f"spelling from {labels[other][:40]!r} in row {table.numbers[cells.index(other)]}; "
                "pass --labels exact if they are two clusters, or --labels fold if they are one"
            )
    return Partition.from_labels(map(meanings.__getitem__, cells))


def _may_be_missing(label: str) -> bool:
    return (is_absent(label) and "inf" not in label.lower()) or bool(_NO_LABEL.fullmatch(label))


def _loosely(label: str) -> object:
    """A label without its letter case, spacing, Unicode form, number format and full stop."""
    text = "".join(unicodedata.normalize("NFKC", label).casefold().split())
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) != "Cf").replace("−", "-")
    if _PLAIN_NUMBER.fullmatch(number := as_digits(text) if text[:1] in "'=" else text):
        with suppress(InvalidOperation):
            return Decimal(number.replace(",", "."))
    return text.rstrip(".") or text
