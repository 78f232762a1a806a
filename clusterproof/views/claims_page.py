"""The page that maps the paper to the ledger.

To bring it up to date: `python -m clusterproof.views.claims_page > docs/claims.md`.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import jinja2

from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.proofs.ledger.run import Listing
from clusterproof.proofs.verdicts import Heading


class _Row(NamedTuple):
    """Results that say the same thing about the same subject."""

    statement: str
    subject: str
    claims: list[tuple[str, bool]]
    methods: list[str]


def _rows(claims: Iterable[tuple[Heading, Listing]]) -> list[_Row]:
    rows: dict[tuple[str, str], _Row] = {}
    for heading, listing in claims:
        key = heading.statement, heading.subject
        row = rows.setdefault(key, _Row(*key, [], []))
        row.claims.append((heading.claim, listing.deep))
        if heading.method not in row.methods:
            row.methods.append(heading.method)
    return list(rows.values())


def _literal(text: str) -> str:
    """Text for a Markdown table, with only its code spans left as markup."""
    return re.sub(r"[|*<\\]", r"\\\g<0>", text)


def claims_page(listings: Sequence[Listing]) -> str:
    """The page, as Markdown."""
    index, claims = Index(), ledger.claims_in(listings)
    by_statement = groupby(claims, lambda pair: index.statement_of(pair[0].claim))
    rows = {statement: _rows(each) for statement, each in by_statement}
    lines = {line for heading, _ in claims for line in heading.trusts}
    trusted = {
        kind: sorted(
            line.removeprefix(f"{kind} ").split(": ", 1)
            for line in lines
            if line.startswith(f"{kind} ")
        )
        for kind in ("axiom", "rule")
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("clusterproof.views"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["literal"] = _literal
    return templates.get_template("claims.md").render(parts=index.parts, rows=rows, trusted=trusted)


if __name__ == "__main__":
    sys.stdout.buffer.write(claims_page(ledger.published()).encode())
