"""Workers: hangs, memory, children, a parent that is killed, and a machine out of room."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import clusterproof as cp
from benchmarks.wrong_linear import Words
from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.repeats import both_proposals
from clusterproof.proofs.workers import watchdog
from clusterproof.proofs.workers.pool import open_pool
from clusterproof.proofs.workers.process_tree import processor_time
from clusterproof.proofs.workers.supervisor import Job

PAIR = cp.Explicit([[[0], [1]], [[0, 1]]])


def outcome_of(code, patience=0.5):
    with open_pool(1) as pool:
        return pool.submit(Job(partial(exec, code, {}), patience)).result(timeout=120)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("wait", ["threading.Event().wait()", "while True: time.sleep(0.02)"])
def test_a_deadlock_ends_even_if_every_process_is_said_to_be_running(monkeypatch, wait):
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    assert "no answer" in outcome_of(f"import threading, time\n{wait}").failure


def test_a_childs_memory_counts_and_the_child_is_killed(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_MEMORY", 300 << 20)
    child = "import os, time; print(os.getpid(), flush=True); x = b'x' * 2**29; time.sleep(999)"
    start = f"[sys.executable, '-c', {child!r}], stdout=open('pid', 'w'), start_new_session=True"
    outcome = outcome_of(f"import subprocess, sys; subprocess.run({start})", patience=100)
    assert "memory" in outcome.failure
    until(partial(is_gone, int(Path("pid").read_text())))


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells which pages are shared")
def test_memory_that_forked_children_share_counts_once(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_MEMORY", 400 << 20)
    code = """
import multiprocessing, time
shared = b"x" * 2**27
with multiprocessing.get_context("fork").Pool(4) as pool:
    pool.map(time.sleep, [0.6] * 4)
"""
    assert outcome_of(code, patience=100).failure is None


def test_a_childs_work_is_on_the_clock():
    before = processor_time()
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.3: pass"])
    assert processor_time() - before > 0.25


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_a_worker_in_native_code_does_not_outlive_its_parent(learner_file, number):
    methods = """
        def propose(self):
            open("draft", "w").write(str(os.getpid())); os.rename("draft", "pid")
            sum(range(10**15))  # holds the interpreter's lock, so no thread can step in
    """
    name = learner_file(methods, "import os")
    line = [sys.executable, "-m", "clusterproof", "check", name, "--jobs", "1", "--timeout", "999"]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as parent:
        until(Path("pid").exists)
        parent.send_signal(number)
        until(partial(is_gone, int(Path("pid").read_text())))


def test_a_disk_with_no_room_for_a_worker_is_a_clear_error(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(tempfile, "mkdtemp", full)
    with pytest.raises(cp.InputError, match=r"No space left.*TMPDIR"):
        cp.check(Words)


def test_a_disk_that_fills_up_is_not_the_learners_fault():
    def writes(problem):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    result = cp.check(writes, PAIR, games=1, jobs=1)["finishes"]
    assert result.verdict == "unknown" and "ran out of room" in result.detail


@pytest.mark.parametrize("scope", [{"games": 1}, {"budget": 0.2}])
def test_a_slow_first_reply_is_no_hang(scope):
    cold = [1.2]

    class WarmsUp(cp.Halving):
        def observe(self, reply):
            time.sleep(cold.pop() if cold else 0)
            super().observe(reply)

    assert cp.check(WarmsUp, PAIR, timeout=1, jobs=1, **scope).ok


def test_a_warm_up_does_not_excuse_a_hang():
    class Growing(cp.Parity):
        def tiny(self):
            return ()

        def ladders(self):
            yield [cp.Size(m, 4, 2) for m in (4, 10, 20)]

    cold = [0.5]

    def learner(problem):
        until = time.process_time() + (99 if problem.m == 20 else cold.pop() if cold else 0)
        while time.process_time() < until:
            pass
        return Words(problem)

    result = cp.check(learner, Growing(), games=1, timeout=1, jobs=1)["finishes"]
    assert result.verdict == "unknown" and "no answer" in result.detail


class Deaf(Words):
    def observe(self, reply):
        pass


class Counting(Words):
    """It never comes back to a state, so it might yet finish."""

    heard = 0

    def observe(self, reply):
        self.heard += 1


@pytest.mark.parametrize(
    ("learner", "verdict", "words"),
    [(Deaf, "refuted", "goes in a circle"), (Counting, "unknown", "seems to loop")],
)
def test_a_loop_is_called_a_loop(learner, verdict, words):
    class Line(cp.Parity):
        def tiny(self):
            return ()

        def ladders(self):
            yield [cp.Size(m, 3, 2) for m in (4, 6, 8, 10)]

    result = cp.check(learner, Line(), games=1, jobs=1)["finishes"]
    assert result.verdict == verdict and words in result.detail
    assert result.scope["limits"] == ["a game did not end at (m, dim, k) = (4, 3, 2)"]


def test_a_large_game_that_loops_is_not_given_up_as_slow():
    (candidate,) = candidates(Deaf, cp.claims(cp.Parity()))
    played = play_refereed(candidate, *cp.sample(cp.Parity(), 500, 9), first, seconds=0)
    assert "seems to loop" in played.breaches["finishes"].flaw.reason


def test_a_learner_that_cannot_be_repeated_shows_both_proposals():
    openings = [[[0], [1]]]

    class Alternates(cp.Halving):
        def propose(self):
            return openings.pop() if openings else [[0, 1]]

    problem = cp.Problem([[0], [1]], PAIR, 2)
    with pytest.raises(cp.Undecided, match=r"first:  \{0\} \{1\}\n  second: \{0, 1\}"):
        cp.explore(Alternates, problem)


def test_large_proposals_are_shown_where_they_differ():
    apart = cp.Partition.singletons(1000)
    joined = apart.merged(frozenset({500}), frozenset({900}))
    assert both_proposals(apart, joined).splitlines() == [
        "  first:  {500} {900}, where they differ",
        "  second: {500, 900}, where they differ",
    ]


@pytest.mark.parametrize("stray", ["", "import subprocess; subprocess.Popen(['sleep', '999'])"])
def test_a_fresh_job_meets_nothing_that_an_earlier_one_left(stray):
    seen = partial(eval, "hasattr(__import__('sys'), 'mark')", {})
    with open_pool(1) as pool:
        pool.submit(Job(partial(exec, f"import sys; sys.mark = 1\n{stray}", {}))).result()
        family = psutil.Process().children(recursive=True)
        strays = [each.pid for each in family if each.name() == "sleep"]
        assert len(strays) == bool(stray)
        assert pool.submit(Job(seen)).result().value is True
        assert pool.submit(Job(seen, fresh=True)).result().value is False
        until(lambda: all(map(is_gone, strays)))


@pytest.mark.parametrize(
    ("end", "how"),
    [("os._exit(0)", "status 0"), ("os._exit(7)", "status 7"), ("os.abort()", "SIGABRT")],
)
def test_the_supervisor_is_told_how_a_job_ended_its_process(end, how):
    assert how in outcome_of(f"import os; {end}", patience=100).failure
