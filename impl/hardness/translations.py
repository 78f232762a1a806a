"""The corollaries' translations. Each comes with the class that its result is promised to be in."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from clusterproof.spec.hardness.automata import Automata, Automaton
from clusterproof.spec.hardness.boolean_formulas import TRUE, Formula, Formulas
from clusterproof.spec.hardness.branching_programs import ACCEPT, REJECT, Program, Read
from clusterproof.spec.hardness.naor_reingold import NaorReingold
from clusterproof.spec.hardness.threshold_circuits import Circuit, Gate, ThresholdCircuits
from clusterproof.spec.points import Point

#: A number in binary, lowest digit first.
Digits = Sequence[Formula]


def to_circuit(family: NaorReingold, key: int) -> Circuit:
    """Three layers. Modulo each prime order, the exponents' product is a sum of logarithms.

    The first layer compares each sum with every value. The second has a gate for each product at
    which the function is 1, and the third is their or.
    """
    secret, n = family.secret(key), family.n
    gates: list[Gate] = []
    # For each order and residue, weights whose sum is 1 if the product has it, and otherwise 0.
    having: dict[tuple[int, int], dict[int, int]] = {}
    for order in family.orders:
        powers = _powers_of_a_generator(order)
        logs = [[powers.index(a % order) for a in pair] for pair in secret.a]
        slopes = {i: one - zero for i, (zero, one) in enumerate(logs)}
        # Wire `wire + t` says whether the sum of the logarithms is at least t.
        wire, base = n + len(gates), sum(zero for zero, _ in logs)
        sums = range(n * (order - 2) + 1)
        gates += (Gate(slopes, total - base) for total in range(len(sums) + 1))
        for total in sums:
            weights = having.setdefault((order, powers[total % len(powers)]), {})
            weights |= {wire + total: 1, wire + total + 1: -1}
    second, (p, q) = n + len(gates), family.orders
    for e in family.exponents:
        if family.output(secret, e):
            gates.append(Gate(having[p, e % p] | having[q, e % q], 2))
    return Circuit(n, (*gates, Gate(dict.fromkeys(range(second, n + len(gates)), 1), 1)))


def circuits_for(family: NaorReingold) -> ThresholdCircuits:
    """The size is linear in n, but also in the modulus, which only a toy can afford."""
    p, q = family.orders
    return ThresholdCircuits(family.n * (p + q - 4) + (p - 1) * (q - 1) + 5, 3, max(p, q) - 2)


def _powers_of_a_generator(prime: int) -> list[int]:
    cycles = ([pow(g, i, prime) for i in range(prime - 1)] for g in range(2, prime))
    return next(cycle for cycle in cycles if len(set(cycle)) == prime - 1)


def to_formula(circuit: Circuit) -> Formula:
    """Each gate becomes an adder of logarithmic depth, and reads one digit of the sum."""
    wires = list(map(Formula, range(circuit.n)))
    for weights, threshold in circuit.gates:
        # w·y = |w|·¬y − |w| for a negative w, so every summand is a natural number.
        summands = [(abs(w), wires[i] if w > 0 else ~wires[i]) for i, w in weights.items()]
        most = sum(w for w, _ in summands)
        needed = min(max(threshold - sum(w for w in weights.values() if w < 0), 0), most + 1)
        # With 2^top − needed added, digit `top` is 1 just when the gate fires.
        top = most.bit_length()
        summands += ((1 << top) - needed, TRUE), (0, TRUE)
        numbers = [[y if w >> i & 1 else ~TRUE for i in range(top + 1)] for w, y in summands]
        wires.append(_top_digit(numbers))
    return wires[-1]


def _carry(a: Formula, b: Formula, c: Formula) -> Formula:
    return (a & b) | (c & (a | b))


def _top_digit(numbers: Sequence[Digits]) -> Formula:
    """The last digit of the sum. Carry-save rounds turn three numbers into two, at a fixed cost."""
    while len(numbers) > 2:
        fewer = list(numbers[len(numbers) // 3 * 3 :])  # those that are in no three
        for three in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=False):
            columns = list(zip(*three, strict=True))
            fewer.append([a ^ b ^ c for a, b, c in columns])
            fewer.append([~TRUE, *(_carry(*column) for column in columns[:-1])])
        numbers = fewer
    *lower, (a, b) = zip(numbers[0], numbers[1], strict=True)
    carry = ~TRUE
    for column in lower:
        carry = _carry(*column, carry)
    return a ^ b ^ carry


def formulas_for(circuits: ThresholdCircuits, n: int) -> Formulas:
    """At a fixed depth, the size is polynomial in n, the gates and the weights."""
    wires = n + circuits.gates - 1
    numbers, rounds = wires + 2, 0
    while numbers > 2:
        numbers, rounds = numbers - numbers // 3, rounds + 1
    # A round makes each digit from at most 10 copies of earlier digits. The last addition takes 8
    # copies for each lower place, 8 for the top one, and 2 constants.
    copies = 10**rounds * (8 * (wires * circuits.weight).bit_length() + 10)
    return Formulas(copies**circuits.depth)


def to_program(family: NaorReingold, key: int) -> Program:
    """It keeps a position and a product. It reads backwards, so it is not itself an automaton."""
    secret, order = family.secret(key), prod(family.orders)
    states = list(product(reversed(range(family.n)), family.exponents))
    number = {state: index for index, state in enumerate(states)}

    def after(i: int, e: int) -> int:
        if i:
            return number[i - 1, e % order]
        return ACCEPT if family.output(secret, e) else REJECT

    reads = (
        Read(i, (after(i, e * secret.a[i][0]), after(i, e * secret.a[i][1]))) for i, e in states
    )
    return Program(family.n, list(reads))


def to_automaton(program: Program) -> Automaton:
    """It reads `repeated(program, x)`, and waits for the bit that the program wants to come by.

    A state is a configuration and a position in the current copy, or one of the two ways to halt.
    """
    n, running = program.n, len(program.configurations) * program.n
    halted = {ACCEPT: running, REJECT: running + 1}
    moves = []
    for (at, (position, then)), i in product(enumerate(program.configurations), range(n)):
        following = then if i == position else (at, at)  # by the bit that is read
        moves.append([halted.get(to, to * n + (i + 1) % n) for to in following])
    moves += ([state, state] for state in halted.values())
    return Automaton(moves, [state == halted[ACCEPT] for state in range(len(moves))])


def repeated(program: Program, x: Point) -> Point:
    """Each copy gives at least one step, and a run that halts is in no configuration twice."""
    return x * len(program.configurations)


def automata_for(program: Program) -> Automata:
    """n states for each configuration, and two more."""
    return Automata(program.n * len(program.configurations) + 2)
