"""The shipped learners by name, and the default for each class. None is imported until needed.

A learner in this folder is the default for each class and contract that it has claims on, unless
it says `is_default = False`.
"""

from __future__ import annotations

import importlib
from pathlib import Path

import clusterproof
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.concept_class import ConceptClass, as_concepts
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.contract import TRUTHFUL, Contract, Noisy
from clusterproof.spec.errors import InputError, WrongClass, suggest
from clusterproof.spec.invariants import pure
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.legal_replies import as_contract

_TUNED, _PUBLISHED = "clusterproof.impl.learners.", "clusterproof.spec.published."

#: The module of each shipped learner: whatever `__init__.pyi` exports from the two folders.
LEARNERS = {
    name: module
    for name, module in sorted(clusterproof._homes().items())
    if module.startswith((_TUNED, _PUBLISHED)) and module != __name__
}
#: It needs only a list of targets, so it takes any class that has no learner of its own.
GENERAL = "Halving"


def learner_named(name: str) -> Factory:
    """The shipped learner with this name."""
    if name not in LEARNERS:
        raise InputError(
            f"no learner is named {name!r}.{suggest(str(name), LEARNERS)} "
            f"The learners are {', '.join(LEARNERS)}."
        )
    learner: Factory = getattr(importlib.import_module(LEARNERS[name]), name)
    return learner


def best_learner(concepts: ConceptClass, contract: Contract = TRUTHFUL) -> Factory:
    """The default learner for the class: its own, or else `Halving`."""
    concepts, contract = as_concepts(concepts), as_contract(contract)
    noiseless = type(contract) is Noisy and contract.eta == 1
    rule = TRUTHFUL if noiseless else contract
    if own := _own_learner(type(concepts), rule):
        return own
    general = learner_named(GENERAL)
    if any(_speaks_for(declared.contract, rule) for declared in claims_of(general)):
        return general
    served = sorted(name for name, kind in built_in_classes().items() if _own_learner(kind, rule))
    others = f", or one of the classes {', '.join(served)}" if served else ""
    raise WrongClass(
        f"no shipped learner handles {concepts!r} under {contract!r}; "
        f"use the truthful contract{others}"
    )


def _speaks_for(declared: Contract, rule: Contract) -> bool:
    """Whether claims under one contract make a learner the default under the other.

    Claims under any `Noisy` do for all of them, since the ledger tries those defaults at other η.
    """
    return declared == rule or type(declared) is type(rule) is Noisy


def _own_learner(kind: type[ConceptClass], rule: Contract) -> Factory | None:
    """The default for this very class, not for one that it derives from, under this contract."""
    declared = [
        (learner, each)
        for learner in _defaults_naming(kind)
        for each in claims_of(learner)
        if type(each.concepts) is kind
    ]
    found = {learner for learner, each in declared if _speaks_for(each.contract, rule)}
    if not found and type(rule) is Noisy:  # a noisy merge of two pure clusters is true
        found = {
            learner
            for learner, each in declared
            if each.contract == TRUTHFUL and pure in each.invariants
        }
    if len(found) > 1:
        raise TypeError(
            f"{' and '.join(sorted(map(name_of, found)))} each claim to be the default for "
            f"{kind.__name__} under {rule!r}; set is_default = False on all but one"
        )
    return found.pop() if found else None


def _defaults_naming(kind: type[ConceptClass]) -> list[Factory]:
    """The default learners whose files mention the class, as any with claims on it must.

    Importing the others too, with their libraries, would slow the start of every `run`.
    """
    root = Path(clusterproof.__file__).parent.parent
    learners = [
        learner_named(name)
        for name, module in LEARNERS.items()
        if module.startswith(_TUNED)
        and name != GENERAL
        and kind.__name__.encode() in root.joinpath(f"{module.replace('.', '/')}.py").read_bytes()
    ]
    return [learner for learner in learners if vars(learner).get("is_default", True)]
