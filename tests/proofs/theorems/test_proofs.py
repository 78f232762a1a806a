"""The shipped proofs: nothing is trusted untested, and what is broken turns red."""

import dataclasses

import pytest

from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.halving import Halving
from clusterproof.impl.learners.hyperplanes import pigeonhole_learner as hyperplanes
from clusterproof.impl.learners.hyperplanes import tangent_flats
from clusterproof.impl.learners.hyperplanes.crowded_flats import collapse
from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.proofs.axioms import flats, sets
from clusterproof.proofs.axioms import polynomials as forms
from clusterproof.proofs.axioms.testing import evaluate
from clusterproof.proofs.kernel.lemmas import Lemma, Theory, without
from clusterproof.proofs.kernel.obligations import obligations, support
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.kernel.terms import implies
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.library import classes, clusterings, spans, symbols
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof, sparse_proof
from clusterproof.proofs.theorems.earlier_learners.intervals import ClusterIntervals, Peeling
from clusterproof.spec.contract import Truthful
from clusterproof.spec.partition import Partition

ENTRIES = {entry.headings[0].claim: entry for entry in declared(Entry)}
OURS = {claim: e for claim, e in ENTRIES.items() if (e.proof or e.tests) and not e.deep}


@pytest.mark.parametrize("claim", [claim for claim, entry in OURS.items() if entry.proof])
def test_each_proof_has_checks_that_it_is_not_empty(claim):
    """`verify`, which CI runs, decides all of these. Here they are only counted."""
    steps = [step for lemma in support(OURS[claim].proof())[0] for step in obligations(lemma)]
    proofs, mutants = sum(bool(step.proof) for step in steps), sum(len(s.mutants) for s in steps)
    if OURS[claim].games:
        assert proofs > len(steps) - proofs >= 2  # the other steps are guards
    else:
        assert mutants >= proofs >= 1


def test_everything_that_is_trusted_is_listed_and_tested_by_default():
    tested = {fact for entry in OURS.values() for fact in entry.tests}
    for claim, entry in OURS.items():
        for axiom in support(entry.proof())[1] if entry.proof else ():
            assert axiom in tested, (claim, axiom.name)
            assert any(f" {axiom.name}: " in line for line in entry.headings[0].trusts)


def changed(theorem, **fields):
    argument = dataclasses.replace(theorem.argument, **fields)
    return Lemma("changed", "", theorem.parameters, lambda: argument)


def test_a_bound_that_is_one_lower_is_refuted():
    theorem, sparse = sparse_proof.from_a_sparse_state, sparse_proof
    claim = sparse.queries <= sparse.power(sparse.k, sparse.d) - sparse.k
    assert prove(changed(theorem, show=claim)).verdict == "refuted"


def test_a_weakened_premise_is_the_only_reason_that_its_mutant_fails():
    theorem = pigeonhole_proof.crowded_flat
    threshold = theorem.argument.fails[0]
    # With the threshold put back, the mutant is the theorem, and must be caught as no mutant.
    restored = without(threshold.dropped, instead=pigeonhole_proof.crowded(*theorem.parameters))
    finding = prove(changed(theorem, fails=[restored]))
    assert "so does its mutant" in finding.detail


FALSE = Theory("false", list)


@FALSE.axiom
def sizes_add(A: sets.Set, B: sets.Set):
    return sets.size(sets.minus(A, B)) == sets.size(A) - sets.size(B)


@FALSE.axiom
def every_vector_is_independent(W: symbols.Space, v: symbols.Vector):
    return symbols.rank(spans.extended(W, v)) > symbols.rank(W)


@FALSE.axiom
def characteristic_two(u: symbols.Vector, v: symbols.Vector):
    return u - v == v - u


@FALSE.axiom
def separating_adds_one(P: symbols.Clustering, S: sets.Set):
    before, after = (symbols.labels(each) for each in (P, clusterings.separated(P, S)))
    return symbols.cluster_count(after) <= symbols.cluster_count(before) + 1


@FALSE.axiom
def lines_always_meet(F: flats.Flat, G: flats.Flat):
    return implies((flats.dim(F) == 1) & (flats.dim(G) == 1), flats.dim(flats.meet(F, G)) >= 0)


@FALSE.axiom
def every_form_is_its_gradient(f: forms.Form, u: forms.Vector, v: forms.Vector):
    return implies(forms.has_degree(f, 2), forms.slope(f, u, v) == forms.value(f, v))


@FALSE.axiom
def all_zeros_are_a_subspace(f: forms.Form, S: forms.Span, T: forms.Span):
    return implies(forms.zero_on(f, S) & forms.zero_on(f, T), forms.zero_on(f, forms.joined(S, T)))


@pytest.mark.parametrize(
    ("axiom", "theory"),
    [
        (sizes_add, sets.SETS),
        (every_vector_is_independent, spans.SPANS),
        (characteristic_two, spans.SPANS),
        (separating_adds_one, clusterings.CLUSTERINGS),
        (classes.convex, classes.BOXES),
        (classes.outside_the_box, classes.HYPERPLANES),
        (lines_always_meet, flats.FLATS),
        (every_form_is_its_gradient, forms.FORMS),
        (all_zeros_are_a_subspace, forms.FORMS),
    ],
    ids=lambda each: each.name,
)
def test_the_real_algebra_refutes_a_plausible_axiom(axiom, theory):
    assert evaluate([axiom], theory.examples(), "structure").verdict == "refuted"


def only_follows(self, reply):
    self._proposal = self._proposal.merged(reply.first, reply.second)


def starts_again(self, reply):
    self._proposal = Partition.singletons(self._proposal.m).merged(reply.first, reply.second)


@pytest.mark.parametrize(
    ("claim", "owner", "name", "broken"),
    [
        ("game.tie.contract", Truthful, "quorum", lambda self, size: size // 2 + 1),
        ("algorithm2.tie.tuned_steps", hyperplanes, "collapse", lambda S, k: collapse(S, k - 1)),
        ("algorithm2.tie.tuned_steps", hyperplanes, "collapse", lambda S, k: collapse(S, k + 1)),
        ("algorithm2.tie.tuned", ClusterHyperplanes, "observe", starts_again),
        ("ClusterFunctional.parity.same_as.fuzzed", ClusterFunctional, "observe", only_follows),
        ("Halving.intervals.same_as.fuzzed", Halving, "majority", lambda self, n: (n + 1) // 2),
        ("Halving.parity.same_as.fuzzed", Halving, "observe", lambda self, reply: None),
        ("ClusterIntervals.intervals.same_as.fuzzed", ClusterIntervals, "split", Peeling.split),
        ("polynomial.tie", tangent_flats, "close", lambda known: 1),
        ("counting.tie", Halving, "observe", lambda self, reply: 1 / 0),
    ],
)
def test_a_broken_learner_does_not_conform(monkeypatch, claim, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    (finding,) = ENTRIES[claim].decide()
    assert finding.verdict == "refuted", finding.detail
    assert finding.counterexample or claim == "game.tie.contract"
