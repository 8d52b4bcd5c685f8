"""What a test of a value's class leaves of its type."""

from __future__ import annotations

from refute.semantic.inference import (
    extensions,
    hierarchy,
    live_values,
    namespaces,
    outside_stores,
    overrides,
    type_forms,
)
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame, evaluates
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    REPLACED,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Signature,
    Type,
    Value,
    join,
)
from refute.syntax import terms as t
from refute.syntax.terms import last_name

NARROWS = ("TypeGuard", "TypeIs")
INSPECTORS = ("isinstance", "issubclass", "type", "hasattr", "getattr", "dir", "callable", "iter")


@evaluates(t.InstanceOf)
def instance_of(at: Frame, term: t.InstanceOf) -> Type:
    return join([_instance(cls) for cls in _classes(at.value(term.classes))])


def _classes(values: Type) -> list[Value]:
    found: list[Value] = []
    for value in type_forms.options(values or UNKNOWN):
        if type(value) is Instance and value.items is not None:
            found += [each for item in value.items for each in _classes(item)]
        else:
            found.append(value)
    return found


def _instance(cls: Value) -> Type:
    if type(cls) is not ClassObject or cls.cls.qualified in ("builtins.type", "builtins.object"):
        return (NONE,) if cls is NONE else UNKNOWN
    return (Instance(cls.cls, False),)


@evaluates(t.Suspected)
def suspected(at: Frame, term: t.Suspected) -> Type:
    values, asked = at.value(term.value), instance_of(at, t.InstanceOf(term.classes))
    stated = [value for value in values if type(value) is Instance and value.basis]
    is_plain = all(type(v) is Instance and v.cls.package == "builtins" for v in (*stated, *asked))
    classes = _classes(at.value(term.classes))
    if stated and is_plain and not any(_is(at, value, cls) for value in stated for cls in classes):
        # The author expects something that the annotation rules out, so it does not hold.
        return UNKNOWN
    return join([values, asked])


@evaluates(t.Narrowed)
def narrowed(at: Frame, term: t.Narrowed) -> Type:
    values, classes = at.value(term.value), _classes(at.value(term.classes))
    if not term.holds:
        sure = [cls for cls in classes if type(cls) is ClassObject and cls.exact]
        return tuple(value for value in values if not any(_is(at, value, cls) for cls in sure))
    if at.is_sceptical and all(_is_ruled_out_before(at, term.value, cls) for cls in classes):
        return NEVER
    found: list[Type] = [
        (value,) for value in values if any(_is(at, value, cls) for cls in classes)
    ]
    for cls in classes:
        if any(not _is(at, value, cls) and value is not NONE for value in values) or not found:
            found.append(_instance(cls))
            if type(cls) is ClassObject:
                found.append(tuple(v for v in values if _may_be_both(at, v, cls)))
    return join(found)


def _is_ruled_out_before(at: Frame, ref: t.Ref, cls: Value) -> bool:
    """Whether an earlier branch took all of this class, as one for Python 2's `unicode` does."""
    term, asked = at.terms[ref], _instance(cls)[0]
    if type(term) is t.Narrowed and not term.holds:
        taken = _classes(at.value(term.classes))
        if any(_is(at, asked, each) for each in taken if type(each) is ClassObject and each.exact):
            return True
    return isinstance(term, t.Narrowed | t.Suspected) and _is_ruled_out_before(at, term.value, cls)


def _is(at: Frame, value: Value, cls: Value) -> bool:
    if type(value) is Instance and type(cls) is ClassObject:
        return hierarchy.derives(at, value.cls, cls.cls)
    return False


def _may_be_both(at: Frame, value: Value, cls: ClassObject) -> bool:
    """Whether a subclass could inherit from each, so that the value keeps its own members too."""
    if type(value) is not Instance:
        is_vague = value is ANY or value is NONE or type(value) is Signature
        return not is_vague and cls.cls.package != "builtins"
    if hierarchy.derives(at, cls.cls, value.cls):
        return False
    if value.cls.package == "builtins" and not cls.cls.package:
        # The subclasses of the project's own class are searched anyway.
        return outside_stores.is_abstract(at, cls.cls)
    return not all(each.live and each.live.table["is_compiled"] for each in (value.cls, cls.cls))


@evaluates(t.Tested)
def tested(at: Frame, term: t.Tested) -> Type:
    """A value that a predicate has looked at may be of any class that it tests for."""
    values = at.value(term.value)
    if at.is_sceptical and term.asked and _is_foreign(at, values, term.asked):
        return REPLACED
    # For `self` the subclasses are searched anyway.
    if ANY in values or all(type(value) is Instance and value.is_self for value in values):
        return values
    if at.reads_bodies and all(type(value) in (ClassObject, Function) for value in values):
        return values  # a decorator that looks at what it was given still has just that
    if term.asked:
        # Asking for a name that its class has tells nothing new.
        return (
            values
            if all(_has(at, each, term.asked) for each in values if each is not NONE)
            else UNKNOWN
        )
    if not term.predicate:
        return UNKNOWN
    return UNKNOWN if any(_narrows(at, each) for each in at.value(term.predicate)) else values


def _is_foreign(at: Frame, values: Type, name: str) -> bool:
    """Whether it is `self`, and only a subclass in another project can have the name."""
    if not all(type(v) is Instance and v.is_self and not _has(at, v, name) for v in values):
        return False
    return not overrides.classes_having(at, name) and not outside_stores.stores(at, name)


def _has(at: Frame, value: Value, name: str) -> bool:
    if type(value) is Module and value.is_live:
        return name in at.env.oracle.module(value.name).get("members", ())
    order = hierarchy.mro(at, value.cls) if type(value) is Instance else []
    own = [cls for cls in order if type(cls) is SourceClass]
    is_own = any(namespaces.states(at, c, name) or namespaces.self_stores(at, c, name) for c in own)
    return is_own or namespaces.holder_of(at, order, name) is not None


def is_ruled_out(call: Frame, guard: int) -> bool:
    """Whether one call's arguments decide against a place, as in a decorator with options."""
    while guard:
        found = call.scope.unit.guards[guard]
        if found.test > 0 and _outcome(call, found.test) is (not found.holds):
            return True
        guard = found.outer
    return False


def _outcome(call: Frame, test: t.Ref) -> bool | None:
    match call.terms[test]:
        case t.Truth((operand,), "Not"):
            inner = _outcome(call, operand)
            return None if inner is None else not inner
        case t.Truth((left, right), "Is" | "IsNot" as operator) if call.value(right) == (NONE,):
            is_given = _is_given(call, left)
            return None if is_given is None else is_given == (operator == "IsNot")
        case t.Call(callee, (only,)) if last_name(call.terms, callee) == "callable":
            return _is_given(call, only)
    return _is_given(call, test)


def _is_given(call: Frame, ref: t.Ref) -> bool | None:
    """True for a parameter that got a function or a class, False for one that is None."""
    values = call.value(ref) if type(call.terms[ref]) is t.Argument else UNKNOWN
    position = call.terms[ref][0] if values != UNKNOWN else None
    if values == (NONE,):
        return False if call.binding and position not in call.binding.named else None
    return True if values and all(type(v) in (Function, ClassObject) for v in values) else None


def _narrows(at: Frame, predicate: Value, depth: int = 0) -> bool:
    """Whether a function is stated or seen to look at the class of what it is given."""
    stated = [predicate] if type(predicate) is Function else []
    code = predicate.scope if type(predicate) is Function else None
    if type(predicate) is LiveFunction:
        if predicate.entry["module"] in ("genericpath", "posixpath", "builtins", "re"):
            return False
        stated = live_values.declared(at, predicate)
        code = live_values.code_of(at, predicate.entry) if "code" in predicate.entry else None
    for function in stated:
        assert function.scope.parent
        if last_name(at.visit(function.scope.parent).terms, function.definition.returns) in NARROWS:
            return True
    if code is None or code.file.is_stub:
        # A library's compiled test of one value can hardly be about anything but its class.
        return type(predicate) is LiveFunction and at.env.installed.has(
            extensions.package_of(predicate)
        )
    return _inspects_parameter(at.visit(code, TRUSTING), depth)


def _inspects_parameter(body: Frame, depth: int) -> bool:
    first = int(bool(namespaces.method_kind(body.scope)))
    given = {
        ref
        for ref, term in enumerate(body.terms)
        if type(term) is t.Argument and term.position == first
    }
    for ref, term in enumerate(body.terms):
        if isinstance(term, t.Suspected | t.Tested | t.NotNone | t.Held) and term.value in given:
            given.add(ref)
        elif type(term) is t.Attribute and term.receiver in given:
            if term.name == "__class__" or any(
                g.may_catch_false_name for g in body.scope.unit.guards
            ):
                return True
        elif type(term) is t.Call and term.arguments[:1] and term.arguments[0] in given:
            if last_name(body.terms, term.callee) in INSPECTORS:
                return True
            if depth < 2 and any(
                _narrows(body, each, depth + 1) for each in body.value(term.callee)
            ):
                return True
    return False
