import io
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from clusterproof.cli import main
from clusterproof.commands.name_lookup import class_names, concepts_named
from clusterproof.files.saved_games import load_game
from clusterproof.files.saved_sessions import GameFile
from clusterproof.impl.game import play
from clusterproof.impl.learners.registry import best_learner
from clusterproof.spec.errors import InputError
from clusterproof.spec.problem import sample
from clusterproof.spec.replies import named_points

PARITY = "parity.csv --class parity"
LABELS = [0, 1, 0, 1, 0, 1, 1]
REPLIES = ["merge 1 3", "merge 0 2", "merge 1 2", "accept"]


@pytest.fixture
def run(root, tmp_path, capsys, monkeypatch):
    """Runs `clusterproof run` in this process, beside the examples, with replies piped in."""
    for name in ("parity.csv", "planes.csv"):
        shutil.copy(root / "docs/examples" / name, tmp_path)

    def call(line, *replies):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in replies)))
        status = main(["run", *line.split()])
        out, err = capsys.readouterr()
        document = json.loads(out) if "--json" in line else None
        return SimpleNamespace(status=status, out=out, err=err, document=document)

    return call


def test_the_examples_are_learnt_from_their_labels(run):
    done = run(f"{PARITY} --target label --json -o out.csv --save game.json --html game.html")
    assert (done.status, done.document) == (0, {"format": 1, "labels": LABELS, "queries": 4})
    assert Path("out.csv").read_text().startswith("bits,label,cluster\n0110,odd,0\n0000,even,1\n")
    assert load_game("game.json").accepted
    assert "0110" in Path("game.html").read_text(encoding="utf-8").replace(",", "")
    done = run("planes.csv --class hyperplanes -k 2 --target label")
    assert "Not used as coordinates: column name" in done.out
    assert "Accepted: 2 clusters in 2 queries" in done.out


@pytest.mark.parametrize("name", class_names())
def test_every_class_is_taught_alike_by_a_column_and_by_hand(run, name):
    concepts = concepts_named(name, 3 if name == "linear" else None)
    problem, target = sample(concepts, 8, concepts.dims[:2][-1], concepts.implied_k or 3)
    rows = (",".join(map(str, [*p, c])) for p, c in zip(problem.points, target.labels, strict=True))
    header = ",".join(f"x{axis}" for axis in range(problem.dim))
    Path("in.csv").write_text("\n".join([f"{header},label", *rows]))
    game = play(best_learner(concepts), problem, target)
    replies = []
    for played in game.rounds:
        numbers = [played.proposal.labels[point] for point in named_points(played.reply)]
        replies.append(" ".join(map(str, [type(played.reply).__name__, *numbers])))
    line = f"in.csv --class {name.upper().replace('-', '')} -k {problem.k} --json"
    line += " -q 3" * (name == "linear")
    expected = {"format": 1, "labels": list(target.labels), "queries": game.queries}
    assert run(f"{line} --target label").document == expected
    assert run(line, *replies).document == expected


def test_a_target_outside_the_class_is_shown_by_its_rows(run):
    Path("in.csv").write_text("bits,label\n100,b\n000,a\n001,a\n\n010,a\n011,b\n")
    done = run("in.csv --class parity --target label -o out.csv")
    assert (done.status, Path("out.csv").exists()) == (2, False)
    assert [line.split(":")[0] for line in done.err.splitlines()[1:]] == [
        f"  row {number}" for number in (3, 4, 6, 7)
    ]


def test_typos_ask_again_and_cost_no_query(run):
    typos = ["merg 1 3", "merge 1", "merge 1 1", "split 7", "split ²", "undo", "", "show 0", "?"]
    done = run(f"{PARITY} --json", *typos, "MERGE 1, 3", *REPLIES[1:])
    assert done.document == {"format": 1, "labels": LABELS, "queries": 4}
    for answer in ("Did you mean 'merge'", "merge 2 5", "different", "no cluster 7", "nothing to"):
        assert answer in done.err


def test_a_contradiction_names_its_replies_and_undo_mends_it(run):
    done = run(PARITY, "merge 0 1", "merge 1 2", "split 0", "accept", "undo", "undo", *REPLIES)
    assert "  round 1: merge 0 1: {0110} with {0000}\n" in done.out
    assert done.out.count("Not recorded") == 2
    assert "One point cannot be split" in run(f"{PARITY} --restart", "split 0").out
    assert "These rows alone show it" in done.out
    assert (done.status, "2 clusters in 4 queries" in done.out) == (0, True)


def test_the_end_of_input_loses_nothing(run):
    for reply in ["merge 0 1", "undo", *REPLIES[:-1]]:
        done = run(f"{PARITY} -o out.csv --json", reply)
        assert (done.status, done.document["ok"], Path("out.csv").exists()) == (2, False, False)
    assert run(f"{PARITY} --json", "accept").document["labels"] == LABELS
    assert "is finished after 4 replies" in run(f"{PARITY} -o out.csv").out
    assert Path("out.csv").exists()
    assert "Round 1: 7 clusters" in run(f"{PARITY} --restart", "quit", *REPLIES).out


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_a_killed_game_resumes(run, end):
    line = [sys.executable, "-um", "clusterproof", "run", *PARITY.split()]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        print(*REPLIES[:2], sep="\n", file=child.stdin, flush=True)
        assert any(shown.startswith("Round 3") for shown in child.stdout)
        child.send_signal(end)
        assert child.wait(60) == (2 if end == signal.SIGINT else -end)
    assert run(f"{PARITY} --json", *REPLIES[2:]).document["labels"] == LABELS


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("other.csv --class parity", "point 6 (from 0) has changed"),
        ("parity.csv --class linear -q 3", "its class is Parity(), not Linear(3)"),
        (f"{PARITY} --learner halving", "its learner is ClusterFunctional, not Halving"),
        (f"{PARITY} --noisy 1/2", "its teacher is"),
        (f"{PARITY} --target label", "unfinished game"),
    ],
)
def test_another_game_is_neither_resumed_nor_replaced(run, line, why):
    Path("other.csv").write_text(Path("parity.csv").read_text().replace("0101", "0111"))
    run(f"{PARITY} --save game.json", REPLIES[0])
    before = Path("game.json").read_bytes()
    done = run(f"{line} --save game.json", "merge 0 1")
    assert (done.status, Path("game.json").read_bytes()) == (2, before)
    assert why in done.err
    assert "--restart" in done.err


def test_a_learner_that_has_changed_is_not_resumed(run, learner_file):
    run(f"{PARITY} --learner {learner_file()}", *REPLIES[:2])
    edited = learner_file("def observe(self, reply): pass", name="edited.py")
    assert "in round 2 the learner now proposes" in run(f"{PARITY} --learner {edited}").err


def test_a_learner_that_prints_or_fails_spoils_nothing(run, learner_file):
    methods = """
        def observe(self, reply):
            print("noise")
            assert 0 not in reply.first or len(reply.first) > 1
            super().observe(reply)
    """
    done = run(f"{PARITY} --json --learner {learner_file(methods)}", "merge 0 1", *REPLIES)
    assert "The learner cannot go on" in done.err
    assert done.document == {"format": 1, "labels": LABELS, "queries": 4}


@pytest.mark.parametrize(
    "options",
    [
        "-o parity.csv",
        "-o soft.csv",
        "-o hard.csv",
        "--html ./parity.csv",
        "--save parity.csv --restart",
        "-o a --html a",
        "-o a --save a",
        "-o parity.csv/a",
    ],
)
def test_no_output_replaces_the_input_or_another(run, options):
    os.symlink("parity.csv", "soft.csv")
    os.link("parity.csv", "hard.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(f"{PARITY} {options}", *REPLIES).status == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("parity.csv --class party", "Did you mean 'parity'"),
        ("parity.csv --class linear", "-q 3"),
        (f"{PARITY} -q 3", "-q is for --class linear"),
        ("planes.csv --class hyperplanes", "-k 3"),
        (
            "planes.csv --class hyperplanes -k 1 --learner hyperplanes",
            "no clustering of these points",
        ),
        ("planes.csv --class hyperplanes -k 1 --target label", "2 labels, and k is 1"),
        ("planes.csv --class intervals -k 2", "columns x, y, z"),
        (f"{PARITY} --learner halfing", "Did you mean 'Halving'"),
        (f"{PARITY} --learner ClusterHyperplanes", "not Parity()"),
        (f"{PARITY} --columns bits --target bits", "each column once"),
        (f"{PARITY} --delimiter ab", "one character"),
        ("absent.csv --class parity", "cannot read absent.csv"),
    ],
)
def test_a_bad_call_names_its_fix(run, line, message):
    done = run(line)
    assert done.status == 2
    assert message in done.err


def test_names_are_shown_as_text(run):
    Path("in.csv").write_text("name,x\n\x1b[2J,0\n[bold]b,1\n")
    shown = run("in.csv --class parity").out
    assert "\x1b" not in shown
    assert "[bold]b (1)" in shown


def test_a_learner_can_neither_spoil_the_json_nor_exit_in_triumph(run, command, learner_file):
    methods = """
        def observe(self, reply):
            os.write(1, b"noise")
            sys.exit(0)
    """
    learner = learner_file(methods, header="import os, sys")
    done = command("run", *PARITY.split(), "--target", "label", "--json", "--learner", learner)
    assert (done.returncode, done.document["ok"]) == (2, False)
    assert "sys.exit()" in done.document["error"]


def test_only_a_noisy_teacher_may_merge_an_impure_cluster(run):
    Path("in.csv").write_text("x\n" + "".join(f"{x}\n" for x in range(8)))
    line, replies = "in.csv --class intervals -k 2", ["split 0", "merge 0 1"]
    assert "  round 1: split 0" in run(line, *replies).out
    noisy = run(f"{line} --noisy 1/2 --restart --save game.json", *replies).out
    assert ("ClusterNoisyIntervals" in noisy, "Not recorded" in noisy) == (True, False)
    assert load_game("game.json").queries == 2


def test_a_finished_game_is_replaced_only_by_itself_or_on_restart(run):
    line = f"{PARITY} --target label --save game.json"
    Path("game.json").touch()
    assert run(line).status == run(line).status == 0
    before = Path("game.json").read_bytes()
    Path("same.csv").write_text(Path("parity.csv").read_text().replace("odd", "even"))
    for other, why in [
        ("planes.csv --class hyperplanes -k 2", "its class is Parity()"),
        ("same.csv --class parity", "another target"),
        (f"{PARITY} --learner halving", "its learner is"),
    ]:
        done = run(f"{other} --target label --save game.json -o out.csv")
        assert (done.status, why in done.err, "--restart" in done.err) == (2, True, True)
    assert (Path("game.json").read_bytes(), Path("out.csv").exists()) == (before, False)
    assert run("same.csv --class parity --target label --save game.json --restart").status == 0
    assert len(load_game("game.json").target) == 1


def test_a_column_spares_a_game_that_a_person_finished_by_other_replies(run):
    assert run(f"{PARITY} --save game.json", *REPLIES).status == 0
    before = Path("game.json").read_bytes()
    done = run(f"{PARITY} --target label --save game.json")
    assert (done.status, "other replies" in done.err) == (2, True)
    assert Path("game.json").read_bytes() == before


@pytest.mark.parametrize("more", [{}, {"claim": "Mine.parity.pure"}])
def test_a_counterexample_is_not_taken_for_a_game_to_resume(run, more):
    run(f"{PARITY} --target label --save game.json")
    game = json.loads(Path("game.json").read_text())
    before = json.dumps({**game, **more, "rounds": game["rounds"][:1]})
    Path("game.json").write_text(before)
    assert run(f"{PARITY} --save game.json", *REPLIES[1:]).status == 2
    assert Path("game.json").read_text() == before


@pytest.mark.parametrize("option", ["-o", "--html", "--restart -o"])
def test_no_other_output_replaces_a_saved_game(run, option):
    run(f"{PARITY} --save game.json", REPLIES[0])
    before = Path("game.json").read_bytes()
    done = run(f"{PARITY} --target label {option} game.json")
    assert (done.status, "overwrite a saved game" in done.err) == (2, True)
    assert Path("game.json").read_bytes() == before


@pytest.mark.parametrize("begun", [[], ["merge 0 1", "undo"]])
def test_of_two_runs_that_share_a_file_the_first_to_reply_keeps_it(run, begun):
    run(PARITY, *begun)
    line = [sys.executable, "-m", "clusterproof", "run", *PARITY.split()]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(line, text=True, **pipes) as slower:
        assert any(shown.startswith("Round 1") for shown in slower.stdout)
        assert run(PARITY, *REPLIES).status == 0
        errors = slower.communicate("merge 0 1\n", timeout=60)[1]
    assert (slower.returncode, "another run" in errors) == (2, True)
    assert "is finished after 4 replies" in run(PARITY).out


def test_of_games_saved_at_the_same_moment_only_one_is_written():
    samples = [sample(concepts_named("parity", None), m, 3, 2) for m in range(2, 10)]
    games = [play(best_learner(problem.concepts), problem, target) for problem, target in samples]
    together, written = threading.Barrier(len(games)), []

    def save(game):
        together.wait()
        with suppress(InputError):
            GameFile(Path("game.json"), game.problem, "Mine", restart=False).save(game)
            written.append(game.problem.m)

    with ThreadPoolExecutor(len(games)) as pool:
        list(pool.map(save, games))
    assert written == [load_game("game.json").problem.m]
