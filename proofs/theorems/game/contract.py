"""The teacher's contract, held to a second statement of it.

Teachers, the referee, the noisy learner and its bound all read `Contract.quorum`, so a mistake
there would move them together and no game would show it. `legal` is written from the definition,
with plain sets and exact fractions, and shares no code with any of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from clusterproof.impl.teachers.turn import Turn
from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.ledger.entry import Entry, entry, exhaustive, refuted
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import Contract, Noisy, Truthful, description
from clusterproof.spec.legal_replies import is_legal, legal_replies
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split

MOST_POINTS = 5
#: Every ratio that a cluster of up to four points can have, and a value on each side of one.
SMALL_ETAS = [Fraction(each) for each in ("1/4", "1/3", "49/100", "1/2", "51/100", "2/3", "3/4", 1)]
#: A float would misjudge a threshold of 7/100, and cannot tell the last two from 1/3 and 1.
_HAIR = Fraction(1, 10**20)
LARGE_ETAS = [*SMALL_ETAS, Fraction(7, 100), Fraction(99, 100), Fraction(1, 3) + _HAIR, 1 - _HAIR]
SIZES = (7, 12, 100, 257, 1200, 4099)

_Answers = dict[str, set[Reply]]


def legal(proposal: Partition, target: Partition, eta: Fraction) -> set[Reply]:
    """The replies that the definition allows. The truthful teacher is the one with η = 1."""
    offered, true = set(proposal), set(target)
    replies: set[Reply] = {Accept()} if offered == true else set()
    replies |= {Split(each) for each in offered if not any(each <= cluster for cluster in true)}
    for cluster in true:
        held = [each for each in offered if Fraction(len(each & cluster), len(each)) >= eta]
        replies |= {Merge(*pair) for pair in permutations(held, 2)}
    return replies


class Table(NamedTuple):
    """Each of these proposals is to be answered for each of these targets."""

    contract: Contract
    eta: Fraction
    proposals: Sequence[Partition]
    targets: Sequence[Partition]


def _small(contract: Contract, eta: Fraction) -> Iterator[Table]:
    for m in range(1, MOST_POINTS + 1):
        every = list(partitions(m, m))
        yield Table(contract, eta, every, every)


def _at_thresholds(contract: Contract, eta: Fraction) -> Iterator[Table]:
    """Two large clusters, of which one target cluster holds just enough, or one less or more."""
    for size in SIZES:
        sides = [range(size), range(size, 2 * size + 1)]
        targets = []
        for offsets in product((-1, 0, 1), repeat=2):
            shared = {
                point
                for side, offset in zip(sides, offsets, strict=True)
                for point in side[: math.ceil(eta * len(side)) + offset]
            }
            # What is left of each side is a target cluster of its own.
            labels = (0 if p in shared else 1 if p < size else 2 for p in range(2 * size + 1))
            targets.append(Partition.from_labels(labels))
        yield Table(contract, eta, [Partition(sides)], list(dict.fromkeys(targets)))


def well_formed(proposal: Partition) -> list[Reply]:
    """Every reply that names clusters of the proposal, true or not."""
    return [Accept(), *map(Split, proposal), *(Merge(*pair) for pair in permutations(proposal, 2))]


def malformed(proposal: Partition, target: Partition) -> Iterator[Reply]:
    """Merges of a cluster with itself, and replies that name what was not proposed."""
    yield from (Merge(each, each) for each in proposal)
    others: set[Cluster] = {*target, frozenset(range(proposal.m))} - set(proposal)
    for other in others:
        mate = proposal.cluster_of(min(other))
        yield from (Split(other), Merge(other, mate), Merge(mate, other))


def _both_orders(replies: Iterable[Reply | None]) -> set[Reply]:
    given = {reply for reply in replies if reply is not None}
    return given | {Merge(each.second, each.first) for each in given if isinstance(each, Merge)}


def _offered_by(turn: Turn) -> set[Reply]:
    """A teacher accepts when its turn offers nothing else."""
    splits = map(turn.split, range(len(turn.impure)))
    merges = map(turn.merge, combinations(range(len(turn.held)), 2))
    return _both_orders([*splits, *merges]) or {Accept()}


def _answers(table: Table, proposal: Partition, space: VersionSpace) -> Iterator[_Answers]:
    """For each target in turn, the legal replies according to each form of the contract."""
    contract, replies = table.contract, well_formed(proposal)
    problem = Problem([[0]] * proposal.m, AllPartitions(), proposal.m, contract=contract)
    allowing = [(reply, space.allowing(reply, proposal)) for reply in replies]
    listed = [(Accept(), space.accepting(proposal)), *space.rejections(proposal, space.everything)]
    for bit, target in enumerate(table.targets):
        tried, turn = [*replies, *malformed(proposal, target)], Turn(problem, proposal, target)
        yield {
            "allows": {each for each in tried if contract.allows(each, proposal, target)},
            "legal_replies": _both_orders(legal_replies(proposal, target, contract)),
            "Turn": _offered_by(turn),
            "Turn.replies": _both_orders(turn.replies()),
            "VersionSpace.allowing": {each for each, bits in allowing if bits >> bit & 1},
            "VersionSpace.rejections": _both_orders(
                each for each, bits in listed if bits >> bit & 1
            ),
        }


def compare(tables: Iterable[Table]) -> Finding:
    """Refuted at the first proposal and target on which a form departs from the definition."""
    pairs, largest, etas = 0, 0, set()
    for table in tables:
        space = VersionSpace(table.targets, table.contract)
        for proposal in table.proposals:
            for target, forms in zip(table.targets, _answers(table, proposal, space), strict=True):
                right = legal(proposal, target, table.eta)
                for form, given in forms.items():
                    if given != right:
                        reply = min(given ^ right, key=repr)
                        verb = "allows" if reply in given else "forbids"
                        return refuted(
                            f"under {table.contract!r}, `{form}` {verb} {reply!r:.200}, and the "
                            f"definition does not; the proposal is {proposal!r:.200} and the "
                            f"target {target!r:.200}"
                        )
                pairs, largest = pairs + 1, max(largest, proposal.m)
        etas.add(table.eta)
    summary = f"{pairs:,} choices of proposal, target and η (m ≤ {largest:,})"
    return exhaustive(summary, cases=pairs, max_m=largest, etas=list(map(str, sorted(etas))))


_Tables = Callable[[Contract, Fraction], Iterable[Table]]
_METHOD = "enumeration, against a second statement of the contract"
_FORMS = "`allows`, `legal_replies`, `Turn` and `VersionSpace` give just the definition's replies"


def stated_again(
    contracts: Sequence[Contract], definition: Callable[[Any, Partition, Partition], set[Reply]]
) -> Entry:
    """The entry for a further built-in contract, tried on these instances of it.

    `definition(contract, proposal, target)` gives the legal replies, in other words than its code.
    """

    def decide() -> Finding:
        cases = [
            (p, t)
            for m in range(1, MOST_POINTS + 1)
            for p, t in product(partitions(m, m), repeat=2)
        ]
        for contract in contracts:
            parameters = {k: v for k, v in description(contract).items() if k != "name"}
            if type(contract)(**parameters) != contract:
                return refuted(f"{contract!r} is not made again by its saved {parameters}")
            for proposal, target in cases:
                given = {
                    r for r in well_formed(proposal) if is_legal(contract, r, proposal, target)
                }
                if differing := given ^ definition(contract, proposal, target):
                    return refuted(
                        f"{contract!r} and its definition differ on {min(differing, key=repr)!r}; "
                        f"the proposal is {proposal!r} and the target {target!r}"
                    )
        summary = f"{len(cases):,} choices of proposal and target, under each of {contracts}"
        return exhaustive(summary, cases=len(cases) * len(contracts), max_m=MOST_POINTS)

    statement = f"it allows just the definition's replies, on up to {MOST_POINTS} points"
    return entry(f"contract.{contracts[0].name}.as_defined", statement, decide, method=_METHOD)


def _entries(name: str, tables: _Tables, etas: Sequence[Fraction], where: str) -> list[Entry]:
    """One for the truthful teacher, and one for the noisy teachers with these values of η."""
    compared = partial(entry, method=_METHOD)
    return [
        compared(
            f"contract.truthful.{name}",
            f"{_FORMS}, {where}",
            lambda: compare(tables(Truthful(), Fraction(1))),
            source="the definition is from Balcan and Blum",
            seconds=0.4,
        ),
        compared(
            f"contract.noisy.{name}",
            f"{_FORMS}, {where}",
            lambda: compare(table for eta in etas for table in tables(Noisy(eta), eta)),
            source="the definition is from Awasthi and Zadeh",
            seconds=3,
        ),
    ]


ENTRIES = _entries(
    "small", _small, SMALL_ETAS, f"for every proposal and target on up to {MOST_POINTS} points"
)
ENTRIES += _entries(
    "thresholds", _at_thresholds, LARGE_ETAS, "for large clusters within a point of the quorum"
)
