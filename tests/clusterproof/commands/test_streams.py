"""Commands whose output nobody reads, and whose terminal goes away."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "clusterproof"]
RUN = "run parity.csv --class parity -o out.csv --save game.json --html page.html"
REPLIES = "merge 1 3\nmerge 0 2\nmerge 1 2\naccept\n"
needs_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture(autouse=True)
def _examples(root, tmp_path):
    for name in ("parity.csv", "parity_wrong.py"):
        shutil.copy(root / "docs/examples" / name, tmp_path)


def unread(line, redirection="", replies=""):
    """Runs the command into a pipe whose reader has left, and then the shell's redirection."""
    reader, writer = os.pipe()
    os.close(reader)
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *line.split()]
    with open(writer, "w") as pipe:
        done = subprocess.run(shell, input=replies, stdout=pipe, stderr=subprocess.PIPE, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("options", "redirection", "status", "message"),
    [
        ("--target label", "", 2, ""),
        ("--json", "2>&1", 2, ""),
        ("", ">&-", 2, "standard output: it is closed"),
        ("--target label --json", "<&- >&- 2>&-", 2, ""),
        ("--json", "2>&1 >document", 0, ""),
        pytest.param("--target label", ">/dev/full", 2, "No space left", marks=needs_full),
    ],
)
def test_run_writes_its_files_whoever_reads(options, redirection, status, message):
    code, errors = unread(f"{RUN} {options}", redirection, REPLIES)
    assert (code, message in errors, errors.count("\n")) == (status, True, bool(message))
    assert len(Path("out.csv").read_text().splitlines()) == 8
    assert json.loads(Path("game.json").read_text())["rounds"][-1]["reply"] == "accept"
    assert Path("page.html").stat().st_size
    if status == 0:
        assert json.loads(Path("document").read_text())["queries"] == 4


def test_a_refutation_keeps_its_status_and_its_files():
    line = "check parity_wrong.py --games 20 --jobs 1 --junit report.xml --html page.html"
    assert unread(line) == (1, "")
    assert "<failure" in Path("report.xml").read_text(encoding="utf-8")
    (saved,) = Path(".clusterproof").glob("*queries*")
    assert unread(f"replay {saved} --json --html game.html", "2>&-") == (2, "")
    assert Path("page.html").stat().st_size and Path("game.html").stat().st_size


def test_verify_exports_whoever_reads():
    assert unread("verify game.merge_keeps_pure --jobs 1 --export scripts", "2>&1") == (2, "")
    assert list(Path("scripts").rglob("*.smt2"))


def test_help_and_errors_need_no_reader():
    assert unread("--help") == (0, "")
    assert unread("run absent.csv --class parity --json", "2>&1") == (2, "")


def test_closed_input_is_the_end_of_input():
    status, errors = unread(RUN, "<&- >/dev/null")
    assert (status, errors) == (2, "clusterproof: stopped before a clustering was accepted\n")


@pytest.mark.parametrize(("disposition", "status"), [(signal.SIG_DFL, 2), (signal.SIG_IGN, 0)])
def test_a_hangup_interrupts_unless_it_is_ignored(disposition, status):
    with subprocess.Popen(
        [*COMMAND, *RUN.split()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, disposition),
    ) as child:
        assert any(shown.startswith("Round 1") for shown in child.stdout)
        child.send_signal(signal.SIGHUP)
        errors = child.communicate(REPLIES, timeout=60)[1]
    assert (child.returncode, "interrupted" in errors) == (status, status == 2)
