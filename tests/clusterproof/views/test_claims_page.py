import re

from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.views.claims_page import claims_page


def test_the_claims_page_is_current(root):
    fix = "run: python -m clusterproof.views.claims_page > docs/claims.md"
    page = (root / "docs/claims.md").read_text(encoding="utf-8")
    assert page == claims_page(ledger.published()), fix


def test_the_claims_page_has_every_result_and_names_no_other():
    listings = ledger.published()
    ids = {heading.claim for listing in listings for heading in listing.headings}
    page = claims_page(listings)
    assert all(f"`{claim}`" in page for claim in ids)
    prose = page[page.index("## Where the code departs") : page.index("## What the theorems")]
    assert set(re.findall(r"`(algorithm\d\.[\w.]+)`", prose)) <= ids
    assert claims_page([]).count("No result checks this.") == sum(map(len, Index().parts.values()))
