"""Each textbook axiom that a theorem trusts, evaluated on the real algebra."""

from clusterproof.proofs.axioms.flats import FLATS
from clusterproof.proofs.axioms.partitions import PARTITIONS
from clusterproof.proofs.axioms.polynomials import FORMS
from clusterproof.proofs.axioms.powers import POWERS
from clusterproof.proofs.axioms.sets import SETS
from clusterproof.proofs.axioms.sums import SUMS
from clusterproof.proofs.axioms.vector_spaces import SPACES
from clusterproof.proofs.ledger.theorem_entries import tested

ENTRIES = [
    tested(SETS, "The axioms about finite sets hold for the subsets of up to four items."),
    tested(PARTITIONS, "The axioms about partitions hold for labellings of up to four points."),
    tested(SUMS, "The axioms about sums hold for small numbers on up to three items."),
    tested(POWERS, "The definitions of powers, their sums and logarithms agree with Python's."),
    tested(SPACES, "The vector-space axioms hold in GF(2)³, GF(3)², GF(4)² and GF(5)."),
    tested(FLATS, "The axioms about flats hold for rational flats in the plane and in space."),
    tested(FORMS, "The axioms about polynomials hold for rational forms in three variables."),
]
