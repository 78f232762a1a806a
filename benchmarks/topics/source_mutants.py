"""Every mechanical mutant of the proved learners: does each that breaks a claim break its proof?

The proofs get the solver alone, and no games. The claims get `check`.
"""

import copy
import importlib.util
import inspect
import sys
from collections import Counter
from pathlib import Path

import clusterproof as cp
from benchmarks.measure import Figure
from benchmarks.mutation import mutants
from clusterproof.proofs.kernel.prove import prove
from clusterproof.proofs.theorems.algorithm1.proof import PROOF as ALGORITHM1
from clusterproof.proofs.theorems.algorithm2.proof import PROOF as ALGORITHM2
from clusterproof.proofs.theorems.earlier_learners.intervals_proof import PROOF as INTERVALS
from clusterproof.proofs.theorems.halving.proof import PROOF as HALVING
from clusterproof.proofs.translator.verification import translate

PROOFS = {each.learner.__name__: each for each in (ALGORITHM1, ALGORITHM2, HALVING, INTERVALS)}
#: The seconds that `check` gets for a mutant whose proof fails. A proved one gets the default.
QUICK = 2


def source_of(proof):
    return Path(inspect.getfile(proof.learner)).read_text(encoding="utf-8")


def edited(proof, text):
    """The same proof, of the learner in this text. The text is saved in the working folder."""
    path = Path(f"edited_{len(list(Path().glob('edited_*.py')))}.py").resolve()
    path.write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    twin = copy.copy(proof)
    twin.learner = getattr(module, proof.learner.__name__)
    return twin


def is_proved(proof):
    try:
        return prove(translate(proof, proof.claims()[-1]).theorem).verdict == "proved"
    except cp.InputError:  # it has left the subset
        return False


def outcomes(name):
    """For each mutant of the learner, whether it is proved and whether `check` passes it."""
    proof, text = PROOFS[name], source_of(PROOFS[name])
    if not is_proved(edited(proof, text)):
        raise SystemExit(
            f"{name} is not proved with no mutation, so no outcome would mean anything"
        )
    for mutant in mutants(name, text):
        if mutant.name.startswith(f"{name} {name}."):
            twin = edited(proof, mutant.applied_to(text))
            proved = is_proved(twin)
            passes = cp.check(twin.learner, budget=None if proved else QUICK, timeout=2).ok
            print(f"proved: {proved}, passes: {passes}, {mutant.name}", file=sys.stderr)
            yield proved, passes


def figures():
    for name in PROOFS:
        counts = Counter(outcomes(name))
        broken, missed = counts[False, False] + counts[True, False], counts[True, False]
        passing = counts.total() - broken
        yield Figure(
            f"`{name}`, {counts.total()} mutants: those that fail `check` and are not proved",
            f"{broken - missed} of {broken}",
            result=f"pass `check`: {passing}; of those, proved: {counts[True, True]}",
            target="all",
            met=not missed,
        )
