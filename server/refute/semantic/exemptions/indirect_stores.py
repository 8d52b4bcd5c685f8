"""Names that are assigned through a frame, a descriptor, or `setattr` under another name."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic import mentions
from refute.semantic.inference import computed_names, hierarchy, live_values, outside_stores
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Partial,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC, IN_FRAME, CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

HOOKS = ("__set_name__", "__get__", "__set__")


def may_add(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    own = [each for each in hierarchy.mro(at, value.cls) if type(each) is SourceClass]
    if type(value) is Instance and name[:2] != "__" and _is_given_getattr(at, value.cls):
        return True
    return any(
        is_filled_by_callee(at, cls.scope, name)
        or _is_added_by_descriptor(at, cls, name)
        or _is_given_to_setter(at, cls, name)
        for cls in own
    )


def is_filled_by_callee(at: Frame, scope: Scope, name: str) -> bool:
    """Whether its body calls a function that may write the name into the frame of its caller."""
    frame = at.visit(scope, TRUSTING)
    calls = (frame.terms[site.term] for site in scope.unit.sites if type(site) is CallSite)
    callees = dict.fromkeys(each for call in calls for each in frame.value(t.operands(call)[0]))
    bodies = (at.visit(code, TRUSTING) for each in callees for code in _code(at, each))
    return any(
        store.name == IN_FRAME and _may_be(computed_names.of_key(body, store.key), name)
        for body in bodies
        for store in body.scope.unit.stores
    )


def _may_be(names: computed_names.Names, name: str) -> bool:
    return computed_names.ANY_NAME in names or computed_names.matches(names, name)


def _code(at: Frame, callee: Value) -> Iterator[Scope]:
    if type(callee) is Function and not callee.scope.file.is_stub:
        yield callee.scope
    elif type(callee) is LiveFunction and "code" in callee.entry:
        yield from filter(None, [live_values.code_of(at, callee.entry)])


def _is_given_getattr(at: Frame, cls: Class) -> bool:
    target = ClassObject(cls)
    return any(
        type(each) is ClassObject
        for frame, store in outside_stores.stores_from_outside(at, "__getattr__")
        for each in outside_stores.reached(at, frame, store, target)
    )


def _is_added_by_descriptor(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether one of its descriptors makes such a name of a member's, as `get_size`."""
    frame = hierarchy.home(at, cls)
    if not any(member in name for member in frame.scope.unit.final):
        return False
    makers = [term.callee for term in frame.terms if type(term) is t.Call]
    makers += [ref for x in frame.terms if type(x) is t.FunctionDef for ref in x.decorators]
    classes = dict.fromkeys(v.cls for r in makers for v in frame.value(r) if type(v) is ClassObject)
    own = [c for each in classes for c in hierarchy.mro(at, each) if type(c) is SourceClass]
    for each in own:
        at.read_uses(each.scope.file, DYNAMIC)
        for scope, store in each.scope.stores(DYNAMIC):
            is_hook = scope.is_function and scope.function.name in HOOKS
            if is_hook and not outside_stores.is_on_own_receiver(scope, store):
                names = computed_names.of_store(at.visit(scope, TRUSTING), store)
                if computed_names.matches(names, name):
                    return True
    return False


def _is_given_to_setter(at: Frame, cls: SourceClass, name: str) -> bool:
    """As in `put = object.__setattr__`, and then `put(self, "size", 1)`."""
    if not mentions.is_named_in(at, cls.scope.file, name, as_text=True):
        return False
    for scope in cls.scope.walk(name):
        frame = at.visit(scope, TRUSTING)
        for call in (term for term in frame.terms if type(term) is t.Call):
            is_named = any(frame.terms[ref] == (name, "str") for ref in call.arguments[:2])
            if is_named and any(map(_is_setter, frame.value(call.callee))):
                return True
    return False


def _is_setter(callee: Value) -> bool:
    if type(callee) is Partial:
        return any(map(_is_setter, callee.callees))
    return type(callee) is LiveFunction and callee.name in ("setattr", "__setattr__")
