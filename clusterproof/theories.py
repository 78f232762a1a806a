"""What is known of the game, the library and the built-in classes, for your lemmas and hints.

docs/source-proofs.md explains it. Each name is a module: its symbols, and its axioms to cite.
"""

from clusterproof.proofs.axioms import flats, game, partitions, powers, sets, sums
from clusterproof.proofs.library import classes, clusterings, numbers, problems, spans, symbols
from clusterproof.proofs.library.theories import theories_of
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole
from clusterproof.proofs.theorems.game.proof import (
    always_a_reply,
    merge_keeps_pure,
    pure_is_not_split,
)

__all__ = [
    "always_a_reply",
    "classes",
    "clusterings",
    "flats",
    "game",
    "merge_keeps_pure",
    "numbers",
    "partitions",
    "pigeonhole",
    "powers",
    "problems",
    "pure_is_not_split",
    "sets",
    "spans",
    "sums",
    "symbols",
    "theories_of",
]
