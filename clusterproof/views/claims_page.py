"""The page that maps the paper to the ledger.

To bring it up to date: `python -m clusterproof.views.claims_page > docs/claims.md`.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import jinja2

from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.paper_index import PARTS
from clusterproof.proofs.ledger.run import Listing


class _Row(NamedTuple):
    """Results that say the same thing about the same subject."""

    statement: str
    subject: str
    claims: list[tuple[str, bool]]
    methods: list[str]


def _rows(listings: Sequence[Listing], wanted: Iterable[str]) -> list[_Row]:
    chosen = set(wanted)
    rows: dict[tuple[str, str], _Row] = {}
    for listing in listings:
        for heading in (each for each in listing.headings if each.claim in chosen):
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
    """The page, as Markdown. A result that no statement covers is listed by itself."""
    headings = [heading for listing in listings for heading in listing.headings]
    ids = [heading.claim for heading in headings]
    parts = {
        title: [(each, _rows(listings, filter(each.covers, ids))) for each in statements]
        for title, statements in PARTS.items()
    }
    statements = [each for part in PARTS.values() for each in part]
    others = (claim for claim in ids if not any(each.covers(claim) for each in statements))
    trusted = {
        kind: sorted(
            {
                tuple(line.removeprefix(f"{kind} ").split(": ", 1))
                for heading in headings
                for line in heading.trusts
                if line.startswith(f"{kind} ")
            }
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
    return templates.get_template("claims.md").render(
        parts=parts, others=_rows(listings, others), trusted=trusted
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(claims_page(ledger.published()).encode())
