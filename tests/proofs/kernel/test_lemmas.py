import pytest

from clusterproof.proofs.axioms.testing import evaluate
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Argument, Theory, claiming, lemma, without
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.kernel.terms import Function, Int, constant, implies
from clusterproof.proofs.ledger.theorem_entries import bounded, theorem
from clusterproof.spec.errors import InputError, Undecided

f = Function("f", [Int], Int)
NUMBERS = {Int: range(-2, 9)}
DOUBLING = Theory("doubling", lambda: [Structure(NUMBERS, {f: lambda n: 2 ** max(n, 0)})])


@DOUBLING.axiom
def starts():
    """f(0) = 1."""
    return f(0) == 1


@DOUBLING.axiom
def doubles(n: Int):
    return implies(n > 0, f(n) == 2 * f(n - 1))


def inductive(show, at=lambda n: n - 1):
    @lemma(induction="n")
    def grows(n: Int):
        return Argument(
            given=[n >= 0],
            show=show(n),
            by=[starts(), doubles(n), grows(at(n))],
            fails=[without(doubles)],
            base_fails=[without(starts)],
        )

    return grows


def citing(other):
    @lemma
    def corollary():
        return Argument(show=f(9) > 9, by=[other(9)], fails=[without(other)])

    return corollary


def test_induction_proves_a_base_case_and_a_step():
    finding = prove(inductive(lambda n: f(n) > n))
    assert (finding.verdict, finding.scope["obligations"]) == ("proved", 2)


def test_a_false_base_case_is_refuted_though_the_step_holds():
    finding = prove(inductive(lambda n: f(n) > n + 1))
    assert finding.verdict == "refuted"
    assert "grows.base" in finding.detail
    assert finding.scope["countermodel"]["f(n)"] == "1"


@pytest.mark.parametrize("at", [lambda n: n, lambda n: n + 1, lambda n: -n])
def test_the_hypothesis_is_only_for_lower_natural_numbers(at):
    finding = prove(inductive(lambda n: f(n) == 1, at))
    assert finding.verdict == "refuted"
    assert "grows.step" in finding.detail


def test_a_lemma_that_was_not_proved_is_no_premise():
    finding = prove(citing(inductive(lambda n: f(n) > n + 1)))
    assert finding.verdict == "unknown"
    assert "rests on grows, which is refuted" in finding.detail


def test_trusts_lists_axioms_that_are_cited_only_indirectly():
    (heading,) = theorem("t", citing(inductive(lambda n: f(n) > n))).headings
    assert heading.trusts[:2] == (
        "axiom doubling.doubles: n > 0 ⇒ f(n) = 2·f(n − 1)",
        "axiom doubling.starts: f(0) = 1.",
    )
    assert heading.lemmas == ("grows",)


def test_a_bounded_check_cannot_hide_an_axiom():
    entry = bounded(
        "b", "", lambda: inductive(lambda n: f(n) > n), source="", summary="", scope={}, seconds=1
    )
    with pytest.raises(ValueError, match="does not list"):
        entry.decide()


def test_circles_are_refused():
    @lemma
    def hen(n: Int):
        return Argument(show=n > 0, by=[egg(n)], fails=[without(egg)])

    @lemma
    def egg(n: Int):
        return Argument(show=n > 0, by=[hen(n)], fails=[without(hen)])

    @lemma
    def itself(n: Int):
        return Argument(show=n > 0, by=[itself(n - 1)], fails=[without(itself)])

    for circular in (hen, itself):
        with pytest.raises(InputError, match="circular"):
            prove(circular)


def test_a_constant_that_an_axiom_fixes_is_not_arbitrary():
    c = constant("c", Int)

    @Theory("t", list).axiom
    def positive():
        return c > 0

    @lemma(over=[c])
    def all_positive():
        return Argument(show=c > 0, by=[positive()], fails=[without(positive)])

    with pytest.raises(InputError, match="every value of c"):
        prove(all_positive)


def about_n(argument):
    def claim(n: Int):
        return argument(n)

    return lemma(claim)


@pytest.mark.parametrize(
    ("argument", "verdict"),
    [
        (lambda n: Argument(given=[g := n > 1], show=n * n > n, fails=[without(g)]), "proved"),
        (lambda n: Argument(given=[g := n > 0], show=n * n > n, fails=[without(g)]), "refuted"),
        (lambda n: Argument(given=[g := n > 1, n < 0], show=n == 7, fails=[without(g)]), "vacuous"),
        (lambda n: Argument(given=[g := n > 1], show=n == n, fails=[without(g)]), "unknown"),
        (lambda n: Argument(show=n > 3, example=[n > 5], fails=[claiming(n > 9)]), "refuted"),
        (lambda n: Argument(show=implies(n != n, n == 7), fails=[claiming(n > 9)]), "vacuous"),
        (lambda n: Argument(show=implies(n > 1, n > 0), fails=[claiming(n > 9)]), "proved"),
        (lambda n: Argument(given=(g := [n > 1]), show=n == n, fails=map(without, g)), "unknown"),
        (lambda n: Argument(given=iter([n > 1]), show=n > 0, fails=[claiming(n > 9)]), "proved"),
    ],
)
def test_verdicts(argument, verdict):
    assert prove(about_n(argument)).verdict == verdict


@pytest.mark.parametrize(
    ("argument", "hint"),
    [
        (lambda n: n == n, "must return Argument"),
        (lambda n: Argument(show=True), "expected a formula"),
        (lambda n: Argument(show=n == n), "wrong version"),
        (lambda n: Argument(show=n == n, fails=iter([])), "wrong version"),
        (lambda n: Argument(given=n > 1, show=n > 0), "takes a list"),
        (lambda n: Argument(show=n > 0, by=[n > 0]), "belongs in `given`"),
        (lambda n: Argument(given=[n > 1], show=n > 0, fails=[without(n > 1)]), "very object"),
    ],
)
def test_a_malformed_argument_names_its_fix(argument, hint):
    with pytest.raises(InputError, match=hint):
        prove(about_n(argument))


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    def gives_up(formulas):
        raise Undecided("Z3 gave up")

    monkeypatch.setattr("clusterproof.proofs.kernel.prove.solve", gives_up)
    assert prove(inductive(lambda n: f(n) > n)).verdict == "unknown"


@pytest.mark.parametrize(
    ("structure", "verdict"),
    [
        (DOUBLING.examples()[0], "sampled"),
        (Structure(NUMBERS, {f: lambda n: n + 1}), "refuted"),
        (Structure({Int: [0]}, {f: lambda n: 1}), "refuted"),
    ],
)
def test_axioms_are_evaluated_on_examples(structure, verdict):
    assert evaluate(DOUBLING.axioms, [structure], "structure").verdict == verdict
