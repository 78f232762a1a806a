"""The mutation operators, and the table that accounts for the mutants that `check` passes."""

from pathlib import Path

import pytest

from benchmarks.mutation import judges, mutants
from benchmarks.topics import mutants as study

ROOT = Path(__file__).resolve().parents[2]
LABELS = {"equivalent", "speed or limit", "still correct", "guard", "wrong"}


def changed_lines(line):
    source = f'def f(a: int, b=3) -> int:\n    """λ."""\n    {line}\n'
    return {each.applied_to(source).splitlines()[2].strip() for each in mutants("f.py", source)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("return a < b", {"return (a <= b)", "return (a >= b)"}),
        ("return a is b == a", {"return (a is not b == a)", "return (a is b != a)"}),
        ("return 'λ', a * b, b", {"return 'λ', (a + b), b"}),
        ("return a[1]", {"return a[(2)]", "return a[(0)]"}),
        ("return True", {"return (False)"}),
        ("return a and not b", {"return (a or not b)", "return a and (b)"}),
        ("return min(a, b)", {"return (max)(a, b)"}),
        ("a += b", {"a -= b", "pass"}),
        ("a.b = b", {"pass"}),
        ("raise ValueError(a + 1)", {"pass"}),
        ("assert_never(a)", set()),
        ("c: int | None = a", set()),
    ],
)
def test_each_operator_makes_its_one_change(line, expected):
    assert changed_lines(line) == expected


def test_names_are_distinct_and_do_not_depend_on_position():
    source = "class A:\n    def f(self, a):\n        return a is a, a is a\n"
    names = ["a.py A.f: a is a → a is not a", "a.py A.f: a is a → a is not a #2"]
    for text in (source, "\nimport os\n" + source):
        assert [each.name for each in mutants("a.py", text)] == names


def test_whatever_a_claim_depends_on_is_spared():
    shared = "def half(m): return m // 2\ndef step(m): return m + m\n"
    learner = "BOUND = at_most(lambda p: half(p.m))\n@claims(BOUND)\nclass A:\n    f = step\n"
    spared = judges([shared, learner])
    assert spared == {"BOUND", "half"}
    assert [each.name for each in mutants("a.py", shared, spared)] == ["a.py step: m + m → m - m"]


def test_every_account_names_an_existing_mutant_and_gives_a_reason():
    names = {each.name for pool in study.population().values() for each in pool}
    table = study.accounts()
    assert table
    assert set(table) <= names
    for entry in table.values():
        assert entry["label"] in LABELS
        assert entry["why"]
        if entry["label"] in ("guard", "wrong"):
            file, test = entry["killed_by"].split("::")
            assert f"def {test}(" in (ROOT / file).read_text(encoding="utf-8")


def test_a_survivor_with_no_account_is_reported_and_counted_as_a_miss():
    outcomes = {"a": "refuted", "b": "survivor", "c": "survivor"}
    _, kinds, refuted = study.summary(outcomes, {"b": {"label": "equivalent"}})
    assert (kinds.result, kinds.met) == ("unaccounted for: `c`", False)
    assert (refuted.measured, refuted.met) == ("1 of 2", False)
