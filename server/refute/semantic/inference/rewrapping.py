"""Whether the project puts something else in the place of a class's methods."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.inference import aliasing, class_making, hierarchy, openness, outside_stores
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import ClassObject, Function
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


def is_written_by_maker(at: Frame, cls: Class, name: str) -> bool:
    """Whether its metaclass or decorator defines a function of this name as it makes the class."""
    if type(cls) is not SourceClass or cls.package or not openness.made_openness(at, cls):
        return False
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    scopes = (at.visit(s, TRUSTING).scope for each in _makers(at, cls, own) for s in each.walk())
    functions = (x for s in scopes if s.is_function for x in s.unit.terms)
    return any(type(term) is t.FunctionDef and term.name == name for term in functions)


def _is_rewrapped(at: Frame, cls: SourceClass) -> bool:
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    getters = [s for each in own for s in _methods(at, each, "__getattribute__")]
    if any(map(_tests_for_functions, getters)):
        return True
    makers = _makers(at, cls, own) if openness.made_openness(at, cls) else ()
    scopes = (at.visit(inner, TRUSTING).scope for each in makers for inner in each.walk())
    return any(map(_wraps_each, scopes)) or _is_handed_to_wrapper(at, cls)


def _is_handed_to_wrapper(at: Frame, cls: SourceClass) -> bool:
    stores = outside_stores.stores_from_outside(at, DYNAMIC)
    reached = (
        outside_stores.reached(at, writer, store, ClassObject(cls))
        for writer, store in stores
        if _wraps_each(writer.scope)
    )
    return any(type(each) is ClassObject for receivers in reached for each in receivers)


def _wraps_each(scope: Scope) -> bool:
    return _tests_for_functions(scope) and _stores_by_key(scope)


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
