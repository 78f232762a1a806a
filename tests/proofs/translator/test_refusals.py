"""What is outside the subset is refused with its line, and never approximated."""

import builtins
from pathlib import Path

import pytest

import clusterproof as cp
from clusterproof.proofs.translator.verification import translate

LIST = "xs = [0] * self.m\n"
TOUCH = "def touch(self):\n    self.n = 1\n    return 1"

#: The parts of the file, a word of the refusal, and some text of the line that it must name.
REFUSED = {
    "a float": ({"init": "x = 0.5"}, "float", "0.5"),
    "division": ({"init": "x = self.m / 2"}, "float", "/ 2"),
    "a logarithm": ({"init": "x = math.log2(self.m)"}, "no contract", "log2"),
    "a dict": ({"init": "x = {1: 2}"}, "Dict", "{1"),
    "a slice": ({"init": LIST + "x = xs[1:]"}, "Slice", "xs[1:]"),
    "append": ({"init": LIST + "xs.append(1)"}, "append", "append"),
    "a set in place": ({"init": "s = {0}\ns |= {0}"}, "in place", "|="),
    "try": ({"init": "try:\n    pass\nfinally:\n    pass"}, "Try", "try"),
    "a loop's else": ({"init": "for i in range(2):\n    pass\nelse:\n    pass"}, "For", "for i"),
    "aliasing": ({"init": LIST + "ys = xs\nys[0] = 1"}, "aliasing", "ys = xs"),
    "aliasing, later": ({"init": LIST + "xs[0] = 1\nself.ys = xs"}, "aliasing", "self.ys"),
    "aliasing in a tuple": ({"init": LIST + "a, b = xs, 1\na[0] = 1"}, "aliasing", "a, b"),
    "aliasing by a call": (
        {"init": LIST + "self.set(xs)", "methods": "def set(self, ys):\n    ys[0] = 1"},
        "aliasing",
        "self.set",
    ),
    "aliasing by a result": (
        {"header": "def same(ys):\n    return ys", "init": LIST + "b = (same(xs), 1)\nxs[0] = 1"},
        "aliasing",
        "same(xs)",
    ),
    "a list that changes under its loop": (
        {"init": LIST + "for x in xs:\n    xs[0] = x"},
        "loop over a list",
        "for x",
    ),
    "a tuple's item": ({"init": "xs = self.clusters.labels\nxs[0] = 1"}, "item is set", "xs[0]"),
    "a stored iterator": ({"init": "g = (a for a in range(self.m))"}, "iterator", "g ="),
    "a lazy loop": ({"init": "for a in (b for b in {0}):\n    pass"}, "generator", "for a"),
    "an effect in an expression": (
        {"init": "x = 1 + self.touch()", "methods": TOUCH},
        "may change nothing",
        "self.n = 1",
    ),
    "recursion": ({"header": "def f(n):\n    return f(n)", "init": "f(1)"}, "itself", "return f"),
    "a default": ({"header": "def f(n=1):\n    return n", "init": "f()"}, "defaults", "def f"),
    "a generator": ({"header": "def f():\n    yield 1", "init": "f()"}, "yield", "def f"),
    "two kinds": ({"init": "x = None\nif self.m > 1:\n    x = 1\ny = x"}, "may be", "y = x"),
    "perhaps unset": ({"init": "if self.m > 1:\n    x = 1\ny = x"}, "no value", "y = x"),
    "unset after a loop": ({"init": "for i in range(3):\n    pass\ny = i"}, "no value", "y = i"),
    "no variant": ({"init": "while self.m < 0:\n    pass"}, "variant", "while"),
    "unordered ties": ({"init": "min({0}, key=lambda a: 1)"}, "sorted", "min("),
    "a rebound builtin": ({"header": "max = min", "init": "max(1, 2)"}, "rebound", "max(1"),
    "a global with two values": ({"header": "N = 1\nN = 2", "init": "x = N"}, "changed", "x = N"),
    "a global that a function sets": (
        {"header": "N = 1\ndef f():\n    global N\n    N = 2", "init": "x = N"},
        "changed",
        "x = N",
    ),
    "a computed global": ({"header": "N = len('ab')", "init": "x = N"}, "computed", "x = N"),
    "a mutable global": ({"header": "XS = [1]", "init": "x = XS"}, "not a number", "x = XS"),
    "a class attribute": ({"methods": "N = 1", "init": "x = self.N"}, "not set", "self.N"),
    "a property": (
        {"methods": "@property\ndef n(self):\n    return 1", "init": "self.n = 2"},
        "belongs to the class",
        "self.n = 2",
    ),
    "a hook": ({"methods": "def __setattr__(self, n, v):\n    pass"}, "attributes", "__setattr__"),
    "a proposal of lists": ({"propose": "return self.clusters.lists()"}, "lists", "lists()"),
    "no proposal": ({"propose": "pass"}, "Partition", "def propose"),
    "a mangled name": ({"header": "__N = 1", "init": "x = __N"}, "underscores", "x = __N"),
    "a match on a list": (
        {"init": "match [0] * self.m:\n    case a:\n        pass"},
        "reply",
        "match",
    ),
    "a number for every value": (
        {"proof": "@proof.hint('pure')\ndef h(step):\n    theories.numbers.has_digits(...)"},
        "cannot range over numbers",
        "has_digits",
    ),
    "a lemma in the learner": ({"init": "theories.sets.not_negative({0})"}, "hint", "not_negative"),
    "an invariant of no loop": (
        {"proof": "@proof.loop('observe')\ndef lost(self):\n    return False"},
        "no loop 1 of observe",
        "def lost",
    ),
    "an invariant that is no truth value": (
        {"claims": "cp.AllPartitions(), cp.pure, COUNT, cp.invariant(lambda step: 1)"},
        "True or False",
        "@cp.claims",
    ),
}


def translated(module):
    return translate(module.proof, module.proof.claims()[0])


@pytest.mark.parametrize(("parts", "word", "text"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused_with_its_line(written, parts, word, text):
    module = written(**parts)
    with pytest.raises(cp.InputError, match=word) as refusal:
        translated(module)
    where = str(refusal.value).partition(":")[0]
    file, line = where.split(", line ")
    assert text in Path(file).read_text(encoding="utf-8").splitlines()[int(line) - 1]


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ("cp.AllPartitions(), cp.pure", "to show that it finishes"),
        ("cp.AllPartitions(), COUNT, cp.same_as(cp.Halving)", "leaving_out"),
        ("cp.AllPartitions(), cp.pure, COUNT, contract=Lenient()", "has no theory"),
    ],
)
def test_a_claim_with_no_theory_is_refused(written, claims, words):
    header = "class Lenient(cp.Truthful):\n    def quorum(self, size):\n        return 1"
    with pytest.raises(cp.InputError, match=words):
        translated(written(header=header, claims=claims))


def test_an_overriding_subclass_is_refused_and_inherits_no_proof(written):
    module = written(
        proof="""
        @cp.claims(cp.AllPartitions(), cp.pure, COUNT)
        class Rash(Mine):
            def observe(self, reply):
                pass
        """
    )
    with pytest.raises(cp.InputError, match="carries no proof"):
        cp.verify(module.Rash)
    proof = cp.Proof(module.Rash)
    with pytest.raises(cp.InputError, match=r"line \d+.*Rash.observe overrides"):
        translate(proof, proof.claims()[0])


def test_what_is_changed_from_outside_is_refused(written, monkeypatch):
    module = written(header="LIMIT = 3", init="x = abs(LIMIT)")
    assert translated(module).goals
    for owner, name, value, words in [
        (module, "LIMIT", 4, "LIMIT is changed"),
        (module, "abs", lambda x: x, "abs has been rebound"),
        (builtins, "abs", round, "abs has been rebound"),
        (cp.Partition, "merged", lambda self, a, b: self, "no attribute merged"),
        (
            module.Mine.observe,
            "__code__",
            module.Mine.__init__.__code__.replace(co_name="x"),
            "file",
        ),
    ]:
        with monkeypatch.context() as patch, pytest.raises(cp.InputError, match=words):
            patch.setattr(owner, name, value, raising=False)
            translated(module)


def test_a_file_that_has_been_edited_since_is_refused(written):
    module = written()
    path = Path(module.__file__)
    path.write_text(path.read_text("utf-8").replace("reply.second", "reply.first"), "utf-8")
    with pytest.raises(cp.InputError, match="not what its file holds"):
        translated(module)


def test_a_fact_about_another_class_is_refused(written):
    hint = "@proof.hint('pure')\ndef hint(step):\n    theories.classes.convex(..., ..., ...)"
    assert translated(written(proof=hint, claims="cp.Intervals(), cp.pure, COUNT")).goals
    with pytest.raises(cp.InputError, match="intervals, which is not of its one class"):
        translated(written(proof=hint))


def test_a_theory_that_gives_the_librarys_symbols_other_meanings_is_refused(written):
    header = """
        from clusterproof.logic import Structure, Theory
        MINE = Theory("mine", lambda: [Structure({}, {theories.game.k.op: 1})])

        @MINE.axiom
        def one_cluster():
            return theories.game.k == 1
    """
    hint = "@proof.hint('pure')\ndef hint(step):\n    one_cluster()"
    with pytest.raises(cp.InputError, match="both speak of k"):
        translated(written(header=header, proof=hint))


def test_a_built_in_theory_takes_no_axiom_of_a_users(written):
    header = "@theories.numbers.NUMBERS.axiom\ndef small():\n    return theories.symbols.m <= 30"
    with pytest.raises(cp.InputError, match="numbers is built in"):
        written(header=header)
