import importlib.util
import json
import os
import re
import shutil
import sys
import textwrap
from functools import partial
from pathlib import Path

import pytest
import z3

from clusterproof.cli import main
from clusterproof.files.lemma_files import entries_in
from clusterproof.proofs.ledger import export_smtlib
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.verdicts import Finding, Report, Result, Verdict
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.proofs.workers.pool import open_pool
from clusterproof.views.ledger_text import explanation_lines, ledger_lines
from clusterproof.views.text import plain

needs_cvc5 = pytest.mark.skipif(not importlib.util.find_spec("cvc5"), reason="needs the cvc5 extra")


def lemma_file(body, header=""):
    lines = ["import clusterproof as cp", "from clusterproof.logic import *", header, "@cp.lemma"]
    lines += ["def mine(n: Int):", textwrap.indent(textwrap.dedent(body), "    ")]
    Path("lemmas.py").write_text("\n".join(lines), encoding="utf-8")
    return "lemmas.py"


def test_the_example_is_proved_and_its_axioms_are_tested(command, root):
    done = command("verify", root / "docs/examples/lemmas.py", "--json")
    results = {result["claim"]: result for result in done.document["results"]}
    assert done.returncode == 0
    assert [result["verdict"] for result in results.values()] == ["proved", "proved", "sampled"]
    assert results["lemmas.isolates"]["lemmas"] == ["half_fits"]
    assert "medians.splitting" in results["lemmas.isolates"]["trusts"][1]


def test_the_lemma_in_the_manual_is_proved(command, root):
    manual = (root / "docs/proofs.md").read_text(encoding="utf-8")
    Path("mine.py").write_text(re.search("```python\n(.*?)```", manual, re.S)[1], encoding="utf-8")
    assert "proved      mine.half_fits" in command("verify", "mine.py").stdout


def test_remote_workers_need_no_copy_of_the_file(root):
    shutil.copy(root / "docs/examples/lemmas.py", "mine.py")
    with open_pool(1) as pool:
        pool.remote = True
        listings = ledger.unpacked(pool, by_recipe(partial(entries_in, "mine.py")))
    Path("mine.py").unlink()
    with open_pool(1) as pool:
        assert ledger.decide(pool, listings, "", lambda *_: None).ok


def test_a_false_axiom_fails_the_run(command, root):
    source = (root / "docs/examples/lemmas.py").read_text(encoding="utf-8")
    Path("lemmas.py").write_text(source.replace("(m + 1) // 2", "m // 2"), encoding="utf-8")
    done = command("verify", "lemmas.py")
    assert done.returncode == 1
    assert "medians.splitting is false at m = 1, t = 1" in done.stdout


CONTRADICTING = """
c = constant("c", Int)
def follows_from(name, formula, value):
    axiom = Theory(name, lambda: [Structure({}, {c.op: value})]).axiom(lambda: formula)
    @cp.lemma
    def weaker(n: Int):
        return cp.Argument(show=formula | (n == 1), by=[axiom()], fails=[without(axiom)])
    return weaker
up, down = follows_from("up", c > 0, 1), follows_from("down", c < 0, -1)
"""


def test_theories_that_hold_only_apart_do_not_prove_that_every_number_is_one(command):
    body = "return cp.Argument(show=n == 1, by=[up(n), down(n)], fails=[without(up)])"
    done = command("verify", lemma_file(body, CONTRADICTING))
    assert done.returncode == 2
    assert "both speak of c" in done.stderr


@pytest.mark.parametrize(
    ("body", "status", "says"),
    [
        ("return cp.Argument(given=[g := n > 0], show=n * n > n, fails=[without(g)])", 1, "n = 1"),
        ("return cp.Argument(given=[g := n != n], show=n > 0, fails=[without(g)])", 2, "vacuous"),
        ("return cp.Argument(show=n * n >= 0)", 2, "needs a wrong version"),
        ("return cp.Argument(show=n > 0 or n < 1)", 2, "line 6: a formula has no truth value"),
        ("return cp.Argument(show=m > 0)", 2, "line 6: NameError"),
        ("import os; os._exit(0)", 2, "ended its process"),
    ],
)
def test_a_users_lemma_meets_the_guards(command, body, status, says):
    done = command("verify", lemma_file(body))
    assert done.returncode == status
    assert says in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("import z3", "m = z3.Int('m'); return cp.Argument(show=m * m >= 0)"),
        ("import os, z3", "return cp.Argument(show=z3.Or(n > 0, n < 1))"),
        ("from z3 import *", "return Implies(n > 1, n > 0)"),
    ],
)
def test_a_lemma_in_z3s_own_terms_is_told_what_to_write(command, header, body):
    done = command("verify", lemma_file(body, header))
    assert done.returncode == 2
    assert "Import from clusterproof.logic instead" in done.stderr


def test_what_a_lemma_prints_stays_out_of_the_json(command):
    body = "print('hello'); return cp.Argument(show=n * n >= 0, fails=[claiming(n * n > 0)])"
    assert command("verify", lemma_file(body), "--json").document["ok"]


def test_a_solver_that_is_killed_gives_unknown(command):
    dies = "import os, z3; z3.Solver.check = lambda self: os.kill(os.getpid(), 9)"
    file = lemma_file("return cp.Argument(show=n * n >= 0, fails=[claiming(n * n > 0)])", dies)
    done = command("verify", file, "--json")
    (result,) = done.document["results"]
    assert (done.returncode, result["verdict"]) == (2, "unknown")
    assert "SIGKILL" in result["detail"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["missing.py"], "there is no file"),
        (["empty.py"], "defines no lemma"),
        (["pigeonhoel"], "Did you mean 'pigeonhole'"),
        (["n1024"], "add --deep"),
        (["game", "--export", "empty.py"], "not a folder"),
        (["slides", "--export", "smt"], "no obligation"),
        (["--list", "--explain"], "checks nothing"),
    ],
)
def test_a_bad_call_names_its_fix(command, arguments, says):
    Path("empty.py").touch()
    done = command("verify", *arguments)
    assert done.returncode == 2
    assert says in done.stderr


def test_list_includes_slow_claims(command):
    claims = command("verify", "closure.gf2", "--list", "--json").document["claims"]
    assert [(each["claim"][-4:], each["deep"]) for each in claims] == [
        ("n256", False),
        ("n512", True),
    ]


def test_the_ledger_ends_with_an_overview_unless_something_failed():
    headings = [each.headings[0] for each in ledger.select(ledger.published(), "game.")]

    def ending(verdict):
        results = tuple(Result.of(heading, Finding(verdict=verdict)) for heading in headings)
        return plain(ledger_lines(Report(results)))

    assert re.search(rf"The game +{len(headings)} sampled", ending(Verdict.SAMPLED))
    assert re.search(r"Hyperplanes +not checked", ending(Verdict.SAMPLED))
    assert "The paper's results" not in ending(Verdict.UNKNOWN)


def test_explain_shows_lemmas_and_what_tests_each_axiom(command):
    done = command("verify", "game.following", "--explain")
    assert done.returncode == 0 and "tested by  " in done.stdout
    # Proving the largest theorem takes long, and its explanation does not depend on that.
    listings = ledger.published()
    (listing,) = ledger.select(listings, "algorithm2.theorem.queries")
    steps = listing.handle.call(export_smtlib.steps)()
    results = tuple(Result.of(h, Finding(verdict=Verdict.PROVED)) for h in listing.headings)
    proofs = {result.claim: steps for result in results}
    text = plain(explanation_lines(Report(results), proofs, listings))
    for expected in (
        "source     Lelkes and Reyzin",
        "about      source code",
        "induction  on j",
        "If E ⊆ F and F ⊆ G, then E ⊆ G.",
        "tested by  axioms.sample_flats",
        "tested by  algorithm2.tie.tuned",
    ):
        assert expected in text


def test_exported_scripts_stand_alone_and_have_the_status_that_they_declare(command):
    done = command("verify", "game.following", "--export", "smt", "--json")
    scope = done.document["results"][0]["scope"]
    statuses = []
    for path in Path("smt/game.following_merges").iterdir():
        solver = z3.Solver(ctx=z3.Context())
        solver.from_file(str(path))
        statuses.append(str(solver.check()))
        assert f"(set-info :status {statuses[-1]})" in path.read_text(encoding="utf-8")
    assert statuses.count("unsat") == scope["obligations"]
    assert statuses.count("sat") == scope["obligations"] + scope["mutants_refuted"]


@needs_cvc5
def test_cvc5_agrees(command):
    done = command("verify", "algorithm1.theorem.queries", "--cross-check", "--json")
    scope = done.document["results"][0]["scope"]
    assert done.returncode == 0
    assert [each["opinion"] for each in scope["cvc5"]] == ["agrees"] * scope["obligations"]
    assert {each["proof"] for each in scope["cvc5"]} == {"checked"}


@needs_cvc5
def test_ctrl_c_while_asking_cvc5_keeps_what_z3_found(monkeypatch, capsys):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("clusterproof.commands.verify.cross_checked", interrupted)
    assert main(["verify", "game.pure_is_not_split", "--cross-check", "--json", "--jobs=1"]) == 2
    document = json.loads(capsys.readouterr().out)
    assert (document["interrupted"], document["ok"]) == (True, False)
    assert document["results"][0]["verdict"] == "proved"


def test_a_missing_cvc5_names_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cvc5", None)
    assert main(["verify", "game", "--cross-check"]) == 2
    assert "clusterproof[cvc5]" in capsys.readouterr().err


def test_breaking_the_shipped_learner_turns_verify_red(command, root):
    shutil.copytree(root / "clusterproof", "clusterproof", ignore=shutil.ignore_patterns("*.pyc"))
    source = Path("clusterproof/impl/learners/functional/learner.py")
    text = source.read_text(encoding="utf-8")
    # It stays pure and still finishes, but no longer draws the consequences of a merge.
    text += "\n\ndef _follow(self, reply):\n"
    text += "    self._proposal = self._proposal.merged(reply.first, reply.second)\n"
    text += "ClusterFunctional.observe = _follow\n"
    # Its key stays truthful, or the explorer would stop at that fault before it met this one.
    text += "ClusterFunctional.state_key = ClusterFunctional.propose\n"
    source.write_text(text, encoding="utf-8")
    pattern, environment = "ClusterFunctional.parity.same_as", {"PYTHONPATH": os.getcwd()}
    done = command("verify", pattern, "--json", env=os.environ | environment)
    assert done.returncode == 1
    for result in done.document["results"]:
        assert result["verdict"] == "refuted" and "the reference Algorithm1" in result["detail"]
        assert command("replay", result["saved"]).stdout
