"""The ledger: every published claim, and the running of those that are asked for."""

from __future__ import annotations

import fnmatch
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, TypeVar

from clusterproof.proofs.kernel.trust import without_failed_axioms
from clusterproof.proofs.ledger.catalogue import declared, theorem_files
from clusterproof.proofs.ledger.entry import Entry, unknown
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.proofs.ledger.source_games import with_games
from clusterproof.proofs.verdicts import Finding, Heading, Report, Result, Subject, Verdict
from clusterproof.proofs.workers.handle import Handle, describe_all, described
from clusterproof.proofs.workers.pickled_code import PickledCode, by_recipe
from clusterproof.proofs.workers.pool import Pool
from clusterproof.proofs.workers.supervisor import Job, Outcome
from clusterproof.spec.errors import InputError, suggest

T = TypeVar("T")

#: Told how much of the work is done, from 0 to 1, and what was done last.
Progress = Callable[[float, str], None]


class Patience(NamedTuple):
    """An entry has hung after `least` seconds of silence, plus `factor` times its usual time."""

    least: float
    factor: float


#: The solver limits itself by counting steps, so the clock is only a backstop.
FOR_MODELS = Patience(120, 20)
FOR_LEARNERS = Patience(30, 20)
#: The run is red already, and each entry that plays the same learner would hang in its turn.
AFTER_A_HANG = Patience(3, 3)


@dataclass(frozen=True)
class Listing:
    """Plain data about an entry that only workers load.

    `tests` are names of facts, and `invariants` those that a proof of source is about.
    `places` has the place in the index of each of our own claims.
    """

    handle: Handle[Entry]
    headings: tuple[Heading, ...]
    seconds: float
    deep: bool
    has_proof: bool
    tests: frozenset[str]
    on_pool: Callable[[Pool], Sequence[Finding]] | None
    invariants: tuple[str, ...]
    places: Mapping[str, int] = field(default_factory=dict, compare=False)

    def job(self, function: Callable[[Entry], T], patience: Patience = FOR_MODELS) -> Job[T]:
        """`function(entry)`, to be called in a worker."""
        return Job(self.handle.call(function), patience.least + patience.factor * self.seconds)


def _listing(entry: Entry, handle: Handle[Entry]) -> Listing:
    has_proof, tests = entry.proof is not None, frozenset(fact.name for fact in entry.tests)
    invariants = tuple(entry.games.names) if entry.games else ()
    return Listing(
        handle,
        entry.headings,
        entry.seconds,
        entry.deep,
        has_proof,
        tests,
        entry.on_pool,
        invariants,
    )


def _entries_of(module: str) -> Sequence[Entry]:
    return declared(Entry, module)


def published() -> list[Listing]:
    """The entries that come with the package."""
    # A worker imports only the file of the entry that it decides.
    recipes = (by_recipe(partial(_entries_of, module)) for module in theorem_files())
    every = (each for recipe in recipes for each in describe_all(recipe, _listing))
    # One file may import another's entry.
    listings = {id(each.headings): each for each in every}
    index = Index()
    return [
        replace(each, places={h.claim: index.place(h.claim) for h in each.headings})
        for each in listings.values()
    ]


def unpacked(pool: Pool, pickled: PickledCode[Sequence[Entry]]) -> list[Listing]:
    """A user's entries. Only workers run the code that makes them."""
    return described(pool, pickled, _listing, "the lemmas")


def matches(claim: str, pattern: str) -> bool:
    """Whether the id holds the pattern, in which * and ? are wildcards. Case is ignored."""
    return fnmatch.fnmatchcase(claim.lower(), f"*{pattern.lower()}*")


def claims_in(listings: Sequence[Listing], pattern: str = "") -> list[tuple[Heading, Listing]]:
    """The claims that match, each with its entry, in the order of the index."""
    found = ((h, each) for each in listings for h in each.headings if matches(h.claim, pattern))
    return sorted(found, key=lambda pair: pair[1].places.get(pair[0].claim, 0))


def select(listings: Sequence[Listing], pattern: str = "", *, deep: bool = False) -> list[Listing]:
    """The entries with a claim that matches. Raises `InputError` if there are none."""
    matching = [each for each in listings if claims_in([each], pattern)]
    if chosen := [each for each in matching if deep or not each.deep]:
        return chosen
    if matching:
        raise InputError(f"only slow claims match {pattern!r}; add --deep to check them")
    ids = [heading.claim for each in listings for heading in each.headings]
    words = [*ids, *(word for claim in ids for word in claim.split("."))]
    raise InputError(
        f"no claim matches {pattern!r}.{suggest(pattern, words)} `verify --list` shows them all."
    )


def verify(
    pool: Pool, pattern: str = "", *, deep: bool = False, progress: Progress = lambda *_: None
) -> Report:
    """Decide the published claims that match."""
    return decide(pool, select(published(), pattern, deep=deep), pattern, progress)


def _findings(entry: Entry) -> Sequence[Finding]:
    return entry.decide()


def _patience(listing: Listing, hung: bool) -> Patience:
    if hung and not listing.has_proof:
        return AFTER_A_HANG
    is_for_the_solver = listing.headings[0].subject in (Subject.MODEL, Subject.SOURCE)
    return FOR_MODELS if is_for_the_solver else FOR_LEARNERS


def _decided(pool: Pool, chosen: Sequence[Listing]) -> Iterator[tuple[Listing, Sequence[Finding]]]:
    """Each entry with its findings, as it ends.

    Those that hand out their own jobs go first. They time each call of a learner, and so are the
    quickest to notice one that hangs.
    """
    hung = False
    for listing in chosen:
        if listing.on_pool:
            findings = listing.on_pool(pool)
            hung |= any(f.verdict is Verdict.UNKNOWN and f.counterexample for f in findings)
            yield listing, findings
    futures = {}
    for listing in sorted(chosen, key=lambda listing: -listing.seconds):
        if not listing.on_pool:
            futures[pool.submit(listing.job(_findings, _patience(listing, hung)))] = listing
    awaiting_games = []
    for future in as_completed(futures):
        listing = futures[future]
        findings = _findings_or_failure(listing, future.result())
        if listing.invariants:
            awaiting_games.append((listing, findings))
        else:
            yield listing, findings
    for listing, findings in awaiting_games:
        headings = dict(zip(listing.invariants, listing.headings, strict=True))
        yield listing, with_games(pool, listing.handle, headings, findings)


def _findings_or_failure(
    listing: Listing, outcome: Outcome[Sequence[Finding]]
) -> Sequence[Finding]:
    if outcome.failure or outcome.value is None:
        # A job may keep a sentence that says what it is doing, in case it is killed at it.
        doing = f". {outcome.value}" if isinstance(outcome.value, str) else ""
        return [unknown(f"the check {outcome.failure}{doing}")] * len(listing.headings)
    return outcome.value


def decide(pool: Pool, chosen: Sequence[Listing], pattern: str, progress: Progress) -> Report:
    """Run the entries. Interrupted, it reports the claims that it did not reach as unknown."""
    found: dict[Heading, Finding] = {}
    done, total, interrupted = 0.0, sum(listing.seconds for listing in chosen), False
    try:
        for listing, findings in _decided(pool, chosen):
            found.update(zip(listing.headings, findings, strict=True))
            done += listing.seconds
            progress(done / total, listing.headings[0].claim)
    except KeyboardInterrupt:
        interrupted = True
    unreached = unknown("interrupted before it was decided")
    results = (Result.of(h, found.get(h, unreached)) for h, _ in claims_in(chosen, pattern))
    tested = {listing.headings[0].claim: listing.tests for listing in chosen}
    return without_failed_axioms(Report(tuple(results), interrupted), tested)
