"""How far the solver's checks reach, how long they take, and how often cvc5 agrees."""

import time
from collections import Counter
from itertools import combinations

import z3

from benchmarks.measure import Figure, duration
from clusterproof.proofs.ledger import export_smtlib
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.cvc5_cross_check import AGREES, GAVE_UP, cross_checked
from clusterproof.proofs.workers.pool import open_pool

#: The seconds that a direct encoding is given at each size.
PATIENCE = 3


def _closure(p, n):
    """The negated closure step over GF(p), in one formula on bounded integers."""
    x, w, a, b, v = (z3.IntVector(name, n) for name in "xwabv")
    c = z3.Int("c")

    def dot(vector):
        return z3.Sum([s * t for s, t in zip(x, vector, strict=True)]) % p

    u = [(v[i] + w[i] + c * (a[i] - b[i])) % p for i in range(n)]
    ranges = [z3.And(entry >= 0, entry < p) for entry in (*x, *w, *a, *b, *v, c)]
    return [*ranges, dot(w) == 0, dot(a) == dot(b), dot(u) != dot(v)]


def _collinear(k, d):
    """The negated geometric step, in one formula on real coordinates."""
    p, v, times = z3.RealVector("p", d), z3.RealVector("v", d), z3.RealVector("t", k + 1)
    planes = [z3.RealVector(f"h{j}", d + 1) for j in range(k)]
    on = [
        [z3.Sum([h[i] * (p[i] + t * v[i]) for i in range(d)]) + h[d] == 0 for h in planes]
        for t in times
    ]
    return [
        *(s != t for s, t in combinations(times, 2)),
        *map(z3.Or, on),
        *(z3.Not(z3.And(pair)) for row in on for pair in combinations(row, 2)),
        *(z3.Not(z3.And(column)) for column in zip(*on, strict=True)),
    ]


def _reach(encode):
    """The last size that is proved, counting up from 1."""
    for size in range(1, 65):
        solver = z3.Solver()
        solver.set(timeout=PATIENCE * 1000)
        solver.add(encode(size))
        if solver.check() != z3.unsat:
            return size - 1
    return size


def _direct():
    """The reach of each direct encoding, by the part of an id that names its check."""
    reached = {f"gf{p}": f"n = {_reach(lambda n, p=p: _closure(p, n))}" for p in (2, 3, 5)}
    reached["geometry"] = f"k = d = {_reach(lambda size: _collinear(size, size))}"
    return {name: f"one formula, in {PATIENCE} s: {size}" for name, size in reached.items()}


def _decided(pool, listings):
    start = time.perf_counter()
    report = ledger.decide(pool, listings, "", lambda *_: None)
    if not report.ok:
        raise RuntimeError(f"a benchmarked claim does not hold:\n{report!r}")
    return report, duration(time.perf_counter() - start)


def figures():
    proofs = [listing for listing in ledger.published() if listing.has_proof]
    bounded = [each for each in proofs if "coordinates" in each.headings[0].method]
    theorems = [each for each in proofs if each not in bounded]
    direct = _direct()
    with open_pool(1) as pool:
        _, took = _decided(pool, theorems)
        yield Figure(f"the {len(theorems)} theorems for all sizes, with their guards", took)
        for listing in bounded:
            claim = listing.headings[0].claim
            what = f"`{claim}`{' (`--deep`)' * listing.deep}"
            yield Figure(what, _decided(pool, [listing])[1], direct.get(claim.split(".")[2], ""))
        default = [listing for listing in proofs if not listing.deep]
        report, _ = _decided(pool, default)
        checked = cross_checked(
            pool,
            report,
            queries := export_smtlib.about_proofs(pool, default, export_smtlib.proof_queries),
        )
    # Theorems share lemmas, so each script is counted once.
    opinions = {
        query.script: said["opinion"]
        for result in checked
        for query, said in zip(queries[result.claim], result.scope["cvc5"], strict=True)
    }
    counts = Counter(opinions.values())
    against = len(opinions) - counts[AGREES] - counts[GAVE_UP]
    yield Figure(
        f"cvc5, on the {len(opinions)} distinct obligations of the default run",
        f"agrees on {counts[AGREES]}, gives up on {counts[GAVE_UP]}",
        result=f"{against} against",
        target="0 against",
        met=not against,
    )
