"""Each axiom that a theorem trusts, evaluated on the real objects."""

from itertools import chain

from clusterproof.proofs.axioms.flats import FLATS
from clusterproof.proofs.axioms.partitions import PARTITIONS
from clusterproof.proofs.axioms.polynomials import FORMS
from clusterproof.proofs.axioms.powers import POWERS
from clusterproof.proofs.axioms.sets import SETS
from clusterproof.proofs.axioms.sums import SUMS
from clusterproof.proofs.ledger.theorem_entries import tested
from clusterproof.proofs.library.classes import THEORIES
from clusterproof.proofs.library.clusterings import CLUSTERINGS
from clusterproof.proofs.library.flats import SAMPLE_FLATS
from clusterproof.proofs.library.numbers import NUMBERS
from clusterproof.proofs.library.problems import PROBLEMS
from clusterproof.proofs.library.spans import SPANS

_LIBRARY, _CLASSES = "the library of proved learners", "the definitions of the classes"
ENTRIES = [
    tested(SETS, "The axioms about finite sets hold for the subsets of up to four items."),
    tested(PARTITIONS, "The axioms about partitions hold for labellings of up to four points."),
    tested(SUMS, "The axioms about sums hold for small numbers on up to three items."),
    tested(POWERS, "The definitions of powers, their sums and logarithms agree with Python's."),
    tested(FLATS, "The axioms about flats hold for rational flats in the plane and in space."),
    tested(FORMS, "The axioms about polynomials hold for rational forms in three variables."),
    tested(PROBLEMS, "Real problems of up to four points keep their contracts.", _LIBRARY),
    tested(CLUSTERINGS, "Real partitions of up to four points keep their contracts.", _LIBRARY),
    tested(NUMBERS, "Python's arithmetic keeps its contracts.", _LIBRARY),
    tested(SPANS, "Real spans keep their contracts in GF(2)³, GF(3)², GF(4)² and GF(5).", _LIBRARY),
    tested(SAMPLE_FLATS, "The real flats of five points keep their contracts.", _LIBRARY),
]
ENTRIES += [
    tested(theory, f"The theory {theory.name} holds of each target of its examples.", _CLASSES)
    for theory in dict.fromkeys(chain.from_iterable(THEORIES.values()))
]
