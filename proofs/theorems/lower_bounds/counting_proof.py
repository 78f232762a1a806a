"""The counting lemma: q queries identify at most 1 + R + … + R^(q−1) targets.

Fix a deterministic learner, and a teacher whose reply depends only on the game so far and the
target. Their games make a tree of histories, which branches at most R ways.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import powers, sets
from clusterproof.proofs.axioms.powers import geometric
from clusterproof.proofs.axioms.sets import (
    Item,
    Labelling,
    Set,
    fullest,
    label,
    labelled,
    member,
    minus,
    size,
)
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Term, between, constant, implies
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole

Target = Item


class History(Term):
    """The replies so far, which decide the learner's next proposal."""


R = constant("R", Int)
#: The targets for which the next proposal is accepted, and the number of each other one's reply.
accepted = Function("accepted", [History], Set)
replies = Function("replies", [History], Labelling)
after = Function("after", [History, Int], History)
#: The targets that the learner finds within so many more queries.
found = Function("found", [History, Int], Set)

TREE = Model("tree")


@TREE.rule
def one_target(h: History, x: Target, y: Target) -> Bool:
    """A proposal is accepted for one target at most."""
    return implies(member(x, accepted(h)) & member(y, accepted(h)), x == y)


@TREE.rule
def numbered(h: History, x: Target) -> Bool:
    """The replies that reject a proposal are numbered from 0 to R − 1."""
    return implies(~member(x, accepted(h)), between(0, label(replies(h), x), R))


@TREE.rule
def found_means(h: History, q: Int, j: Int, x: Target) -> Bool:
    """Definition: a target found within q ≥ 1 queries is accepted now, or found within q − 1 more
    after its reply j."""
    later = implies(label(replies(h), x) == j, member(x, found(after(h, j), q - 1)))
    return implies(member(x, found(h, q)), (q >= 1) & (member(x, accepted(h)) | later))


@lemma(induction="q")
def counting(h: History, q: Int) -> Argument:
    """If each proposal has at most R ≥ 1 rejecting replies, then in q queries a deterministic
    learner identifies at most 1 + R + … + R^(q−1) targets."""
    rest = minus(found(h, q), accepted(h))
    j = fullest(rest, replies(h), R)
    return Argument(
        given=[R >= 1],
        show=size(found(h, q)) <= geometric(R, q),
        by=[
            found_means(h, q, j, ...),
            sets.size_is_natural(found(h, q)),
            powers.geometric_means(R, q),
            one_target(h, ..., ...),
            sets.two_members(accepted(h)),
            sets.minus_means(found(h, q), accepted(h)),
            sets.union_size(accepted(h), rest, found(h, q)),
            numbered(h, ...),
            pigeonhole(rest, replies(h), R, geometric(R, q - 1)),
            sets.labelled_means(rest, replies(h), j),
            sets.subset_size(labelled(rest, replies(h), j), found(after(h, j), q - 1)),
            counting(after(h, j), q - 1),
        ],
        fails=[claiming(size(found(h, q)) < geometric(R, q)), without(numbered)],
        base_fails=[without(found_means)],
        example=[R == 2],
    )


@lemma
def few_replies(m: Int, c: Int, s: Int) -> Argument:
    """C(c, 2) + s ≤ C(m, 2) if s ≤ c and c + s ≤ m. The left side counts the merges and splits of
    c clusters on m points, where s clusters have more than one point."""
    return Argument(
        given=[c >= 1, between(0, s, c + 1), enough_points := c + s <= m],
        show=c * (c - 1) + 2 * s <= m * (m - 1),
        fails=[without(enough_points, instead=c <= m)],
    )


ENTRIES = [
    theorem("counting.theorem.targets", counting, PAPER),
    theorem("counting.theorem.replies", few_replies),
]
