"""All that a `proved` verdict trusts. `pretty.py` and `z3_solver.Inquiry` decide no proof."""
