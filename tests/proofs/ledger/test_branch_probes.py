"""Probes see each kind of branch, and change nothing that the code computes."""

import sys
import textwrap
from pathlib import Path

import pytest

from clusterproof.proofs.ledger.branch_probes import Probed, imported_by


@pytest.fixture
def modules(monkeypatch, tmp_path):
    """Writes the modules of a package named `probed`."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(**sources):
        Path("probed").mkdir()
        for name, source in {"__init__": "", **sources}.items():
            Path(f"probed/{name}.py").write_text(textwrap.dedent(source), encoding="utf-8")
        return [f"probed.{name}" for name in sources]

    yield write
    for name in [name for name in sys.modules if name.startswith("probed")]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("body", "first", "missed", "rest"),
    [
        ("if x: x = 5\nreturn x", 1, ["`x` was never False"], [0]),
        ("if x: x = 5\nreturn x", 0, ["`x` was never True", "was never run"], [1]),
        ("return 1 if x > 9 else 2", 0, ["`x > 9` was never True"], [10]),
        ("return x and x + 1", 0, ["`x + 1` was never evaluated"], [1]),
        ("while x := x - 1: return x", 5, ["`(x := (x - 1))` was never False"], [1]),
        ("return [-y for y in range(x) if y]", 1, ["`-y` was never", "`y` was never True"], [2]),
        ("return {y: -y for y in range(x)}", 0, ["`-y` was never evaluated"], [1]),
        ("return list(map(lambda y: -y, range(x)))", 0, ["`-y` was never evaluated"], [1]),
        ("for y in range(x): x += y\nreturn x", 1, ["never went round twice"], [3]),
        ("for y in range(x):\n  if y > 1: return y", 5, ["never ran to its end"], [1]),
        ("try: return 1 // x\nexcept ArithmeticError: return 7", 1, ["was never run"], [0]),
        ("match x:\n  case 0: return 4\n  case _ if x > 1: return 5", 0,
         ["`x > 1` was never False", "`x > 1` was never True", "was never run"], [1, 2]),
        ("match x:\n  case 0: return 4\n  case 1: return 5\n  case _: assert_never(x)", 0,
         ["was never run"], [1]),
    ],
)  # fmt: skip
def test_a_branch_is_unreached_until_it_is_taken(modules, body, first, missed, rest):
    (name,) = modules(one=f'def f(x):\n    """Kept."""\n{textwrap.indent(body, "    ")}\n')
    probed = Probed([name])
    copy, real = probed.module(name).f, sys.modules[name].f
    assert (copy(first), copy.__doc__) == (real(first), "Kept.")
    found = [branch.missed for branch in probed.unreached()]
    assert len(found) == len(missed) and all(map(str.__contains__, found, missed)), found
    assert list(map(copy, rest)) == list(map(real, rest))
    assert probed.unreached() == []


@pytest.mark.parametrize(
    "use", ["from probed.helper import g", "from probed import helper; g = helper.g"]
)
def test_copies_call_each_other_and_the_real_modules_do_not_count(modules, use):
    names = modules(one=f"def f():\n    {use}\n    return g()", helper="def g():\n    return 1")
    probed = Probed(names)
    assert list(imported_by("probed.one")) == ["probed.helper"]
    assert sys.modules["probed.one"].f() == 1
    assert str(probed.unreached()[0]) == "probed/helper.py:2 was never run"
    assert probed.module("probed.one").f() == 1
    assert probed.unreached() == []
