"""The words in which your own lemmas are written. docs/proofs.md explains them."""

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, Theory, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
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
from clusterproof.proofs.kernel.values import SampleOf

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
