"""Regular figures, such as grids and shifted patterns, with labels that `contains` accepts.

A lower bound is usually built on one of these, and random points never fall into one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from clusterproof.proofs.checking.generators.domain import Domain, allows_k
from clusterproof.proofs.checking.judge.candidate import Case
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number, Point, Points

#: The case with these points, target, k and seed, if the class and the assumptions allow it.
AsCase = Callable[[Points, Partition, int, int], Case | None]

#: Labelling a point at a time asks the class about each, so it is done for no more points.
MAX_LABELLED_IN_TURN = 32
#: On so few points, this share of figures are labelled in turn at once: it gives denser targets.
FEW_POINTS, IN_TURN_SHARE = 16, 0.5
#: The share of sizes with as many axes as make the points a whole cube.
WHOLE_CUBE_SHARE = 0.25
#: The share of sizes at, or one past, a power of 3, 5 or 10, where a float logarithm may be off.
OTHER_POWERS_SHARE = 0.25
_AT_POWERS = [base**n + more for base in (3, 5, 10) for n in range(2, 8) for more in (0, 1)]
#: The share of the others at which m / k is a power of two, so a bound in log(m / k) is tightest.
EVEN_SHARES_SHARE = 0.3
#: No number in a figure is raised to a higher power.
MAX_POWER = 64


def regular_size(concepts: ConceptClass, rng: Dice, top: Size) -> Size:
    """A size up to `top`, often with a power of two of points, or of borders between clusters."""

    def up_to(most: int, offsets: tuple[int, ...]) -> int:
        power = 1 << max(0, most.bit_length() - rng.choice((1, 1, 2)))
        return min(most, rng.choice((most, rng.randint(1, most), power + rng.choice(offsets))))

    m, dim, k = up_to(top.m, (0, 0, 0, 1)), up_to(top.dim, (0,)), up_to(top.k, (0, 1))
    near_powers = [each for each in _AT_POWERS if top.m // 2 < each <= top.m]
    if near_powers and rng.chance(OTHER_POWERS_SHARE):
        m = rng.choice(near_powers)
    elif rng.chance(EVEN_SHARES_SHARE) and (parts := max(1, k - rng.randrange(2))) <= top.m:
        m = parts * 2 ** ((top.m // parts).bit_length() - 1)
    if rng.chance(WHOLE_CUBE_SHARE):
        dim = min(top.dim, max(1, m.bit_length() - 1))
    return Size(m, dim if dim in concepts.dims else top.dim, k if allows_k(concepts, k) else top.k)


def regular_case(size: Size, domain: Domain, rng: Dice, as_case: AsCase) -> Case | None:
    """A case on a figure of at most this size, unless the class takes none of the labels tried."""
    figure = rng.choice((_grid, _grid, _grid, _grid, _shifts, _shifts, _powers, _clumps, _edges))
    start = 0 if domain.alphabet else rng.choice((0, 0, 1, rng.choice(domain.landmarks)))
    rows = islice(figure(size, domain, rng), size.m)
    points = [tuple(domain.fitted(start + x) for x in row) for row in rows]
    points, seed = points[:: rng.choice((1, 1, 1, -1))], rng.getrandbits(31)
    is_small = len(points) <= FEW_POINTS
    for _ in range(0 if is_small and rng.chance(IN_TURN_SHARE) else 2):
        labels = _pattern(points, size.k, rng)
        if len(set(labels)) <= size.k and (
            case := as_case(points, Partition.from_labels(labels), size.k, seed)
        ):
            return case
    if len(points) > MAX_LABELLED_IN_TURN:
        return as_case(points, Partition.whole(len(points)), size.k, seed)
    return _labelled_in_turn(points, size.k, seed, rng, as_case)


def _grid(size: Size, domain: Domain, rng: Dice) -> Iterator[Point]:
    """Whole numbers in a row, a square grid, or the corners of a cube, in counting order."""
    side = 2
    while side**size.dim < size.m and side != len(domain.alphabet):
        side += 1
    return product(domain.alphabet[:side] or range(side), repeat=size.dim)


def _shifts(size: Size, domain: Domain, rng: Dice) -> Iterator[Point]:
    """The origin, and every shift of one sparse pattern: unit vectors, a band or a staircase."""
    ones = {0, *rng.sample(range(1, 6), rng.choice((0, 1, 2, 2, 3)))}
    ones = set(range(size.dim)) if rng.chance(0.15) else ones
    zero, one = (*domain.alphabet[:1], 0)[0], (1, *domain.alphabet[-1:])[-1]
    yield (zero,) * size.dim
    for shift in range(size.dim):
        yield tuple(one if axis - shift in ones else zero for axis in range(size.dim))


def _powers(size: Size, domain: Domain, rng: Dice) -> Iterator[Point]:
    """A geometric progression or, in several dimensions, the moment curve."""
    base = rng.choice((2, 2, 3))
    if size.dim > 1 and rng.chance(0.5):
        powers = [1 + axis % MAX_POWER for axis in range(size.dim)]
        return (tuple(i**power for power in powers) for i in range(size.m))
    return ((base**i // base,) * size.dim for i in range(min(size.m, MAX_POWER)))


def _clumps(size: Size, domain: Domain, rng: Dice) -> Iterator[Point]:
    """A few dense grids at ever wider gaps, and one point far beyond them."""
    count = rng.choice((2, 2, 3))
    each = max(1, (size.m - 1) // count)
    for number in range(count + 1):
        offset = 4 * each * (4**number - 1) // 3
        grid = islice(_grid(size._replace(m=each), domain, rng), each if number < count else 1)
        yield from ((offset + first, *others) for first, *others in grid)


def _edges(size: Size, domain: Domain, rng: Dice) -> Iterator[Point]:
    """Numbers at and beside one power of two, where floats and machine words give out."""
    largest = int(max(map(abs, map(int, domain.landmarks))) if domain.limit else 2**MAX_POWER)
    power = 1 << rng.randint(largest.bit_length() // 2, largest.bit_length())
    others = (1, power // 2, power - 2, power + 1, 2 * power - 1, -power, -1)
    values = [0, power - 1, power, *rng.sample(others, rng.randint(0, 3))]
    return ((x,) * size.dim for x in sorted(values[: size.m]))


def _pattern(points: Points, k: int, rng: Dice) -> Sequence[Number]:
    """Labels in even runs, in turn, by one coordinate, or all alike but for a few at one end."""
    m = len(points)
    match rng.randrange(8):
        case 0 | 1 | 2:  # k − 1 borders at even steps, wherever the first falls
            step = max(1, m // max(1, k - rng.randrange(2)))
            offset = rng.randrange(step)
            return [min(k - 1, (i + offset) // step) for i in range(m)]
        case 3:
            return [i % k for i in range(m)]
        case 4 | 5:
            axis = rng.choice((0, -1, rng.randrange(len(points[0]))))
            return [point[axis] for point in points]
        case 6:
            return [min(i, k - 1) for i in range(m)][:: rng.choice((1, -1))]
    return [0] * m


def _labelled_in_turn(points: Points, k: int, seed: int, rng: Dice, as_case: AsCase) -> Case | None:
    """Each point takes a label that keeps the case in the class, or else is left out."""
    kept: list[Point] = []
    labels: list[int] = []
    case, prefers_new = None, rng.chance(0.5)
    for point in rng.sample(points, len(points)) if rng.chance(0.5) else points:
        options = range(min(k, len(set(labels)) + 1))
        for label in options[::-1] if prefers_new else rng.sample(options, len(options)):
            if larger := as_case([*kept, point], Partition.from_labels([*labels, label]), k, seed):
                case, kept, labels = larger, [*kept, point], [*labels, label]
                break
    return case
