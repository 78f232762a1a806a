"""The shipped learners by name, and the default for each class. None is imported until needed."""

from __future__ import annotations

import importlib

from clusterproof.spec.concepts.concept_class import ConceptClass, as_concepts
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.contract import TRUTHFUL, Contract, Noisy
from clusterproof.spec.errors import InputError, WrongClass, suggest
from clusterproof.spec.learner import Factory
from clusterproof.spec.legal_replies import as_contract

#: The module of each shipped learner, below the package.
LEARNERS = {
    "Algorithm1": "spec.published.algorithm1",
    "Algorithm2": "spec.published.algorithm2",
    "ClusterConjunctions": "impl.learners.conjunctions",
    "ClusterDisjunctions": "impl.learners.disjunctions",
    "ClusterFunctional": "impl.learners.functional.learner",
    "ClusterHalfSpaces": "impl.learners.half_spaces",
    "ClusterHyperplanes": "impl.learners.hyperplanes.pigeonhole_learner",
    "ClusterIntervals": "impl.learners.boxes.intervals",
    "ClusterNoisyIntervals": "impl.learners.boxes.noisy_intervals",
    "ClusterPolynomial": "impl.learners.hyperplanes.polynomial_learner",
    "ClusterRectangles": "impl.learners.boxes.rectangles",
    "Halving": "impl.learners.halving",
}
# By the class's name. A noisy merge of two pure clusters is true, so pure learners withstand noise.
_PURE = {"linear": "ClusterFunctional", "hyperplanes": "ClusterPolynomial"}
_TRUTHFUL = {
    **_PURE,
    "conjunctions": "ClusterConjunctions",
    "disjunctions": "ClusterDisjunctions",
    "half_spaces": "ClusterHalfSpaces",
    "intervals": "ClusterIntervals",
    "rectangles": "ClusterRectangles",
}
_NOISY = {**_PURE, "intervals": "ClusterNoisyIntervals"}


def learner_named(name: str) -> Factory:
    """The shipped learner with this name."""
    if name not in LEARNERS:
        raise InputError(
            f"no learner is named {name!r}.{suggest(str(name), LEARNERS)} "
            f"The learners are {', '.join(LEARNERS)}."
        )
    learner: Factory = getattr(importlib.import_module(f"clusterproof.{LEARNERS[name]}"), name)
    return learner


def best_learner(concepts: ConceptClass, contract: Contract = TRUTHFUL) -> Factory:
    """The default learner for the class: its own, or else `Halving`."""
    # A user's class may take a built-in's name, or subclass it, and mean something else.
    name = concepts.name if type(as_concepts(concepts)) in built_in_classes().values() else ""
    if not isinstance(as_contract(contract), Noisy) or contract == Noisy(1):
        return learner_named(_TRUTHFUL.get(name, "Halving"))
    if name not in _NOISY:
        raise WrongClass(
            f"no shipped learner handles {concepts!r} under {contract!r}; use the truthful "
            f"contract, or one of the classes {', '.join(sorted(_NOISY))}"
        )
    return learner_named(_NOISY[name])
