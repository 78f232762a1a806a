"""Circuits, formulas and automata list exactly the partitions that their devices make."""

from itertools import product

import pytest

import clusterproof as cp
from clusterproof.spec.hardness.automata import Automata, Automaton
from clusterproof.spec.hardness.boolean_formulas import TRUE, Formula, Formulas
from clusterproof.spec.hardness.bounded_devices import partition_of
from clusterproof.spec.hardness.naor_reingold import NaorReingold
from clusterproof.spec.hardness.threshold_circuits import Circuit, Gate, ThresholdCircuits

SMALL = [ThresholdCircuits(1, 1, 2), ThresholdCircuits(2, 2), Formulas(4), Automata(3)]


def cube(n):
    return list(product((0, 1), repeat=n))


def automata(states):
    for moves in product(product(range(states), repeat=2), repeat=states):
        yield from (Automaton(moves, each) for each in product((False, True), repeat=states))


def formulas(size):
    made = [TRUE, *map(Formula, range(3))] if size == 1 else []
    for left in range(1, size):
        made += [a & b for a in formulas(left) for b in formulas(size - left)]
    return [*made, *(~each for each in made)]


def circuits(n, count):
    def gates(wires):
        for weights, threshold in product(product((-1, 0, 1), repeat=wires), range(-3, 5)):
            yield Gate({i: w for i, w in enumerate(weights) if w}, threshold)

    return (Circuit(n, each) for each in product(*map(gates, range(n, n + count))))


@pytest.mark.parametrize(
    ("concepts", "n", "devices"),
    [
        (Automata(3), 4, lambda: automata(3)),
        (Formulas(3), 3, lambda: formulas(3)),
        (ThresholdCircuits(1, 1), 3, lambda: circuits(3, 1)),
        (ThresholdCircuits(2, 1), 2, lambda: circuits(2, 2)),
        (ThresholdCircuits(2, 2), 2, lambda: circuits(2, 2)),
    ],
)
def test_the_targets_are_those_of_every_device(concepts, n, devices):
    points = cube(n)
    made = {partition_of(each, points) for each in devices() if concepts.admits(each)}
    assert set(cp.Problem(points, concepts).targets()) == made


def test_known_counts_and_least_sizes():
    # There are 104 threshold functions of three variables.
    assert len(cp.Problem(cube(3), ThresholdCircuits(1, 1, 2)).targets()) == 104 // 2
    xor = cp.Partition([[0, 3], [1, 2]])
    for too_small, enough in [
        (Formulas(3), Formulas(4)),
        (Automata(1), Automata(2)),
        (ThresholdCircuits(1, 1, 3), ThresholdCircuits(3, 2)),
    ]:
        assert enough.contains(cube(2), 2, xor) and not too_small.contains(cube(2), 2, xor)


def test_a_device_past_any_limit_is_not_admitted():
    circuit = Circuit(1, (Gate({0: -2}, 0), Gate({1: 1}, 1)))
    limits = (2, 2, 2), (1, 2, 2), (2, 1, 2), (2, 2, 1)
    assert [ThresholdCircuits(*each).admits(circuit) for each in limits] == [1, 0, 0, 0]
    assert [Formulas(size).admits(Formula(0) ^ Formula(1)) for size in (4, 3)] == [1, 0]
    assert [Automata(states).admits(next(automata(2))) for states in (2, 1)] == [1, 0]


@pytest.mark.parametrize("concepts", SMALL, ids=repr)
def test_samples_are_members_and_their_games_can_be_saved(concepts, tmp_path):
    for seed in range(6):
        problem, target = cp.sample(concepts, 9, 3, seed=seed)
        assert concepts.contains(problem.points, 2, target)
    cp.save_game(cp.play(cp.best_learner(concepts), problem, target), tmp_path / "game.json")
    assert cp.load_game(tmp_path / "game.json").problem.concepts == concepts


@pytest.mark.parametrize(
    "concepts",
    [Formulas(10**30), Automata(10**9), Automata(9), ThresholdCircuits(3, 2, 9)],
    ids=repr,
)
def test_a_large_search_is_refused(concepts):
    with pytest.raises(cp.TooLarge, match="smaller class"):
        cp.sample(concepts, 200, 12)[0].targets()


def test_bad_input_is_refused():
    for call in (
        lambda: Formulas(0),
        lambda: cp.Problem([[2]], Automata(2)),
        lambda: NaorReingold(4, 7, 7),
        lambda: NaorReingold(4, 7, 19),
        lambda: NaorReingold(4, 7, 1019),
    ):
        with pytest.raises(cp.InputError):
            call()


def test_naor_reingold_raises_a_square_to_each_chosen_exponent():
    family = NaorReingold(3)
    for key in (cp.Dice(seed).randrange(family.keys) for seed in range(5)):
        g, r, a = family.secret(key)
        assert {pow(g, e, 1081) for e in range(253)} == {
            y * y % 1081 for y in range(1081) if y % 23 and y % 47
        }
        for x in cube(3):
            power = pow(pow(pow(g, a[0][x[0]], 1081), a[1][x[1]], 1081), a[2][x[2]], 1081)
            assert family.function(key)(x) == bin(power & r).count("1") % 2


def test_a_tiny_automaton_is_searched_for_on_long_words():
    problem, target = cp.sample(Automata(2), 50, 2000)
    assert target in problem.targets()
