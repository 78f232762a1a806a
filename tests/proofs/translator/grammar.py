"""Writing random code from a table of templates.

In a template, `<int>` is a hole for code of the kind "int". `<int a c>` is the same, where the
names a and c are bound too. A hole on a line of its own is indented as a block.
"""

import re
from textwrap import indent
from typing import NamedTuple

_HOLE = re.compile(r"(^ +)?<([a-z_]+)((?: \w+)*)>", re.MULTILINE)


class Grammar(NamedTuple):
    """Each kind of code has `leaves`, which end a descent, and may have `branches`.

    `bound` gives, for a name that a hole binds, the leaves that it adds to each kind.
    """

    leaves: dict
    branches: dict
    bound: dict
    #: How deep to go below a hole of each kind, if that does not depend on what holds it.
    depths: dict

    def fill(self, template, rng, depth=0, names=()):
        """The template, with random code in each hole."""

        def filled(hole):
            margin, kind, binds = hole.groups()
            scope = tuple(dict.fromkeys((*names, *binds.split())))
            left = self.depths.get(kind, depth)
            chosen = rng.choice(self._options(kind, rng, left, scope))
            return indent(self.fill(chosen, rng, left - 1, scope), margin or "")

        return _HOLE.sub(filled, template)

    def _options(self, kind, rng, depth, scope):
        own = [leaf for name in scope for leaf in self.bound[name].get(kind, ())]
        if own and rng.random() < 0.4:
            return own
        if kind in self.branches and depth > 0 and rng.random() < 0.75:
            return self.branches[kind]
        return [*self.leaves[kind], *own]
