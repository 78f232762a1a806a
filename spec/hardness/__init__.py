"""The classes and keyed functions of the cryptographic lower bound."""
