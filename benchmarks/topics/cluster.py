"""`check` on a Dask cluster of two workers against one of one, both on this machine."""

from functools import partial

import distributed

from benchmarks.measure import seconds, speed_up
from benchmarks.topics.interfaces import EXAMPLES, command

GAMES = 20_000


def _seconds_with(workers):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=workers, silence_logs=50, **options) as cluster:
        where = "--scheduler", cluster.scheduler_address
        check = partial(command, "check", EXAMPLES / "parity.py", "--games", GAMES, *where)
        return seconds(check, repeats=1)


def figures():
    one, two = _seconds_with(1), _seconds_with(2)
    yield speed_up(f"`check --games {GAMES}` on two Dask workers", two, "one worker", one, 1.7)
