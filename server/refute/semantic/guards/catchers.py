"""Whether a decorator, a context manager or a helper catches an error of the code that it runs.

Only one that names the error counts. A catch-all, as in a retry, is not there for a false name.
"""

from __future__ import annotations

import builtins
from functools import cache
from typing import TYPE_CHECKING

from refute.semantic.inference import class_lookup
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import ClassObject, Function, Instance, Value
from refute.syntax import terms as t
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


@cache
def names_of(error: str) -> frozenset[str]:
    """The classes that a handler may name in order to catch it, short of a catch-all."""
    order = getattr(getattr(builtins, error, None), "__mro__", ())
    names = {error, *(cls.__name__ for cls in order[:-3])}
    return frozenset(names | ({"ModuleNotFoundError"} if error == "ImportError" else set()))


def decorator_catches(at: Frame, function: Scope, error: str) -> bool:
    assert function.parent
    outer = at.visit(function.parent, TRUSTING)
    return any(catches(outer, ref, error) for ref in function.function.decorators)


def catches(at: Frame, runner: t.Ref, error: str) -> bool:
    names, term = names_of(error), at.terms[runner]
    if type(term) is t.Held:
        return catches(at, term.value, error)
    if type(term) is t.Call:
        if _is_given(at, term, names):
            return True
        runner = term.callee
    return any(_has_handler(at, value, names) for value in at.value(runner))


def _is_given(at: Frame, call: t.Call, names: frozenset[str]) -> bool:
    """As in `ignoring(AttributeError)`."""
    given = list(t.operands(call)[1:])
    given += [item for ref in given if type(d := at.terms[ref]) is t.Display for item in d.items]
    return any(last_name(at.terms, ref) in names for ref in given)


def _has_handler(at: Frame, value: Value, names: frozenset[str]) -> bool:
    if type(value) is Function and not value.scope.file.is_library:
        body = at.visit(value.scope, TRUSTING)
        returned = [
            call for ref in body.scope.unit.returns if type(call := body.terms[ref]) is t.Call
        ]
        if any(_is_given(body, call, names) for call in returned):
            return True
        units = (at.visit(scope, TRUSTING).scope.unit for scope in value.scope.walk())
        return any(not names.isdisjoint(guard.catches) for unit in units for guard in unit.guards)
    if (type(value) is not Instance and type(value) is not ClassObject) or value.cls.package:
        return False
    exits = [m for name in ("__exit__", "__aexit__") for m in class_lookup.lookup(at, value, name)]
    frames = [at.visit(each.scope, TRUSTING) for each in exits if type(each) is Function]
    return any(type(term) is t.Name and term.name in names for f in frames for term in f.terms)
