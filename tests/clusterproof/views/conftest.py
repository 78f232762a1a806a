import os
import shutil
from itertools import count

import pytest

import clusterproof as cp
from clusterproof.proofs.ledger.mistake_entries import FollowsMerges
from clusterproof.proofs.verdicts import Subject
from clusterproof.spec.transcript import Flaw

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def unavailable(reason):
    (pytest.fail if "CLUSTERPROOF_REQUIRE_BROWSER" in os.environ else pytest.skip)(reason)


# Not for the whole session: Playwright runs an event loop, which would disturb Dask's tests.
@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        unavailable("there is no Chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("playwright is not installed")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=executable, args=QUIET_FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file. The test fails if the page logs an error or asks for anything."""
    context, trouble, numbers = browser.new_context(offline=True), [], count()

    def opened(html, width=1100):
        path = tmp_path / f"page{next(numbers)}.html"
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda asked: asked.url == path.as_uri() or trouble.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield opened
    context.close()
    assert not trouble


@pytest.fixture
def game_of():
    """A finished game on a sample of the class, with a round for nearly every point."""

    def played(concepts, m, dim, k=None):
        return cp.play(FollowsMerges, *cp.sample(concepts, m, dim, k, seed=1), teacher="random")

    return played


@pytest.fixture
def impure():
    """Two rounds on four points of a plane. The second puts points 1 and 2 together, wrongly."""
    problem = cp.Problem([[0, 0], [1, "1/3"], [2, 1], [3, 0]], cp.AllPartitions(), 2)
    rounds = [
        cp.Round(cp.Partition.singletons(4), cp.Merge(frozenset({1}), frozenset({0}))),
        cp.Round(cp.Partition([[0, 1, 2], [3]]), cp.Split(frozenset({0, 1, 2}))),
    ]
    flaw = Flaw("Mine.all.pure", "1 and 2 are apart in the target", (1, 2))
    return cp.Transcript(problem, cp.Partition([[0, 1], [2, 3]]), rounds, flaw)


@pytest.fixture
def result_of():
    def made(claim, verdict, **fields):
        plain = {"statement": "it holds", "source": "here", "subject": Subject.CODE, "method": "so"}
        return cp.Result(claim=claim, verdict=cp.Verdict(verdict), **plain | fields)

    return made
