"""The command line, in real processes: exit codes, output, and learners that misbehave."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

import clusterproof as cp

QUICK = ("--games", 20)


@pytest.mark.parametrize("example", ["parity.py", "arcs.py", "thresholds.py"])
def test_the_correct_examples_pass(command, root, example):
    done = command("check", root / "docs/examples" / example, *QUICK)
    assert done.returncode == 0, done.stdout
    assert "OK: " in done.stdout and "repeated points" in done.stdout
    assert not os.listdir()


def test_the_wrong_example_is_refuted_and_then_fixed(command, root):
    wrong, right = (root / "docs/examples" / name for name in ("parity_wrong.py", "parity.py"))
    done = command("check", wrong, *QUICK, "--junit", "out/report.xml")
    assert done.returncode == 1
    assert "merge {0} with {1, 2}" in done.stdout and "bound for this problem is 3" in done.stdout
    suite = ElementTree.parse("out/report.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("4", "1")
    (saved,) = Path(".clusterproof").glob("*queries*")
    for learner, status, word in (
        ([], 0, "valid"),
        ([wrong], 1, "still fails"),
        ([right], 0, "fixed"),
    ):
        done = command("replay", saved, *learner)
        assert done.returncode == status and done.stdout.splitlines()[-1].startswith(word)


def test_json_is_one_document_whatever_the_learner_prints(command, learner_file):
    noisy = "import atexit, os; print('hello'); atexit.register(print, 'bye')"
    methods = """
        def propose(self):
            os.write(1, b"noise")
            return [range(len(self.remainders))]
    """
    done = command("check", learner_file(methods, noisy), *QUICK, "--json")
    result = done.document["results"][0]
    assert (done.returncode, done.document["format"], done.document["ok"]) == (1, 1, False)
    assert {"statement", "source", "subject", "method", "scope", "trusts"} <= result.keys()
    assert (
        result["counterexample"].items()
        >= {
            "format": 1,
            "claim": "Mine.parity.pure",
            "class": {"name": "linear", "q": 2},
            "k": 2,
            "seed": 0,
            "points": [[0], [1]],
            "target": [[0], [1]],
            "rounds": [{"proposal": [[0, 1]], "reply": {"split": [0, 1]}}],
        }.items()
    )


@pytest.mark.parametrize(
    ("deed", "cause"),
    [
        ("while True: pass", "no answer"),
        ("time.sleep(999)", "no answer"),
        ("sys.exit(0)", "sys.exit(0)"),
        ("os._exit(0)", "exit status 0"),
        ("os.kill(os.getpid(), 11)", "SIGSEGV"),
        ("hoard = [b'x' * 2**26 for _ in range(64)]; time.sleep(999)", "memory"),
        ("[0] * 10**15", "memory"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_learner_that_misbehaves_is_unknown_and_its_input_saved(
    command, learner_file, deed, cause
):
    methods = f"""
        def observe(self, reply):
            if len(self.remainders) == 3:
                {deed}
            super().observe(reply)
    """
    timeout = 30 if cause == "memory" else 1
    name = learner_file(methods, "import os, sys, time")
    done = command("check", name, *QUICK, "--json", "--timeout", timeout, "--jobs", 1)
    results = done.document["results"]
    assert done.returncode == 2 and {result["verdict"] for result in results} == {"unknown"}
    assert cause in results[0]["detail"]
    game = cp.load_game(results[0]["saved"])
    assert (game.problem.m, game.queries) == (3, 1)


def test_ctrl_c_ends_every_worker_and_prints_what_was_found(learner_file):
    methods = """
        def propose(self):
            if len(self.remainders) == 6:
                open(f"started-{self.seed}", "w").close()
            return [[0, 1]] if len(self.remainders) == 2 else super().propose()

        def __init__(self, problem):
            super().__init__(problem)
            self.seed = problem.seed
    """
    line = [
        sys.executable,
        "-m",
        "clusterproof",
        "check",
        learner_file(methods),
        "--games",
        "10000000",
    ]
    with subprocess.Popen([*line, "--json"], stdout=subprocess.PIPE) as process:
        while len(os.listdir()) < 60 and process.poll() is None:
            time.sleep(0.05)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        document = json.loads(process.communicate(timeout=60)[0])
    assert workers and not any(worker.is_running() for worker in workers)
    assert (process.returncode, document["ok"], document["interrupted"]) == (1, False, True)
    verdicts = {r["claim"].split(".")[-1]: r["verdict"] for r in document["results"]}
    assert (verdicts["pure"], verdicts["proposes_partitions"]) == ("refuted", "unknown")


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", ["check", "nine.py"], "no file nine.py. Did you mean 'mine.py'?"),
        ("", ["check", "no_such_module"], "no module no_such_module"),
        ("def f(:", ["check", "mine.py"], "line 1"),
        ("x = 1", ["check", "mine.py"], "no learner with claims"),
        ("from clusterproof import Algorithm1", ["check", "mine.py"], "no learner with claims"),
        ("class Mine: pass", ["check", "mine.py:Mien"], "Did you mean 'Mine'?"),
        ("import clusterproof as cp; cp.Linear(6)", ["check", "mine.py"], "prime power"),
        ("import os; os._exit(0)", ["check", "mine.py"], "ended its process"),
        ("import sys; sys.exit(0)", ["check", "mine.py"], "SystemExit"),
        ("", ["check", "mine.py", "--games", "0"], "games must be"),
        ("", ["verify", "no_such_claim"], "no claim matches"),
        ("{", ["replay", "mine.py"], "mine.py"),
    ],
)
def test_a_bad_call_exits_2_and_names_the_cause(command, text, arguments, message):
    Path("mine.py").write_text(text)
    done = command(*arguments, "--json")
    assert (done.returncode, done.document["ok"]) == (2, False)
    assert message in done.stderr


def test_users_text_stays_text(command, learner_file):
    methods = r"""
        def observe(self, reply):
            raise ValueError("[red]<b>&\x1b[2J\x00\udc80")
    """
    done = command("check", learner_file(methods, brief=True), *QUICK, "--junit", "report.xml")
    escaped = r"[red]<b>&\x1b[2J\x00\udc80"
    assert escaped in done.stdout
    assert escaped in ElementTree.parse("report.xml").find(".//failure").get("message")


def test_importing_the_package_loads_nothing_else():
    code = "import sys; old = {*sys.modules}; import clusterproof; print(*{*sys.modules} - old)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "clusterproof\n"


def test_every_public_name_resolves():
    assert {"Problem", "sample", "legal_replies", "play", "check", "gate"} <= set(cp.__all__)
    assert all(getattr(cp, name) is not None for name in cp.__all__)
    assert callable(cp.check) and callable(cp.verify) and callable(cp.replay)
