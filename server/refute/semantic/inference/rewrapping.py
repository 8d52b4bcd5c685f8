"""Whether the project puts something else in the place of each of a class's methods."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, class_making, hierarchy, openness
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import Function
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

FUNCTION_TESTS = {"callable", "isfunction", "ismethod", "isroutine", "iscoroutinefunction"}
FUNCTION_TESTS |= {"FunctionType", "MethodType", "Callable"}


def is_rewrapped(at: Frame, cls: Class) -> bool:
    if cls.package:
        return False
    frame = hierarchy.home(at, cls)
    return frame.remember("rewrapped", False, _is_rewrapped, frame, cls)


def _is_rewrapped(at: Frame, cls: SourceClass) -> bool:
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    getters = [s for each in own for s in _methods(at, each, "__getattribute__")]
    if any(map(_tests_for_functions, getters)):
        return True
    makers = _makers(at, cls, own) if openness.made_openness(at, cls) else ()
    scopes = (at.visit(inner, TRUSTING).scope for each in makers for inner in each.walk())
    return any(_tests_for_functions(each) and _stores_by_key(each) for each in scopes)


def _makers(at: Frame, cls: SourceClass, own: list[SourceClass]) -> Iterator[Scope]:
    metaclass = class_making.metaclass(at, cls)
    above = hierarchy.mro(at, metaclass) if metaclass else []
    yield from (each.scope for each in above if type(each) is SourceClass)
    for each in own:
        yield from _methods(at, each, "__init_subclass__")
        outer = hierarchy.home(at, each).enclosing()
        for ref in class_making.other_decorators(at, each):
            term = outer.terms[ref]
            found = outer.value(term.callee if type(term) is t.Call else ref)
            yield from (function.scope for function in found if type(function) is Function)


def _methods(at: Frame, cls: SourceClass, name: str) -> list[Scope]:
    frame = hierarchy.home(at, cls)
    found = [term for term in frame.terms if type(term) is t.FunctionDef and term.name == name]
    return [at.visit(cls.scope.child(each.body), TRUSTING).scope for each in found]


def _tests_for_functions(scope: Scope) -> bool:
    terms = scope.unit.terms
    return any(isinstance(x, t.Name | t.Attribute) and x.name in FUNCTION_TESTS for x in terms)


def _stores_by_key(scope: Scope) -> bool:
    """Whether a loop assigns an attribute or an item under the very name that it has come to."""
    unit = scope.unit
    keys = [store.key for store in unit.stores if store.name == DYNAMIC]
    keys += [place[1] for place in aliasing.stored_into(unit) if len(place) > 1]
    items = {ref for ref, term in enumerate(unit.terms) if type(term) is t.Item}
    return not aliasing.aliases(unit, items).isdisjoint(keys)
