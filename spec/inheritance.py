"""Telling when a subclass has changed what an inherited method was written for."""

from __future__ import annotations


def outdated(instance: object, method: str, *basis: str) -> bool:
    """Whether a subclass has overridden one of the `basis` methods, and not `method` with it."""
    for owner in (instance, *type(instance).__mro__):
        defined = getattr(owner, "__dict__", {})
        if method in defined:
            return False
        if any(name in defined for name in basis):
            return True
    return False
