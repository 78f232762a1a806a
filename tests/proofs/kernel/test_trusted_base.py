"""What a `proved` verdict trusts stays small enough to read."""

import json
import subprocess
import sys
from pathlib import Path

LOAD_THE_KERNEL = """
import importlib, json, pkgutil, sys
from clusterproof.proofs import kernel
for module in pkgutil.walk_packages(kernel.__path__, kernel.__name__ + "."):
    importlib.import_module(module.name)
ours = {name: each for name, each in sys.modules.items() if name.split(".")[0] == "clusterproof"}
print(json.dumps({name: each.__file__ for name, each in ours.items()}))
"""


def test_the_whole_kernel_loads_under_2500_lines_and_only_leaves_beside_it(root):
    printed = subprocess.check_output([sys.executable, "-c", LOAD_THE_KERNEL], cwd=root)
    files = {name: Path(file).resolve() for name, file in json.loads(printed).items()}
    kernel = {file.resolve() for file in (root / "proofs/kernel").rglob("*.py")}
    assert kernel <= set(files.values())
    assert sum(file.read_bytes().count(b"\n") for file in files.values()) < 2500
    beside = {
        name.removeprefix("clusterproof.")
        for name, file in files.items()
        if file not in kernel and file.name != "__init__.py"
    }
    assert beside == {
        "proofs.verdicts",
        "spec.algebra.exact_numbers",
        "spec.errors",
        "spec.support.notebook_display",
        "spec.support.user_code",
    }
