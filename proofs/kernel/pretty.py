"""Formulas in the usual notation, for people. No solver is given this text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from clusterproof.proofs.kernel.terms import Bool, Function, Literal, Term, bound_symbols, subterms

# Each operator's sign, and how tightly it binds.
_SIGNS = {
    "=>": (" ⇒ ", 1), "iff": (" ⇔ ", 1), "or": (" ∨ ", 2), "xor": (" ⊕ ", 2), "and": (" ∧ ", 3),
    "=": (" = ", 4), "<": (" < ", 4), "<=": (" ≤ ", 4), ">": (" > ", 4), ">=": (" ≥ ", 4),
    "+": (" + ", 5), "-": (" − ", 5), "*": ("·", 6), "div": (" div ", 6), "mod": (" mod ", 6),
}  # fmt: skip
_LOOSEST, _COMPARISON, _TIGHTEST = 1, 4, 7


def spellings(*terms: Term) -> dict[object, str]:
    """The name of each free symbol. Where different symbols share one, primes tell them apart."""
    everything = list(subterms(*terms))
    bound = bound_symbols(everything)
    names: dict[object, str] = {}
    taken: set[str] = set()
    for op in dict.fromkeys(term.op for term in everything):
        if isinstance(op, Function) and op not in bound:
            names[op] = _primed(op.name, taken)
    return names


def _primed(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "′"
    taken.add(name)
    return name


def readable(term: Term, names: Mapping[object, str] | None = None) -> str:
    """The term in the usual notation. Give several terms the same `names`, from `spellings`."""
    return _readable(term, spellings(term) if names is None else names, 0)


def _readable(term: Term, names: Mapping[object, str], context: int) -> str:
    """It is put in parentheses if it binds no tighter than `context`."""

    def parts(terms: Sequence[Term], context: int = 0) -> list[str]:
        return [_readable(each, names, context) for each in terms]

    op, args = term.op, term.args
    if isinstance(op, Literal):
        return str(op.value)
    if isinstance(op, Function):
        name = names.get(op, op.name)
        return f"{name}({', '.join(parts(args))})" if args else name
    match op:
        case "to_real":
            return _readable(args[0], names, context)
        case "not" if args[0].op == "=":
            text, binds = " ≠ ".join(parts(args[0].args, _COMPARISON)), _COMPARISON
        case "not":
            return f"¬{_readable(args[0], names, _TIGHTEST)}"
        case "ite":
            text, binds = "if {} then {} else {}".format(*parts(args)), _LOOSEST
        case "forall" | "exists":
            *variables, body = args
            # A variable must not read as if it were an outer symbol that the body mentions.
            taken = {names[each.op] for each in subterms(body) if each.op in names}
            own: dict[object, str] = {v.op: _primed(vars(v.op)["name"], taken) for v in variables}
            sign, inside = "∀" if op == "forall" else "∃", _readable(body, {**names, **own}, 0)
            text, binds = f"{sign}{', '.join(own.values())}. {inside}", _LOOSEST
        case _:
            sign, binds = _SIGNS["iff" if op == "=" and type(args[0]) is Bool else op]
            text = sign.join(parts(args, binds))
    return f"({text})" if binds <= context else text


def brief(term: Term, limit: int) -> str:
    """The term in the usual notation, with its middle left out if it is longer than `limit`."""
    text = readable(term)
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-limit // 2 :]}"


def counted(noun: str, count: int) -> str:
    """The count with its noun, as in "1,200 axioms"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
