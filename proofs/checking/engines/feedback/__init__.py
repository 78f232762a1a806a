"""The search that keeps the cases which did something new, and changes them."""
