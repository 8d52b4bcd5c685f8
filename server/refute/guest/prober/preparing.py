"""Finds the methods that may give a new object the state which another of its methods reads."""

from __future__ import annotations

import dis
import inspect
from typing import Any

MOST = 4
FILLERS = {
    "add",
    "append",
    "extend",
    "update",
    "setdefault",
    "put",
    "commit",
    "write",
    "write_text",
}
FILLERS |= {"dump", "STORE_SUBSCR"}
EMPTIERS = {"clear", "close", "aclose", "pop", "remove", "unlink", "DELETE_SUBSCR"}


def preparers(owner: type, method: Any) -> dict[str, Any]:
    """By name, the likeliest first."""
    members = (pair for base in owner.__mro__[::-1] for pair in vars(base).items())
    functions = {name: each for name, each in members if inspect.isfunction(each)}
    fields = {name for each in functions.values() for name in _uses(each, {})[1]}
    read = _uses(method, functions)[0] & fields
    ranks = {}
    for name, each in functions.items():
        if not name.startswith("_") and inspect.unwrap(each) is not method:
            used, assigned = _uses(each, functions)
            if used & read and (assigned & read or used & FILLERS):
                ranks[name] = bool(used & EMPTIERS), -len(assigned & read), -len(used & read)
    return {name: functions[name] for name in sorted(ranks, key=ranks.__getitem__)[:MOST]}


def _uses(function: Any, methods: dict[str, Any]) -> tuple[set[str], set[str]]:
    """The names and operations in it and in the `methods` that it calls, and what they assign."""
    used: set[str] = set()
    assigned: set[str] = set()
    codes = [getattr(inspect.unwrap(function), "__code__", None)]
    for code in filter(None, codes):
        steps = list(dis.get_instructions(code))
        used.update(code.co_names, (step.opname for step in steps))
        assigned.update(step.argval for step in steps if step.opname == "STORE_ATTR")
        called = (methods[name].__code__ for name in code.co_names if name in methods)
        codes += [
            each for each in (*called, *filter(inspect.iscode, code.co_consts)) if each not in codes
        ]
    return used, assigned
