"""The words in which your own lemmas are written. docs/proofs.md explains them."""

from clusterproof.proofs.lemmas import Argument, Theory, claiming, lemma, without
from clusterproof.proofs.structures import Structure
from clusterproof.proofs.terms import (
    Bool,
    Function,
    Int,
    Real,
    Term,
    all_of,
    any_of,
    between,
    choose,
    constant,
    constants,
    exists,
    forall,
    implies,
    parity,
    total,
)
from clusterproof.proofs.values import SampleOf

__all__ = [
    "Argument",
    "Bool",
    "Function",
    "Int",
    "Real",
    "SampleOf",
    "Structure",
    "Term",
    "Theory",
    "all_of",
    "any_of",
    "between",
    "choose",
    "claiming",
    "constant",
    "constants",
    "exists",
    "forall",
    "implies",
    "lemma",
    "parity",
    "total",
    "without",
]
