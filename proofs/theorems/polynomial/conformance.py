"""`ClusterPolynomial` proposes what its model does.

A larger flat can only lead to larger tangents, so the steps end in one place in whatever order they
are taken. Here they are taken naively, and the learner's proposals must match.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, count
from operator import mul
from typing import NamedTuple

from clusterproof.impl.learners.hyperplanes.polynomial_learner import ClusterPolynomial
from clusterproof.proofs.axioms import polynomial_examples as real
from clusterproof.proofs.axioms import polynomials as forms
from clusterproof.proofs.axioms.flats import Span, includes, orthogonal_to, span
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.conformance_entries import conformance, games, rules_of
from clusterproof.proofs.theorems.game.conformance import described, named_pair
from clusterproof.proofs.theorems.polynomial import bound_proof, gradient_proof
from clusterproof.proofs.theorems.polynomial import purity_proof as model
from clusterproof.spec.algebra.affine_flats import Vector, homogeneous
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.transcript import Transcript

SETTINGS = [(Hyperplanes(), m, d, k) for m, d, k in ((5, 2, 2), (8, 2, 3), (6, 3, 2), (8, 3, 2))]


class _Step(NamedTuple):
    grower: int
    added: Span
    source: int = 0
    cause: int = -1


class _Run:
    """The model's flats and forms after each step, and the steps."""

    def __init__(self, points: Sequence[Vector], k: int) -> None:
        self.points = points
        self.flats = [[span([point]) for point in points]]
        self.V = [reduce(real.vanishing, self.flats[0], real.monomials(len(points[0]), k))]
        self.steps: list[_Step] = []

    def take(self, step: _Step) -> None:
        flats = list(self.flats[-1])
        flats[step.grower] = span([*flats[step.grower], *step.added])
        self.flats.append(flats)
        self.V.append(real.vanishing(self.V[-1], flats[step.grower]))
        self.steps.append(step)

    def settle(self) -> int:
        """Take steps until none makes a flat larger, and return how many there have been."""
        while step := next(filter(self._enlarges, self._options()), None):
            self.take(step)
        return len(self.steps)

    def _enlarges(self, step: _Step) -> bool:
        return not includes(self.flats[-1][step.grower], step.added)

    def _options(self) -> Iterator[_Step]:
        flats = self.flats[-1]
        for p, flat in enumerate(flats):
            for q, point in enumerate(self.points):
                if flat != flats[q] and includes(flat, (point,)):
                    yield from (_Step(p, flats[q], source=q), _Step(q, flat, source=p))
        yield from (_Step(p, real.tangent(self.V[-1], v)) for p, v in enumerate(self.points))


def _equation(cluster: Sequence[Vector], others: Sequence[Vector]) -> Vector:
    """A hyperplane through the cluster that misses the other points."""
    basis = orthogonal_to(cluster, len([*cluster, *others][0]))
    mixes = (
        [sum(x * t**i for i, x in enumerate(row)) for row in zip(*basis, strict=True)]
        for t in count()
    )
    return next(tuple(mix) for mix in mixes if all(sum(map(mul, mix, v)) for v in others))


def _structure(game: Transcript) -> Structure:
    assert game.target is not None
    points, k = list(map(homogeneous, game.problem.points)), game.problem.k
    run = _Run(points, k)
    rests = [run.settle()]
    for t, played in enumerate(game.rounds[:-1]):
        p, q = named_pair(played.reply)
        run.take(_Step(p, span([points[q]]), cause=t))
        rests.append(run.settle())
    labelled = list(zip(points, game.target.labels, strict=True))
    variables = real.monomials(len(points[0]), 1)[::-1]
    equations = []
    for j in range(k):
        normal = _equation([v for v, i in labelled if i == j], [v for v, i in labelled if i != j])
        equations.append(sum(map(mul, normal, variables)))
    algebra = forms.meanings(len(variables))
    products = list(accumulate(equations, mul, initial=algebra[forms.one.op]))
    meanings = {
        gradient_proof.at: points.__getitem__,
        gradient_proof.equation: equations.__getitem__,
        gradient_proof.product: products.__getitem__,
        model.steps.op: len(run.steps),
        model.flat: lambda i, p: run.flats[i][p],
        model.V: run.V.__getitem__,
        model.grower: lambda i: run.steps[i].grower,
        model.added: lambda i: run.steps[i].added,
        model.source: lambda i: run.steps[i].source,
        model.cause: lambda i: run.steps[i].cause,
        model.rest: rests.__getitem__,
    }
    some_forms = [*run.V[0], *products, *real.monomials(len(variables), k)]
    domains = {
        Int: range(max(len(run.steps), k) + 1),
        forms.Form: SampleOf(some_forms, real.is_polynomial),
    }
    return described(game, domains, algebra | meanings)


ENTRIES = [
    conformance(
        "polynomial.tie",
        "ClusterPolynomial makes its model's proposals, and the model's invariants hold.",
        [*rules_of(bound_proof.dimension_bound), model.invariant, bound_proof.falls],
        lambda: map(_structure, games(ClusterPolynomial, SETTINGS, 6)),
        seconds=1.5,
    )
]
