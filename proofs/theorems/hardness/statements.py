"""The cryptographic lower bound and its corollaries, with what each assumes, cites and checks."""

from clusterproof.proofs.ledger.conditional_entries import Conditional, conditionals
from clusterproof.proofs.theorems.hardness import corollaries, reduction
from clusterproof.proofs.theorems.lower_bounds import counting_proof

THEOREM = Conditional(
    claim="reduction.theorem",
    statement="if strong enough pseudorandom functions exist, some class has no efficient learner",
    assumption="some keyed family fools every distinguisher that runs in time t(n) = n^ω(1)",
    cited=[
        "a superpolynomial m(n) can be chosen at which the lemma bites and the distinguisher runs "
        "within t(n) (Lelkes and Reyzin)",
    ],
    steps=[*counting_proof.ENTRIES, *reduction.STEPS],
)

FACTORING = Conditional(
    claim="corollary.factoring",
    statement="if factoring is hard, TC⁰ circuits and polynomial-size formulas have no efficient "
    "learner",
    assumption="factoring Blum integers is n^ω(1)-hard",
    cited=[
        *THEOREM.cited,
        "the Naor–Reingold family is pseudorandom if factoring is hard (Naor and Reingold)",
        "it lies in TC⁰ as the modulus grows; the circuits checked here are small only for a toy "
        "modulus (Naor and Reingold)",
        "at every size, a TC⁰ circuit has a formula of polynomial size (TC⁰ ⊆ NC¹)",
    ],
    steps=[*THEOREM.steps, *corollaries.CIRCUITS, *corollaries.FORMULAS],
)

LOGSPACE = Conditional(
    claim="corollary.logspace",
    statement="if logspace has pseudorandom functions, polynomial-size DFAs have no efficient "
    "learner",
    assumption="some n^ω(1)-hard pseudorandom family can be computed in logspace",
    cited=[
        *THEOREM.cited,
        "with its key fixed, a logspace machine has polynomially many configurations",
        "at every size, a DFA simulates such a machine on repeated copies of its input",
    ],
    steps=[*THEOREM.steps, *corollaries.AUTOMATA],
)

ENTRIES = [conditionals(THEOREM, FACTORING, LOGSPACE)]
