"""Which coordinates and values of k may be tried on a class, beyond those that it samples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.points import Number, Points

#: Samples with no more different coordinates than this are words over an alphabet, such as bits.
SMALL_ALPHABET = 4
#: Without `validate`, no number is tried that is this many times the largest in the samples or the
#: learner's code: a class that is meant for small numbers may take for ever over a huge one.
REACH = 16


def allows_k(concepts: ConceptClass, k: int) -> bool:
    """Whether k is generated. A user's own `ks` are kept to, and the others are only landmarks."""
    ks = concepts.k_values
    has_gaps = concepts.built_in or concepts.ks is ConceptClass.ks
    return ks[0] <= k <= ks[-1] if has_gaps else k in ks


def _states_its_domain(concepts: ConceptClass) -> bool:
    """Whether the class refuses whatever points it is not meant for."""
    return concepts.built_in or type(concepts).validate is not ConceptClass.validate


@dataclass(frozen=True)
class Domain:
    """The kind of number that a class's points are made of. `contains` has the last word."""

    #: All the coordinates, if there are only a few.
    alphabet: Sequence[Number]
    is_whole: bool
    #: The size that no coordinate may pass, if there is one.
    limit: Number | None
    #: Numbers at the edge of something: zero, the ends of the samples, those in the code.
    landmarks: Sequence[Number]

    def fitted(self, value: Number) -> Number:
        """The value, or one like it in the domain. An alphabet wraps round, as a field does."""
        if self.alphabet:
            letters = self.alphabet
            return value if value in letters else letters[int(value) % len(letters)]
        if self.limit is not None:
            value = max(-self.limit, min(value, self.limit))
        return int(value) if self.is_whole or value.denominator == 1 else value

    def draw(self, rng: Dice) -> Number:
        """A coordinate that owes nothing to any case."""
        if self.alphabet:
            return rng.choice((self.alphabet[0], self.alphabet[-1], rng.choice(self.alphabet)))
        near = rng.choice(self.landmarks) + rng.choice((0, 0, 1, -1))
        small = Fraction(rng.randint(-8, 16), rng.choice((1, 1, 1, 2, 3, 10)))
        return self.fitted(rng.choice((near, near, small, rng.step(), rng.origin())))


def domain_of(
    concepts: ConceptClass, samples: Iterable[Points], constants: Sequence[int]
) -> Domain:
    """The domain that these samples suggest.

    A `contains` is seldom written to refuse a 2 among bits, or a fraction among whole numbers. So
    points stay of the kind that the class samples. With a `validate`, they may be of any size.
    """
    values = {x for points in samples for point in points for x in point} or {0}
    is_stated = _states_its_domain(concepts)
    alphabet: Sequence[Number] = sorted(values) if len(values) <= SMALL_ALPHABET else ()
    if concepts.coordinates_below:
        alphabet = range(concepts.coordinates_below)
    landmarks = [0, 1, -1, min(values), max(values), *constants]
    limit = None if is_stated else REACH * max(max(x, -x) for x in landmarks)
    is_whole = all(x.denominator == 1 for x in values) and not concepts.built_in
    return Domain(alphabet, is_whole, limit, landmarks)
