"""The reduction: its two finite steps, and the distinguisher at work."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import product
from typing import Any

from clusterproof.impl.hardness.distinguisher import (
    Advantage,
    Ending,
    distinguish,
    ending,
    false_alarm,
    points_needed,
)
from clusterproof.impl.learners.boolean import ClusterConjunctions, ClusterDisjunctions
from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.halving import Halving
from clusterproof.proofs.ledger.entry import (
    PAPER,
    Topic,
    exhaustive,
    refuted,
    sampled,
    vacuous,
    witnessed,
)
from clusterproof.proofs.theorems.small_problems import cube
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.hardness.keyed_families import Family, Hmac, Oracle, Parities
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.query_bounds import halving_bound

ENTRIES = Topic()
_claim = partial(ENTRIES.claim, source=PAPER)
_SEEDED = "the distinguisher, seeded"


@_claim(
    "reduction.step.keyed",
    "with a learner that keeps its bound, the distinguisher calls every keyed function keyed",
    method="every key",
)
def _no_key_is_missed() -> Finding:
    cases = (ClusterFunctional, Parities(5)), (Halving, Hmac(5, 4))
    for learner, family in cases:
        problem, bound = Problem(cube(5), family.concepts), halving_bound(family.keys)
        for key in range(family.keys):
            if (end := ending(learner, problem, family.function(key), bound)) != Ending.FINISHED:
                return refuted(f"{name_of(learner)} {end.value} on key {key} of {family!r}")
    keys = sum(family.keys for _, family in cases)
    summary = f"all {keys} keys of two families, on {{0, 1}}⁵"
    return exhaustive(summary, keys=keys, m=32)


class _Guessing(Halving):
    """Proposes a target that is still possible, so that even its first query may be accepted."""

    def propose(self) -> Partition:
        self._proposal = next(self._space.members(self.alive))
        return self._proposal


@_claim(
    "reduction.step.random",
    "the distinguisher calls no more functions keyed than the counting lemma allows",
    method="every function",
)
def _few_false_alarms() -> Finding:
    # At two queries the lemma allows 16 of the 32 partitions, and at three it allows them all.
    points = cube(3)[:6]
    tables = [dict(zip(points, values, strict=True)) for values in product((0, 1), repeat=6)]
    by_one_bit = [Partition.from_labels(bits) for bits in zip(*points, strict=True)]
    cases: list[tuple[Factory, Problem]] = [
        (_Guessing, Problem(points, AllPartitions(), 2)),
        (_Guessing, Problem(points, Parity())),
        (Halving, Problem(points, Explicit(by_one_bit), 2)),
    ]
    passed = []
    for (learner, problem), queries in product(cases, (1, 2)):
        endings = [ending(learner, problem, table.__getitem__, queries) for table in tables]
        passed.append(endings.count(Ending.FINISHED))
        if passed[-1] > false_alarm(problem.m, queries) * len(tables):
            detail = f"{name_of(learner)} finishes on {passed[-1]} functions in {queries} queries"
            return refuted(detail)
        # A learner that never finishes meets any such limit.
        if queries == 2 and not passed[-1]:
            return vacuous(f"with {name_of(learner)}, no function was called keyed")
    summary = (
        f"all {len(tables)} functions on 6 points, for {len(cases)} learners and 1 or 2 queries"
    )
    return exhaustive(summary, functions=len(tables), m=6, called_keyed=passed)


STEPS = tuple(ENTRIES)


def _scope(found: Advantage) -> dict[str, Any]:
    return {**asdict(found), "interval": list(found.interval)}


def _breaks(found: Advantage) -> bool:
    return bool(found) and found.estimate == 1


@_claim(
    "reduction.parities",
    "`ClusterFunctional` tells parities from random functions",
    method=_SEEDED,
    seconds=0.2,
)
def _parities() -> Finding:
    found = distinguish(ClusterFunctional, Parities(16), trials=50)
    return witnessed(_breaks(found), repr(found), **_scope(found))


@dataclass(frozen=True)
class _Counted(Hmac):
    """Notes the key of each evaluation."""

    calls: list[int] = field(default_factory=list, compare=False)

    def function(self, key: int) -> Oracle:
        function = super().function(key)

        def counted(x: Any) -> int:
            self.calls.append(key)
            return function(x)

        return counted


@_claim(
    "reduction.short_key",
    "`Halving` breaks HMAC with a short key, by work that doubles with each key bit",
    method=f"{_SEEDED}, counting evaluations",
    seconds=0.4,
)
def _short_key() -> Finding:
    lengths, trials = range(3, 8), 8
    m = points_needed(lengths[-1] + 1)
    families = [_Counted(12, bits) for bits in lengths]
    found = [distinguish(Halving, family, m=m, trials=trials) for family in families]
    # The oracle's own calls are one for each point of each keyed game. The rest are the learner's.
    work = [len(family.calls) - trials * m for family in families]
    shows = all(map(_breaks, found)) and work == [m << bits for bits in lengths]
    summary = (
        f"keys of {lengths[0]} to {lengths[-1]} bits take {', '.join(map(str, work))} evaluations; "
        f"at worst, {min(found, key=lambda each: each.estimate)!r}"
    )
    return witnessed(
        shows, summary, key_bits=list(lengths), evaluations=work, runs=list(map(_scope, found))
    )


class _OneBit(Parities):
    """One bit of the input, whose two values are two disjunctions, and two conjunctions."""

    def function(self, key: int) -> Oracle:
        return super().function(1 << key % self.n)


_INPUT_BITS = 16
#: The shipped learners that are efficient on n-bit points, each with a family inside its class.
_CONTROLS: dict[Factory, Family] = {
    ClusterFunctional: Parities(_INPUT_BITS),
    ClusterDisjunctions: _OneBit(_INPUT_BITS),
    ClusterConjunctions: _OneBit(_INPUT_BITS),
}
#: Enough games for a learner that wins them all to have its whole interval above zero.
_CONTROL_TRIALS = 8


def _real_key(key_bits: int, trials: int) -> Finding:
    """A broken learner gains no advantage either, so each must first break a family of its own.

    That control has the same points and the same limit on queries.
    """
    family = Hmac(_INPUT_BITS, key_bits)
    found, controls = {}, {}
    for learner, easy in _CONTROLS.items():
        name, concepts = name_of(learner), claims_of(learner)[0].concepts
        measure = partial(distinguish, learner, concepts=concepts, queries=key_bits + 1)
        control = measure(easy, trials=_CONTROL_TRIALS)
        if not _breaks(control):
            detail = f"{name} fails its control, a family inside its own class: it has {control!r}"
            return vacuous(detail)
        found[name], controls[name] = measure(family, trials=trials), _scope(control)
    name, best = max(found.items(), key=lambda item: item[1].keyed + item[1].random)
    runs = {each: _scope(found[each]) for each in found}
    scope: dict[str, Any] = {"key_bits": key_bits, **runs, "controls": controls}
    # Chance alone lets a learner finish in under one game in a million.
    if best.keyed or best.random:
        return refuted(f"{name} has {best!r}", **scope)
    summary = f"each of {', '.join(found)} breaks its control, and then has {best!r}"
    return sampled(summary, **scope)


for _bits, _trials, _seconds in ((128, 20, 1.2), (256, 200, 25)):
    _claim(
        f"reduction.real_key.{_bits}",
        "the efficient learners break families of their own classes, and gain no advantage against "
        f"HMAC-SHA-256 with a {_bits}-bit key, which illustrates the theorem and does not prove it",
        method=_SEEDED,
        seconds=_seconds,
        deep=_seconds > 2,
    )(partial(_real_key, _bits, _trials))
