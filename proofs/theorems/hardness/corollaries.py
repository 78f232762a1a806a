"""The step that each corollary rests on: a translation keeps the partition, within a stated size.

The sample is the whole cube, so every smaller sample keeps its partition too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from clusterproof.impl.hardness import translations
from clusterproof.proofs.ledger.entry import (
    DERIVED,
    Entry,
    entry,
    exhaustive,
    refuted,
    sampled,
    vacuous,
)
from clusterproof.proofs.theorems.groundwork.classes import WithParameters
from clusterproof.proofs.theorems.small_problems import cube
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.hardness.automata import Automata
from clusterproof.spec.hardness.boolean_formulas import Formulas
from clusterproof.spec.hardness.bounded_devices import Device, Devices, partition_of
from clusterproof.spec.hardness.branching_programs import ACCEPT, REJECT, Program, Read
from clusterproof.spec.hardness.keyed_families import partition_by
from clusterproof.spec.hardness.naor_reingold import NaorReingold
from clusterproof.spec.hardness.threshold_circuits import Circuit, Gate, ThresholdCircuits
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

SMALL = WithParameters([Automata(2), Formulas(2), ThresholdCircuits(1, 1)])


class Case(NamedTuple):
    """`source` makes the `target`, and `device` should make it on the `points`, in `concepts`."""

    source: object
    target: Partition
    device: Device
    points: Points
    concepts: Devices[Any]


def _keys() -> Iterator[tuple[NaorReingold, int]]:
    for family in (NaorReingold(5, 7, 11), NaorReingold(3, 11, 23)):
        yield from ((family, Dice(seed).randrange(family.keys)) for seed in range(3))


def _as_circuit(family: NaorReingold, key: int) -> Case:
    inputs, circuit = cube(family.n), translations.to_circuit(family, key)
    target = partition_by(family.function(key), inputs)
    return Case((family, key), target, circuit, inputs, translations.circuits_for(family))


def _as_formula(circuit: Circuit, circuits: ThresholdCircuits) -> Case:
    inputs, formulas = cube(circuit.n), translations.formulas_for(circuits, circuit.n)
    formula = translations.to_formula(circuit)
    return Case(circuit, partition_of(circuit, inputs), formula, inputs, formulas)


def _as_automaton(program: Program) -> Case:
    inputs, automaton = cube(program.n), translations.to_automaton(program)
    words = [translations.repeated(program, x) for x in inputs]
    target = partition_by(program, inputs)
    return Case(program, target, automaton, words, translations.automata_for(program))


def _every_key(family: NaorReingold) -> Iterator[Case]:
    return (_as_circuit(family, key) for key in range(family.keys))


def _every_circuit(n: int, gates: int, weight: int) -> Iterator[Case]:
    def choices(wires: int) -> Iterator[Gate]:
        for weights in product(range(-weight, weight + 1), repeat=wires):
            low, high = sum(min(w, 0) for w in weights), sum(max(w, 0) for w in weights)
            yield from (Gate(dict(enumerate(weights)), t) for t in range(low, high + 2))

    for chosen in product(*map(choices, range(n, n + gates))):
        yield _as_formula(Circuit(n, chosen), ThresholdCircuits(gates, gates, weight))


def _every_program(n: int, size: int) -> Iterator[Case]:
    thens = product((ACCEPT, REJECT, *range(size)), repeat=2)
    reads = [Read(position, (a, b)) for a, b in thens for position in range(n)]
    return (_as_automaton(Program(n, chosen)) for chosen in product(reads, repeat=size))


def _toy_circuits() -> Iterator[Case]:
    return (_as_circuit(family, key) for family, key in _keys())


def _toy_formulas() -> Iterator[Case]:
    """Only the smaller family: a formula is far larger than its circuit."""
    for family, key in _keys():
        if family.q == 11:
            circuit = translations.to_circuit(family, key)
            case = _as_formula(circuit, translations.circuits_for(family))
            yield case._replace(target=partition_by(family.function(key), case.points))


def _toy_automata() -> Iterator[Case]:
    for family, key in _keys():
        case = _as_automaton(translations.to_program(family, key))
        yield case._replace(target=partition_by(family.function(key), cube(family.n)))


def _check(cases: Iterable[Case], green: Callable[..., Finding], what: str) -> Finding:
    count, proper = 0, 0
    for source, target, device, points, concepts in cases:
        if not concepts.admits(device):
            return refuted(f"the translation of {source!r:.300} is outside {concepts!r}")
        if (made := partition_of(device, points)) != target:
            return refuted(f"the translation of {source!r:.300} makes {made!r}, not {target!r}")
        count, proper = count + 1, proper + (len(target) == 2)
    if not proper:
        return vacuous("every function was constant")
    return green(f"{count:,} {what}, on every input", cases=count, not_constant=proper)


_STATEMENTS = {
    "circuits": "a toy Naor–Reingold function has a threshold circuit of depth 3 and the stated "
    "size, with the same partition",
    "formulas": "a threshold circuit has a formula with the same partition, whose stated size is "
    "polynomial at a fixed depth",
    "automata": "a program with S configurations on n bits has a DFA of nS + 2 states, with the "
    "same partition on S copies of each point",
}


def _step(claim: str, what: str, cases: Callable[[], Iterable[Case]], **options: Any) -> Entry:
    is_sampled = claim.endswith(".toy")
    return entry(
        f"corollary.step.{claim}",
        _STATEMENTS[claim.partition(".")[0]],
        lambda: _check(cases(), sampled if is_sampled else exhaustive, what),
        source=f"the translation and its size are {DERIVED}",
        method="seeded keys" if is_sampled else "enumeration",
        **options,
    )


_TOYS = "Naor–Reingold keys"
CIRCUITS = [_step("circuits.toy", _TOYS, _toy_circuits)]
FORMULAS = [
    _step("formulas.gates", "gates, all with 3 inputs and weights ±1 or 0",
          lambda: _every_circuit(3, 1, 1)),
    _step("formulas.toy", _TOYS, _toy_formulas),
]  # fmt: skip
AUTOMATA = [
    _step("automata.small", "programs, all with 2 configurations on 2 bits",
          lambda: _every_program(2, 2)),
    _step("automata.toy", _TOYS, _toy_automata),
]  # fmt: skip
DEEP = [
    _step("circuits.keys", "keys, all for 1 bit modulo 77",
          lambda: _every_key(NaorReingold(1, 7, 11)), seconds=15, deep=True),
    _step("formulas.circuits", "circuits, all with 2 inputs, 2 gates and weights ±1 or 0",
          lambda: _every_circuit(2, 2, 1), seconds=2, deep=True),
    _step("formulas.weights", "gates, all with 3 inputs and weights up to ±3",
          lambda: _every_circuit(3, 1, 3), seconds=2, deep=True),
    _step("automata.larger", "programs, all with 3 configurations on 2 bits",
          lambda: _every_program(2, 3), seconds=10, deep=True),
]  # fmt: skip
