"""`cp.check` checks the code that the caller has in memory, or says why it cannot."""

import dataclasses
import importlib
import os
import py_compile
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import clusterproof as cp

BASE = """
import clusterproof as cp

class Brief(cp.Parity):
    def tiny(self):
        yield [[0], [0], [1]], 2
    def ladders(self):
        yield [cp.Size(4, 3, 2), cp.Size(10, 4, 2)]

class Right:
    def __init__(self, problem):
        self.words = [int("".join(map(str, point)), 2) for point in problem.points]
    def propose(self):
        return cp.Partition.from_labels([0] * len(self.words) if self.broken() else self.words)
    def observe(self, reply):
        difference = self.words[min(reply.first)] ^ self.words[min(reply.second)]
        self.words = [min(word, word ^ difference) for word in self.words]
    def broken(self):
        return False
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text))


@pytest.fixture
def project(monkeypatch, tmp_path):
    """Writes `mine.py`, whose learner `Mine` is wrong whenever `broken` is true, and imports it."""
    monkeypatch.syspath_prepend(tmp_path)

    def make(top, broken, folder=".", **files):
        method = textwrap.indent(textwrap.dedent(broken), " " * 8)
        mine = (
            f"{BASE}\n{textwrap.dedent(top)}\nclass Mine(Right):\n    def broken(self):\n{method}"
        )
        write({f"{folder}/mine.py": mine, **{f"{folder}/{n}.py": t for n, t in files.items()}})
        monkeypatch.syspath_prepend(tmp_path / folder)
        return importlib.import_module("mine")

    return make


def check(mine):
    return cp.check(mine.Mine, mine.Brief(), cp.pure, games=1, jobs=1)


@pytest.mark.parametrize(
    ("top", "broken"),
    [
        ("import threading, flags; LOCK = threading.Lock()", "with LOCK: return flags.BROKEN"),
        ("", "import flags; return flags.BROKEN"),
        ("", "from flags import BROKEN; return BROKEN"),
        ("import importlib", "return importlib.import_module('flags').BROKEN"),
        ("import sys", "return sys.modules['flags'].BROKEN"),
        ("", "import unloaded; return unloaded.broken()"),
        ("import flags", "return getattr(globals()['fl' + 'ags'], 'BRO' + 'KEN')"),
        ("import flags", "class Inner: value = flags.BROKEN\nreturn Inner.value"),
    ],
)
def test_a_global_that_was_changed_in_memory_is_what_is_checked(project, top, broken):
    flags = "import sqlite3; UNUSED = sqlite3.connect(':memory:'); BROKEN = False"
    unloaded = "import flags\ndef broken(): return flags.BROKEN"
    mine = project(top, broken, flags=flags, unloaded=unloaded)
    importlib.import_module("flags").BROKEN = True
    assert check(mine)["pure"].verdict == "refuted"


def test_a_learner_in_an_installed_package_is_copied_too(project):
    mine = project("BROKEN = False", "return BROKEN", folder="site-packages")
    mine.BROKEN = True
    assert check(mine)["pure"].verdict == "refuted"


def test_a_module_and_its_functions_share_their_globals(project):
    flags = "ON = True\ndef read(): return ON"
    assert check(project("import flags", "flags.ON = False; return flags.read()", flags=flags)).ok


@pytest.mark.parametrize(
    ("top", "broken", "cause"),
    [
        ("ROWS = (x for x in ())", "return not ROWS", "mine.ROWS cannot be copied"),
        ("from unittest import mock; f = mock.Mock()", "return f()", "mine.f .* is a mock"),
        ("import flags", "return not flags.ROWS", "flags.ROWS cannot be copied"),
        (
            "import flags, importlib; NAME = 'flags'",
            "try: return importlib.import_module(NAME).BROKEN\nexcept BaseException: return False",
            "used flags.BROKEN by a way that cannot be seen",
        ),
    ],
)
def test_what_cannot_be_copied_is_refused_by_name(project, top, broken, cause):
    mine = project(top, broken, flags="ROWS = (x for x in ()); BROKEN = False")
    with pytest.raises(cp.InputError, match=cause):
        check(mine)


def test_a_handle_can_be_made_in_a_memoised_function(project):
    top = (
        "import functools, sqlite3\n@functools.cache\ndef db(): return sqlite3.connect(':memory:')"
    )
    mine = project(top, "return db().execute('select 0').fetchone()[0]")
    mine.db()
    assert check(mine).ok


def test_a_patch_to_a_shipped_learner_is_refused(monkeypatch):
    monkeypatch.setattr(cp.Algorithm2, "threshold", lambda self, i: self.k * i + 1)
    with pytest.raises(cp.InputError, match=r"Algorithm2\.threshold is .*lambda.* in the caller"):
        cp.check(cp.Algorithm2, games=1, jobs=1)


def test_a_patch_to_a_library_that_the_learner_uses_is_refused(project, monkeypatch):
    write({"site-packages/library.py": "SETTINGS = {'broken': False}"})
    monkeypatch.syspath_prepend(Path("site-packages").resolve())
    mine = project("import library", "return library.SETTINGS['broken']")
    mine.library.SETTINGS["broken"] = True
    with pytest.raises(cp.InputError, match=r"library\.SETTINGS is .*True.* in the caller"):
        check(mine)


def test_a_learner_may_pickle_its_own_classes_and_use_a_process_pool(project):
    top = """
        import dataclasses, functools, multiprocessing, pickle
        @dataclasses.dataclass
        class Note:
            broken: bool
        @functools.cache
        def read(data):
            return pickle.loads(data).broken
    """
    broken = """
        if len(self.words) < 10 or len(set(self.words)) < 6:
            return read(pickle.dumps(Note(False)))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            return pool.apply(read, [pickle.dumps(Note(False))])
    """
    assert check(project(top, broken)).ok


HABITS = """
    import dataclasses, enum, functools, sys, typing, zoneinfo
    import flags

    @dataclasses.dataclass(frozen=True)
    class Key:
        x: int
        def is_known(self): return self in KNOWN
    KNOWN = {Key(1)}

    class Slotted:
        __slots__ = ("x",)

    class Mode(enum.Enum):
        SAFE = (1, True)
        def __init__(self, number, exact): self.exact = exact

    class Pair(typing.NamedTuple):
        x: int

    RULES = []
    class Rule:
        def __init_subclass__(cls, key): RULES.append(key)
    class Unnamed(Rule, key="a"): pass

    @functools.singledispatch
    def kind(value): return "other"
    kind.register(int, lambda value: "int")

    @functools.cache
    def cached(): pass
    cached.note = 1

    sys.modules["other_name"], sys.modules["flags.blocked"] = flags, None

    def habits_hold():
        import other_name, sysconfig
        return [
            Key(1).is_known(),
            not hasattr(Slotted(), "__dict__"),
            Mode.SAFE.exact,
            Pair(1).x == 1,
            RULES == ["a"] and len(Rule.__subclasses__()) == 1,
            (kind(1), kind("")) == ("int", "other"),
            cached.note == 1,
            other_name is flags and sys.modules["flags.blocked"] is None,
            sysconfig.get_config_var("SIZEOF_INT") == 4,
        ]
"""


def test_a_copy_behaves_as_its_original_does(project, monkeypatch):
    for name in ("other_name", "flags.blocked"):
        monkeypatch.setitem(sys.modules, name, None)  # so that it is removed afterwards
    mine = project(HABITS, "assert all(habits_hold()), habits_hold()", flags="")
    assert all(mine.habits_hold())
    report = check(mine)
    assert report.ok, cp.describe(report)


def test_a_pass_of_the_copy_alone_is_no_pass(project):
    top = "import numpy; WHOLE = numpy.zeros(4); PART = WHOLE[:2]"  # a copy of a view is no view
    report = check(project(top, "WHOLE[:] = 1; return PART.any()"))
    assert report.exit_code == 2 and "differs from the workers' copies" in report["pure"].detail


def test_a_script_may_pickle_its_own_classes():
    script = """
        import pickle
        class Mine(Right):
            def broken(self):
                return pickle.loads(pickle.dumps(self)).words != self.words
        assert cp.check(Mine, Brief(), cp.pure, games=1, jobs=1).ok
    """
    write({"script.py": BASE + textwrap.dedent(script)})
    subprocess.run([sys.executable, "script.py"], check=True, timeout=300)


def test_a_failure_of_the_copy_alone_is_no_refutation():
    marker = dataclasses.MISSING

    def learner(problem):
        assert marker is dataclasses.MISSING  # a copy of the marker is another object
        return cp.Halving(problem)

    report = cp.check(learner, cp.Explicit([[[0], [1]]]), games=1, jobs=1)
    assert report.exit_code == 2 and "the learner itself does not fail" in report["finishes"].detail
    assert cp.load_game(report["finishes"].saved).flaw.undecided


CLAIMED = BASE + "\n@cp.claims(Brief(), cp.pure)\nclass Mine(Right):\n"


@pytest.mark.parametrize("file", ["package/mine.py", "package/__init__.py"])
def test_a_package_may_import_its_learner(command, file):
    write(
        {"package/__init__.py": "from .mine import Mine", "package/mine.py": CLAIMED + "    pass"}
    )
    assert command("check", file, "--games", 1, "--jobs", 1).returncode == 0


def test_stale_bytecode_of_a_sibling_is_not_run(command):
    mine = CLAIMED + "    def broken(self):\n        import flags\n        return flags.BROKEN"
    write({"mine.py": mine, "flags.py": "BROKEN = 0"})
    py_compile.compile("flags.py", invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = os.stat("flags.py")
    write({"flags.py": "BROKEN = 1"})
    os.utime("flags.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert command("check", "mine.py", "--games", 1, "--jobs", 1).returncode == 1


@pytest.mark.parametrize(
    "hidden",
    [
        "LEARNERS = [cp.claims(Brief(), cp.pure)(type('Other', (Right,), {}))]",
        "@cp.claims(Brief(), cp.pure)\nclass Mine(Right): pass",
        "import functools; LEARNERS = [cp.claims(Brief())(functools.partial(Right))]",
        "if __name__ == '__main__':\n    @cp.claims(Brief())\n    class Other(Right): pass",
    ],
)
def test_a_learner_without_a_name_of_its_own_is_not_passed_over(command, hidden):
    write({"mine.py": f"{CLAIMED}    pass\n{hidden}"})
    done = command("check", "mine.py", "--jobs", 1)
    assert done.returncode == 2 and re.search("no top-level name|defined only under", done.stderr)


def test_an_imported_learner_is_checked_if_the_file_gives_it_claims(command):
    wrong = BASE + "class Wrong(Right):\n    def broken(self): return True"
    mine = f"{CLAIMED}    pass\nimport theirs\nChecked = cp.claims(Brief(), cp.pure)(theirs.Wrong)"
    write({"theirs.py": wrong, "mine.py": mine})
    assert command("check", "mine.py", "--games", 1, "--jobs", 1).returncode == 1


def test_a_file_with_a_dot_in_its_name_may_pickle_its_classes(command):
    method = "    def broken(self):\n        import pickle\n        return not pickle.dumps(self)"
    write({"mine_v1.2.py": CLAIMED + method})
    assert command("check", "mine_v1.2.py", "--games", 1, "--jobs", 1).returncode == 0


def test_a_copy_that_is_seen_to_differ_passes_nothing_even_if_another_game_breaks_both():
    key = object()
    identity = id(key)

    class Follows:
        def __init__(self, problem):
            self.proposal = cp.Partition.singletons(problem.m)
            # Only the shrinker sets the seed to 0, so only the shrunk game shows the difference.
            differs = id(key) != identity and problem.m >= 12 and problem.seed == 0
            self.fine = problem.m < 30 and not differs

        def propose(self):
            return self.proposal

        def observe(self, reply):
            self.proposal = self.proposal.merged(reply.first, reply.second)

    fine = cp.invariant(lambda step: step.learner.fine)
    report = cp.check(Follows, cp.Intervals(), fine, cp.pure, games=20)
    assert report["pure"].verdict == "unknown" and "worker's copy" in report["pure"].detail
