from itertools import product

import pytest

import clusterproof as cp
from clusterproof.spec.algebra.finite_fields import field
from clusterproof.spec.concepts.concept_class import count_partitions, partitions

SLIDES = ["0110", "0000", "1101", "1011", "1100", "1111", "0101"]


@pytest.mark.parametrize("q", [2, 4, 5, 8, 9, 181, 191, 251, 256, 3**11, 2**31 - 1, 2**89 - 1])
def test_field_axioms_on_scalars_and_arrays(q):
    gf, rng = field(q), cp.Dice(q)
    triples = [[rng.choice((q - 1, rng.randrange(q))) for _ in range(3)] for _ in range(50)]
    for a, b, c in triples:
        assert gf.mul(a, gf.add(b, c)) == gf.add(gf.mul(a, b), gf.mul(a, c))
        assert gf.add(gf.sub(a, b), b) == a
        assert not a or gf.mul(a, gf.inverse(a)) == 1
    left, right, _ = gf.array(triples).T
    assert gf.mul(left, right).tolist() == [gf.mul(a, b) for a, b, _ in triples]
    assert gf.sub(left, right).tolist() == [gf.sub(a, b) for a, b, _ in triples]


def test_extension_fields_use_conway_polynomials():
    assert field(4).mul(2, 2) == 0b11  # x² + x + 1
    assert field(9).mul(3, 3) == 4  # x² + 2x + 2
    assert field(256).mul(128, 2) == 0b11101  # x⁸ + x⁴ + x³ + x² + 1


@pytest.mark.parametrize(
    ("problem", "count"),
    [
        (cp.Problem([list(map(int, word)) for word in SLIDES], cp.Parity()), 16),
        (cp.Problem(list(product((0, 1), repeat=3)), cp.Parity()), 8),
        (cp.Problem(list(product(range(3), repeat=2)), cp.Linear(3)), 5),
        (cp.Problem([[0]] * 5, cp.AllPartitions(), 3), 41),
        (cp.Problem([[0]] * 6, cp.AllPartitions(), 2), 32),
    ],
)
def test_reference_class_sizes(problem, count):
    assert len(problem.targets()) == count


def test_partitions_are_counted_as_they_are_listed():
    for m, k in product(range(1, 7), repeat=2):
        assert count_partitions(m, k, 10**6) == len(set(partitions(m, k)))


def test_explicit_holds_just_what_is_listed():
    concepts = cp.Explicit([[[0, 1], [2]], [[2], [1, 0]], [[0], [1], [2]]])
    problem = cp.Problem([[0], [0], [0]], concepts, k=2)
    assert list(problem.targets()) == [cp.Partition([[0, 1], [2]])]
    with pytest.raises(cp.InputError, match="not in the class"):
        problem.target([[0, 1, 2]])
    with pytest.raises(cp.InputError, match="have 3 points"):
        cp.Problem([[0]], concepts, k=2)
