"""Whether a value fits an annotation, and what that makes of the annotation's type variables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.inference import generics, hierarchy, namespaces, type_forms
from refute.semantic.inference.arguments import Arguments
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.values import (
    ANY,
    NO_LITERAL,
    NONE,
    UNKNOWN,
    ClassObject,
    Form,
    Instance,
    Type,
    Value,
    Variable,
    join,
    unspecific,
)
from refute.syntax.terms import Declared

if TYPE_CHECKING:
    from refute.semantic.inference.frames import Frame

NO, MAYBE, YES = range(3)
Found = dict[str, list[Type]]
PROMOTIONS = {"builtins.float": ("int", "bool"), "builtins.complex": ("int", "float", "bool")}
NOT_MEMBERS = {"__slots__", "__init__", "__class_getitem__", "__doc__"}
GIVE_THE_VARIABLE = {"__next__", "__abs__", "__anext__", "__reversed__"}
SEQUENCES = ("builtins.list", "builtins.tuple")
DEEPEST = 6


def solved(found: Found) -> dict[str, Type]:
    return {name: join(types) for name, types in found.items()}


def fit(at: Frame, annotation: Type, actual: Type, found: Found, depth: int = 0) -> int:
    # The plain options go first, so that `T | None` does not take None for T.
    options = sorted(type_forms.options(annotation or UNKNOWN), key=lambda o: type(o) is Variable)
    answers = set()
    for value in actual or UNKNOWN:
        best = NO
        for option in options:
            best = max(best, _fit(at, option, value, found, depth))
            if best == YES:
                break
        answers.add(best)
    return answers.pop() if len(answers) == 1 else MAYBE


def _fit(at: Frame, form: Value, value: Value, found: Found, depth: int) -> int:
    if type(form) is Variable:
        answer = fit(at, form.bound, (value,), {}, depth + 1) if form.bound else YES
        if answer:
            found.setdefault(form.name, []).append((unspecific(value),))
        return answer
    if type(form) is Form and form.name == "Any":
        return YES
    if type(form) is ClassObject and form.cls.qualified == "builtins.object":
        return YES
    if value is ANY and type(form) is Form and form.name == "Callable" and len(form.args) == 2:
        # What a function takes says nothing of what the other arguments hold.
        return max([MAYBE, *(_unsure(each, found) for each in form.args[1])])
    if value is ANY or depth > DEEPEST:
        return _unsure(form, found)
    if form is NONE:
        return YES if value is NONE else NO
    if type(form) is ClassObject:
        return _fit_class(at, form, value, found, depth)
    if type(form) is Form and form.name == "Literal":
        return _fit_literal(at, form, value)
    if type(form) is Form and form.name == "LiteralString":
        is_text = type(value) is Instance and value.cls.qualified == "builtins.str"
        return YES if is_text else NO
    if type(form) is Form and form.name == "Callable":
        return _fit_callable(at, form, value, found, depth)
    return NO if type(form) is Form and form.name == "Never" else _unsure(form, found)


def _unsure(form: Value, found: Found) -> int:
    for name in type_forms.variables((form,)):
        found.setdefault(name, []).append(UNKNOWN)
    return MAYBE


def _fit_literal(at: Frame, form: Form, value: Value) -> int:
    best = NO
    for allowed in (each for arg in form.args for each in arg):
        if type(allowed) is Form:
            best = max(best, fit(at, (allowed,), (value,), {}))
        elif type(allowed) is not Instance or type(value) is not Instance:
            best = max(best, YES if allowed is value else MAYBE if allowed is ANY else NO)
        elif allowed.cls.qualified == value.cls.qualified:
            if value.literal is NO_LITERAL or allowed.literal is NO_LITERAL:
                best = max(best, MAYBE)
            elif value.literal == allowed.literal:
                return YES
    return best


def _fit_callable(at: Frame, form: Form, value: Value, found: Found, depth: int) -> int:
    if value is NONE:
        return NO
    if type(value) is Instance and not _has(at, value.cls, "__call__"):
        return NO if value.exact or value.cls.package else _unsure(form, found)
    if len(form.args) == 2 and type_forms.variables(form.args[1]):
        gives = at.result(value, Arguments(spreads=True, unpacks=True))
        if not fit(at, form.args[1], gives, found, depth + 1):
            _unsure(form, found)
    return MAYBE


def _fit_class(at: Frame, form: ClassObject, value: Value, found: Found, depth: int) -> int:
    cls, static = form.cls, form.cls.static
    is_protocol = static is not None and "Protocol" in hierarchy.bases(at, static).forms
    if cls.qualified == "builtins.type":
        if type(value) is not ClassObject:
            return NO if value is NONE or type(value) is Instance else _unsure(form, found)
        made = (Instance(value.cls, False),)
        return fit(at, form.args[0], made, found, depth + 1) if form.args else YES
    if type(value) is not Instance:
        if value is NONE:
            return MAYBE if cls.name in ("Hashable", "NoneType") else NO
        return _unsure(form, found) if is_protocol or cls.package in ("types", "typing") else NO
    if value.cls.name in PROMOTIONS.get(cls.qualified, ()):
        return YES
    if hierarchy.derives(at, value.cls, cls):
        return _fit_arguments(at, form, value, found, depth)
    if static is not None and is_protocol:
        return _fit_protocol(at, form, static, value, found, depth)
    if static is not None and hierarchy.has_form(at, cls, "TypedDict"):
        return MAYBE if value.cls.name == "dict" else NO
    is_vague = not hierarchy.is_complete(hierarchy.mro(at, value.cls)) or not value.cls.static
    if is_vague or (not value.exact and hierarchy.derives(at, cls, value.cls)):
        return _unsure(form, found)
    return NO


def _fit_arguments(at: Frame, form: ClassObject, value: Instance, found: Found, depth: int) -> int:
    static = form.cls.static
    if not form.args or static is None:
        return YES
    wanted = form.args
    if form.cls.qualified == "builtins.tuple" and wanted[-1] != (type_forms.ELLIPSIS,):
        if value.items is not None and len(value.items) != len(wanted):
            return MAYBE if len(wanted) > 1 and type_forms.variables((form,)) else NO
        held = list(value.items or [(*value.args, UNKNOWN)[0]] * len(wanted))
        limit = YES if value.items is not None else MAYBE
    else:
        solution = generics.seen_as(at, value, static) or {}
        held = [solution.get(name, UNKNOWN) for name in hierarchy.bases(at, static).variables]
        limit = YES
    pairs = zip(wanted, held, strict=False)
    answer = min([limit, *(fit(at, want, have, found, depth + 1) for want, have in pairs)])
    # What a container holds is less sure than what it is.
    return answer or (NO if value.cls.package == "builtins" else _unsure(form, found))


def _fit_protocol(
    at: Frame, form: ClassObject, protocol: SourceClass, value: Instance, found: Found, depth: int
) -> int:
    parts = [c for c in hierarchy.static_mro(at, protocol) if c.qualified != "builtins.object"]
    units = [hierarchy.home(at, part).scope.unit for part in parts]
    names = {name for unit in units for name in (*unit.final, *unit.fields)} - NOT_MEMBERS
    if not all(_has(at, value.cls, name) for name in names):
        is_sure = value.exact or value.cls.package == "builtins"
        return NO if is_sure and value.cls.static else _unsure(form, found)
    if not form.args:
        # Two protocols may differ only in the value of an attribute.
        home = hierarchy.home(at, protocol)
        fields = [(name, home.terms[ref]) for name, ref in home.scope.unit.fields.items()]
        stated = [(name, home.value(t.annotation)) for name, t in fields if type(t) is Declared]
        fits = (fit(at, want, at.member(value, name), {}, depth + 1) for name, want in stated)
        return min(fits, default=YES)
    # The variable of `SupportsIter` is the iterator, and that of `Iterable` is its item.
    is_result = names < GIVE_THE_VARIABLE or protocol.name == "SupportsIter"
    if len(form.args) == 1 and len(names) == 1 and is_result:
        gives = at.method_result(value, names.pop())
        return fit(at, form.args[0], gives, found, depth + 1) or _unsure(form, found)
    is_sequence = names == {"__len__", "__getitem__"} and value.cls.qualified in SEQUENCES
    if value.args and (is_sequence or names == {"__iter__"}):
        gives = at.each(at.method_result(value, "__iter__"), type(at).method_result, "__next__")
        return fit(at, form.args[0], gives, found, depth + 1) or _unsure(form, found)
    return _unsure(form, found)


def _has(at: Frame, cls: Class, name: str) -> bool:
    order = hierarchy.mro(at, cls)
    if namespaces.holder_of(at, order, name) or not hierarchy.is_complete(order):
        return True
    return any(namespaces.states(at, each, name) for each in hierarchy.static_mro(at, cls))
