"""From a learner's Python source to the obligations that prove its claims. All of it is trusted.

The source is run on symbols in place of values. Both sides of an `if` are run and then merged. A
loop is run for one arbitrary turn, and so is the game. Whatever must hold on the way becomes a
goal. Read `values.py` and `run.py` first, and `game.py` for how it all starts.
"""
