import os
import subprocess
import sys
from pathlib import Path

import pytest

import clusterproof as cp

QUICK = ("--games", 5, "--jobs", 1)


def written():
    return Path("out.html").read_text(encoding="utf-8")


def test_verify_writes_what_each_theorem_trusts(command):
    done = command("verify", "game.merge_keeps_pure", "--jobs", 1, "--json", "--html", "out.html")
    (result,) = done.document["results"]
    assert done.returncode == 0
    assert result["statement"] in written()
    assert result["trusts"][-1] in written()


def test_check_and_replay_write_pages_and_keep_their_status(command, root):
    wrong, right = root / "docs/examples/parity_wrong.py", root / "docs/examples/parity.py"
    done = command("check", wrong, "--games", 20, "--jobs", 1, "--json", "--html", "out.html")
    assert done.returncode == 1
    assert "<h1>Refuted: 1 of 4 claims" in written()
    assert 'class="chart"' in written()
    (saved,) = (r["saved"] for r in done.document["results"] if r["verdict"] == "refuted")
    for learner, status, heading in [
        ([], 0, "A game of Parity()"),
        ([wrong], 1, "Replayed: still fails"),
        ([right], 0, "Replayed: fixed"),
    ]:
        assert command("replay", saved, *learner, "--html", "out.html").returncode == status
        assert f"<h1>{heading}" in written()
        assert '<section class="game' in written()


@pytest.mark.parametrize("alias", [None, os.symlink, os.link])
def test_replay_never_overwrites_its_game(command, impure, alias):
    cp.save_game(impure, "game.json")
    before = Path("game.json").read_bytes()
    if alias:
        alias("game.json", "out.html")
    done = command("replay", "game.json", "--html", "out.html" if alias else "./game.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "would overwrite game.json" in done.stderr
    assert Path("game.json").read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("mine.py:Mine", "--html", "mine.py"),
        ("mine", "--html", "mine.py"),
        ("mine.py", "--junit", "mine.py"),
        ("mine.py", "--corpus", ".", "--html", "game.json"),
        ("mine.py", "--junit", "out.html", "--html", "out.html"),
    ],
)
def test_check_never_overwrites_its_inputs(command, learner_file, impure, arguments):
    cp.save_game(impure, "game.json")
    before = {name: Path(name).read_bytes() for name in (learner_file(), "game.json")}
    done = command("check", *arguments, *QUICK)
    assert (done.returncode, done.stdout) == (2, "")
    assert "would overwrite" in done.stderr
    assert before == {name: Path(name).read_bytes() for name in before}


def test_a_page_that_cannot_be_written_costs_only_the_page(command, impure):
    cp.save_game(impure, "game.json")
    done = command("replay", "game.json", "--json", "--html", "game.json/out.html")
    assert (done.returncode, done.document["status"]) == (2, "valid")
    assert "cannot write" in done.stderr


def test_bad_arguments_are_named(impure):
    with pytest.raises(cp.InputError, match="3 names for 4 points"):
        cp.game_page(impure, ["a", "b", "c"])
    with pytest.raises(cp.InputError, match="expected a Report"):
        cp.report_page(impure)
    with pytest.raises(cp.InputError, match="expected a Transcript"):
        cp.game_page(cp.Report(()))


@pytest.mark.parametrize(
    ("verdicts", "interrupted", "heading"),
    [
        ([], False, "Nothing was checked"),
        (["sampled"], False, "OK: 1 claim checked"),
        (["sampled"], True, "Undecided: the run was interrupted"),
        (["sampled", "vacuous", "unknown"], False, "Undecided: 2 of 3 claims"),
        (["unknown", "refuted"], True, "Refuted: 1 of 2 claims"),
    ],
)
def test_only_a_green_report_is_headed_ok(result_of, verdicts, interrupted, heading):
    results = tuple(result_of(f"a.b.{verdict}", verdict) for verdict in verdicts)
    assert f"<h1>{heading}</h1>" in cp.report_page(cp.Report(results, interrupted))


def test_the_notebook_hook_loads_nothing_until_it_is_asked():
    script = "import sys, clusterproof as cp; cp.Transcript, cp.Report; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "clusterproof.spec.support.notebook_display" in loaded
    assert not {"jinja2", "clusterproof.views"} & set(loaded)
