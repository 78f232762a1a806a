"""Campaigns on a real Dask scheduler with two workers, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import clusterproof as cp
from benchmarks.wrong_linear import StartsFromSingletons

pytest.importorskip("distributed", reason="needs the dask extra")
DASK = [sys.executable, "-m", "dask"]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def cluster(tmp_path_factory):
    """The scheduler's address and the workers, whose folder lacks the learner's files."""
    home, processes = tmp_path_factory.mktemp("cluster"), []
    card = home / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        line = [*DASK, *arguments, *local, "--scheduler-file", card]
        processes.append(subprocess.Popen(line, cwd=home, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", home)
        until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        import distributed

        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_report_is_the_same_on_a_cluster_even_if_a_worker_is_killed(
    cluster, command, learner_file
):
    address, workers = cluster
    local = cp.check(StartsFromSingletons, games=20, jobs=1)
    assert cp.check(StartsFromSingletons, games=20, scheduler=address) == local
    assert not any(psutil.Process(worker.pid).children() for worker in workers)

    Path("sibling.py").write_text("def same(x):\n    return x\n")
    Path("folder").mkdir()
    Path("folder/late.py").write_text("from sibling import same\n")
    methods = """
        def propose(self):
            from folder import late
            return late.same(sibling.same(super().propose()))
    """
    name = learner_file(methods, "import sibling", brief=True)
    arguments = ["check", name, "--games", "600", "--json"]
    line = [sys.executable, "-m", "clusterproof", *arguments, "--scheduler", address]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        until(lambda: psutil.Process(workers[0].pid).children() or process.poll() is not None)
        workers[0].kill()
        document = json.loads(process.communicate(timeout=300)[0])
    assert document["ok"] and document == command(*arguments).document

    # A data file does not travel, and the learner is not to blame for that.
    Path("data.txt").write_text("")
    methods = "def observe(self, reply): open('data.txt'); super().observe(reply)"
    name = learner_file(methods, brief=True)
    done = command("check", name, "--games", 1, "--scheduler", address)
    assert done.returncode == 2 and "machines lack a file" in done.stdout


def test_an_unreachable_scheduler_is_a_clear_error(command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = command(
            "verify", "slides", "--scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        )
    assert done.returncode == 2 and "cannot reach a Dask scheduler" in done.stderr
