"""The judge runs without any of the code that looks for games."""

import subprocess
import sys

LOAD = """
import sys
from clusterproof.proofs.checking import judge
from clusterproof.spec.concepts.registry import modules_in
modules_in(judge)
print(*sys.modules)
"""


def test_loading_the_judge_loads_no_engine_generator_or_solver():
    loaded = subprocess.check_output([sys.executable, "-c", LOAD], text=True).split()
    assert "clusterproof.proofs.checking.judge.verdict_from_tally" in loaded
    words = {"engines", "generators", "kernel", "optimum", "z3", "hypothesis"}
    ours = [name for name in loaded if name.startswith(("clusterproof", "z3", "hypothesis"))]
    assert [name for name in ours if words.intersection(name.split("."))] == []
