"""A file of lemmas is green only if all that it defines is true, as it was written."""

import sys
import textwrap
from pathlib import Path

import pytest

from clusterproof.files.lemma_files import entries_in
from clusterproof.spec.errors import InputError

HEADER = """\
import functools
import clusterproof as cp
from clusterproof.logic import *
def at_most(n, limit, by=()):
    "It holds just when the limit is 10 or more."
    return cp.Argument(given=[g := n <= 10], show=n <= limit, by=by, fails=[claiming(n < 10)])
"""


@pytest.fixture(autouse=True)
def _forget_the_files(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in ("mine", "mine_", "shelf"):
        sys.modules.pop(name, None)


def write(source, name="mine.py"):
    Path(name).write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
    return name


def verdicts(source):
    entries = entries_in(write(source))
    found = {e.headings[0].claim.removeprefix("mine."): e.decide()[0].verdict for e in entries}
    assert len(found) == len(entries)
    return found


@pytest.mark.parametrize("citing", ["[]", "[later(n)]"])
@pytest.mark.parametrize(
    ("before", "limit", "after"),
    [
        ("LIMIT = 5", "LIMIT", "LIMIT = 50"),
        ("LIMIT = 5", "LIMIT", "del LIMIT"),
        ("LIMITS = [5]", "LIMITS[-1]", "LIMITS.append(50)"),
        ("class Config: limit = 5", "Config.limit", "Config.limit = 50"),
        ("def limit(): return 5", "limit()", "def limit(): return 50"),
        ("LIMIT = 5; limit = lambda: LIMIT", "limit()", "LIMIT = 50"),
        ("LIMITS = iter([5, 50, 50])", "next(LIMITS)", ""),
    ],
)
def test_a_later_change_does_not_reach_a_lemma(before, limit, after, citing):
    source = f"""
        {before}
        @cp.lemma
        def early(n: Int): return at_most(n, {limit}, {citing})
        {after}
        @cp.lemma
        def later(n: Int): return at_most(n, 10)
    """
    assert verdicts(source) == {"early": "refuted", "later": "proved"}


@pytest.mark.parametrize(
    "source",
    [
        """
        @cp.lemma
        def bound(n: Int): return at_most(n, 5)
        @cp.lemma
        def bound(n: Int): return at_most(n, 10)
        """,
        """
        for limit in (5, 10):
            @cp.lemma
            def bound(n: Int): return at_most(n, limit)
        """,
        """
        def both():
            for limit in (5, 10):
                @cp.lemma
                def bound(n: Int): return at_most(n, limit)
            return bound
        bound = both()
        """,
        """
        def bound(n: Int, limit: Int): return at_most(n, limit)
        KEPT = {limit: cp.lemma(functools.partial(bound, limit=limit)) for limit in (10, 5)}
        """,
        """
        class Steps:
            @cp.lemma
            def bound(n: Int, limit=10): return at_most(n, limit)
        @cp.lemma
        def bound(*, n: Int): return at_most(n, 5)
        del bound
        """,
        """
        @cp.lemma
        def bound(n: Int):
            @cp.lemma
            def bound(m: Int): return at_most(m, 5)
            return at_most(n, 10)
        """,
    ],
)
def test_a_lemma_with_no_name_of_its_own_is_decided(source):
    assert verdicts(source) == {"bound": "proved", "bound-2": "refuted"}


def test_imported_lemmas_are_decided_under_the_names_that_the_file_gives():
    shelf = """
        @cp.lemma
        def right(n: Int): return at_most(n, 10)
        WRONG = [cp.lemma(lambda: at_most(constant("n", Int), 5))]
    """
    write(shelf, "shelf.py")
    source = """
        from shelf import right as renamed
        from clusterproof.proofs.axioms.powers import power
    """
    assert verdicts(source) == {"renamed": "proved", "<lambda>": "refuted"}


def test_a_lemma_may_cite_itself_and_later_facts_from_a_helper_or_a_loop():
    source = """
        f = Function("f", [Int], Int)
        T = Theory("t", lambda: [Structure({}, {f: lambda n: 2 * n})])
        def steps(n): return [means(n), grows(n - 1)]
        for slack in (0, 1):
            @cp.lemma(induction="n")
            def grows(n: Int):
                return cp.Argument(
                    given=[n >= 0], show=f(n) + slack >= n, by=steps(n),
                    fails=[without(grows)], base_fails=[without(means)],
                )
        @T.axiom
        def means(n: Int): return implies(n >= 0, f(n) == choose(n > 0, f(n - 1) + 2, 0))
    """
    assert verdicts(source) == {"grows": "proved", "grows-2": "proved", "axioms.t": "sampled"}


@pytest.mark.parametrize("later", ["", "LIMIT = 5", "@T.axiom\n        def law(): return c == c"])
def test_an_axiom_that_no_lemma_cites_is_tested_as_it_stood(later):
    source = f"""
        c, LIMIT = constant("c", Int), 50
        T = Theory("t", lambda: [Structure({{}}, {{c.op: 5}})])
        @cp.lemma
        def bound(n: Int): return at_most(n, 10)
        @T.axiom
        def law(): return c == LIMIT
        {later}
    """
    assert verdicts(source) == {"bound": "proved", "axioms.t": "refuted"}


@pytest.mark.parametrize(
    ("source", "says"),
    [
        (
            "if __name__ == '__main__':\n @cp.lemma\n def f(n: Int): pass",
            "line 9: .* never defines f",
        ),
        ("def unused():\n @lemma(induction='n')\n def f(n: Int): pass", "never defines f"),
        (
            "from clusterproof import lemma as claim\nif 0:\n @claim\n def f(): pass",
            "never defines",
        ),
        ("def f(n: Int): return cp.Argument(show=n < n)", "never defines f"),
        (
            "def f(n: Int): return cp.Argument(show=n < n)\nif __name__ == '__main__': lemma(f)",
            "never defines f",
        ),
        ("step = lemma(induction='n')\nif 0:\n @step\n def f(n: Int): pass", "never defines f"),
        ("if 0:\n @T.axiom\n def f(): pass", "never defines f"),
        ("@lemma\ndef f(n: Int): return at_most(n, L)\nL = 50", "uses L before it is defined"),
        ("@lemma\ndef f(n: Int): return at_most(n, 50 if L else 5)\nL = 0", "uses L before"),
        ("@lemma\ndef f(n: Int): return at_most(n, 10, [g(n)])", "line 8: NameError"),
        ("@Theory('t', list).axiom\ndef f(n: Int): return n < L\nL = 5", "Define it above"),
        ("@lemma\ndef f(n: Int, k: Int = 50): return at_most(n, k)", "both a sort and a default"),
        ("@lemma\ndef f(*n: Int): return at_most(n[0], 10)", "any number of variables"),
        ("@lemma\ndef f(n: Int): return at_most(Int('n'), 10)", "line 8: .* makes no term"),
        ("class Nat(Int): pass", "line 7: Nat subclasses the sort Int"),
        ("class P(Term): pass\nclass Red(P): pass", "line 8: Red subclasses the sort P"),
        ("f = Function('f', [int], Int)", "int is not a sort"),
        ("@lemma\ndef f(): return cp.Argument(show=all_of([]))", "shows only True"),
        (
            "K = 2\n@Theory('t', lambda: [K]).axiom\ndef f(n: Int): return n == n\nK = 3",
            "the examples of t use K, which is given a new value",
        ),
        ("T = Theory('t', [])", "give a function"),
        (
            "@lemma\ndef f(n: Int): return at_most(n, 5, [g(n)])\n"
            "@lemma\ndef g(n: Int): return at_most(n, 5, [f(n)])",
            "circular reasoning: f cites g cites f",
        ),
    ],
)
def test_what_cannot_be_decided_as_written_is_refused_plainly(source, says):
    with pytest.raises(InputError, match=says) as refusal:
        entries_in(write(source + "\n@cp.lemma\ndef right(n: Int): return at_most(n, 10)"))
    assert "\n" not in str(refusal.value)


ON_AN_AXIOM = """
    f = Function("f", [Int], Int)
    T = Theory("t", lambda: [Structure({{Int: range(9)}}, {{f: lambda n: {meaning}}})])
    @T.axiom
    def keeps(n: Int): return (f(n) == n) & (f(n) >= 0)
    @cp.lemma
    def natural(n: Int): return cp.Argument(show=n >= 0, by=[keeps(n)], fails=[without(keeps)])
    @cp.lemma
    def apart(n: Int): return at_most(n, 10)
"""


@pytest.mark.parametrize(
    ("meaning", "status", "says"),
    [
        ("abs(n)", 1, "t.keeps is false at n = -1"),
        ("n if n >= 0 else __import__('os')._exit(3)", 2, "t.keeps was being tried. It is trusted"),
    ],
)
def test_a_lemma_is_not_proved_from_a_theory_that_fails(command, meaning, status, says):
    done = command("verify", write(ON_AN_AXIOM.format(meaning=meaning)), "--json", "--jobs=1")
    natural, apart, axioms = done.document["results"]
    assert (done.returncode, natural["verdict"], apart["verdict"]) == (status, "unknown", "proved")
    assert "mine.axioms.t is" in natural["detail"]
    assert says in axioms["detail"]
