import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from clusterproof.impl.teachers.strategies import first

ROOT = Path(__file__).parent.parent
BRIEF = """
class Brief(cp.Parity):
    def tiny(self):
        yield [[0], [1]], 2

    def ladders(self):
        yield [cp.Size(m, m // 2, 2) for m in (2, 6, 12)]
"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    """Counterexamples are saved under the working folder, which must not be the checkout.

    The files that a test loads from there are forgotten, since the next test's have the same names.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    before = set(sys.modules)
    yield
    for name in set(sys.modules) - before:
        if str(tmp_path) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def scripted():
    """Makes a teacher that gives these replies in turn, true or not, and then legal ones."""

    def teacher(replies):
        script = iter(replies)
        return lambda turn: next(script, None) or first(turn)

    return teacher


@pytest.fixture
def command():
    """Runs the command line in a process of its own. With --json, `.document` is its output."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "clusterproof", *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True, timeout=300, **options)
        if "--json" in arguments:
            done.document = json.loads(done.stdout)
        return done

    return run


@pytest.fixture
def learner_file():
    """Writes a file whose learner `Mine` is the correct example with these methods changed.

    If `brief`, its class has one tiny problem and one short ladder, which saves seconds.
    """

    def write(methods="pass", header="", name="mine.py", brief=False):
        base = (ROOT / "docs/examples/parity.py").read_text(encoding="utf-8").splitlines()
        claims = next(line for line in base if line.startswith("@"))
        if brief:
            header, claims = header + BRIEF, claims.replace("cp.Parity()", "Brief()")
        body = textwrap.indent(textwrap.dedent(methods), "    ")
        parts = [*(line for line in base if line != claims), textwrap.dedent(header), claims]
        Path(name).write_text("\n".join([*parts, "class Mine(Cosets):", body]), encoding="utf-8")
        return name

    return write
