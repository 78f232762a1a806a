"""Each kind of row reduction, against FLINT."""

import random
from itertools import combinations

import flint
import numpy as np
import pytest

from clusterproof.spec.algebra.affine_flats import Flat, in_own_span, leading, modulo
from clusterproof.spec.algebra.finite_fields import field
from clusterproof.spec.algebra.row_reduction import vectors, with_bit_vector


def matrices(entries, width=5):
    rng = random.Random(0)
    for _ in range(100):
        yield [tuple(rng.choices(entries, k=width)) for _ in range(rng.randint(1, 7))]


def rank(rows):
    return flint.fmpz_mat(rows).rank() if rows else 0


def test_integer_elimination_keeps_ranks():
    for rows in matrices((-2, 0, 0, 0, 1, 3)):
        hull = Flat.hull(rows, 4)
        assert len(hull.basis) == rank(rows) == 5 - rank(list(hull.equations))
        assert all(map(hull.holds, rows))
        if any(by := rows[0]):
            remainders = modulo(rows[1:], by, leading(by))
            assert len(remainders) == rank(remainders) == rank(rows) - 1
            assert not any(later[leading(v)] for v, later in combinations(remainders, 2))
            assert rank(rows + remainders) == rank(rows)
            assert len(in_own_span(rows)[0]) == rank(in_own_span(rows)) == rank(rows)


# 181 and 46,337 are the largest primes whose squares fit 16 and 32 bits.
@pytest.mark.parametrize("q", [2, 3, 181, 191, 46_337, 2**61 - 1])
def test_elimination_over_a_prime_field_gives_the_rank(q):
    space = vectors(field(q))
    for rows in matrices((0, 0, 1, q - 2, q - 1)):
        assert space.eliminate(space.pack(rows), len(rows))[1] == flint.nmod_mat(rows, q).rank()


@pytest.mark.parametrize("q", [9, 2**17])
def test_an_extension_field_multiplies_arrays_as_it_does_elements(q):
    gf = field(q)
    values = gf.array(range(1, 9))
    assert gf.mul(values, gf.array(list(map(gf.inverse, values)))).tolist() == [1] * 8
    assert gf.mul(values[:, None], values).tolist() == [
        [gf.mul(a, b) for b in range(1, 9)] for a in range(1, 9)
    ]
    assert not np.any(gf.sub_mul(gf.mul(values, 7), values, 7))


def test_a_basis_of_bit_vectors_is_the_reduced_echelon_form():
    def as_int(row):
        return int("".join(map(str, row)), 2)

    for rows in matrices((0, 1)):
        basis = ()
        for row in rows:
            basis = with_bit_vector(basis, as_int(row))
        echelon, count = flint.nmod_mat(rows, 2).rref()
        assert basis == tuple(sorted(map(as_int, echelon.tolist()[:count])))
