"""Which sets of points a hyperplane can cut off, in exact integer arithmetic."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul

from clusterproof.spec.algebra.affine_flats import Vector, cancel, leading


def separable(above: Sequence[Vector], below: Sequence[Vector]) -> bool:
    """Whether some linear form is positive on all of `above` and negative on all of `below`.

    By Gordan's theorem it is, unless zero is a convex combination of `above` and −`below`. This is
    the first phase of the revised simplex method on that system, without fractions.
    """
    columns = [(*v, 1) for v in above] + [(*[-x for x in v], 1) for v in below]
    size = len(columns[0])
    # Each row is its right-hand side and then a row of the basis's inverse, all times `scale`.
    # The last row is the sum of the artificial variables, and then the prices.
    rows = [(int(i == size - 1), *[int(i == j) for j in range(size)]) for i in range(size)]
    rows.append((1,) * (size + 1))
    scale = 1
    while rows[-1][0]:
        prices = rows[-1][1:]
        entering = max(columns, key=lambda column: sum(map(mul, prices, column)))
        rates = [sum(map(mul, row[1:], entering)) for row in rows]
        if rates[-1] <= 0:
            return True
        # Nearly every ratio is zero, and breaking ties in dictionary order prevents cycling.
        leaving = min(
            (i for i in range(size) if rates[i] > 0),
            key=lambda i: [Fraction(x, rates[i]) for x in rows[i]],
        )
        pivot_row, pivot = rows[leaving], rates[leaving]
        rows = [cancel(row, rates[i], pivot_row, pivot, scale) for i, row in enumerate(rows)]
        rows[leaving], scale = pivot_row, pivot
    return False


def sides(vectors: Sequence[Vector]) -> list[int]:
    """For each linear form that is zero on none of the vectors, those where it is positive.

    Each set is a bitset, and is listed once. They are the cells of an arrangement of hyperplanes,
    O(m^d) of them for m vectors of length d + 1.
    """
    return _cells(vectors, len(vectors), 1)


def _cells(vectors: Sequence[Vector], count: int, scale: int) -> list[int]:
    """One of the `sides` for each way to sign the first `count` vectors. Zeros are in none.

    This is deletion and restriction: adding a vector divides just those cells that meet its own
    hyperplane, and they are the cells of the earlier vectors modulo this one. `scale` is the last
    pivot, in Bareiss's method.
    """
    zero = (0,) * len(vectors[0])
    # Where the form (1, ε, ε², …) is positive.
    positive = sum([1 << i for i, vector in enumerate(vectors) if vector > zero])
    if len(zero) == 2:
        found = list(_sweep(vectors, positive))
    else:
        found = [positive]
        added = zeros = _zeros(vectors)
        for j, vector in enumerate(vectors[:count]):
            if added >> j & 1:
                continue
            # This is `cancel`, less the pivot's column. Dropping that afterwards is a fifth slower.
            at = leading(vector)
            pivot, others = vector[at], [(i, x) for i, x in enumerate(vector) if i != at]
            restricted = [
                tuple([(pivot * v[i] - v[at] * x) // scale for i, x in others]) for v in vectors
            ]
            parallel = _zeros(restricted) & ~zeros
            added |= parallel
            for cell in _cells(restricted, j, pivot):
                found += (cell | parallel & positive, cell | parallel & ~positive)
    first = (1 << count) - 1
    return list({cell & first: cell for cell in found}.values())


def _zeros(vectors: Sequence[Vector]) -> int:
    return sum([1 << i for i, vector in enumerate(vectors) if not any(vector)])


def _sweep(vectors: Sequence[Vector], positive: int) -> Iterator[int]:
    """The sides in the plane, by turning the form (1, ε) once around."""
    # Unequal slopes differ by at least 1 / x², so they stay unequal when rounded this finely.
    shift = 2 * max([x.bit_length() for x, _ in vectors]) + 1
    # The vectors of each slope, as a bitset. The vertical ones come last.
    slopes: dict[tuple[bool, int], int] = {}
    for i, (x, y) in enumerate(vectors):
        if x or y:
            slope = not x, (y << shift) // x if x else 0
            slopes[slope] = slopes.get(slope, 0) | 1 << i
    for slope in 2 * sorted(slopes):
        yield positive
        positive ^= slopes[slope]
    yield positive
