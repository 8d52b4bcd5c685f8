"""Whether a condition tests the environment, itself or through the flags that it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.guards import catchers, nesting
from refute.semantic.inference import call_sites, hierarchy, modules, namespaces
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import (
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Value,
)
from refute.syntax import terms as t
from refute.syntax.terms import last_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

ABOUT_ENVIRONMENT = re.compile(
    r"(?i:(^|_)(version(_?info)?|hexversion|platform|windows|win(32|64)?|linux|darwin|mac(os)?|osx"
    r"|posix|unix|cygwin|pypy|cpython|jython|py\d+\w*|python\d+|type_checking|mypy|installed"
    r"|available|implementation|find_spec|signature|getfullargspec|importorskip|sysconfig)($|_))"
    r"|^_*(HAS|HAVE|USE|USING|IS|SUPPORTS?)_|_(V\d|GE|GT|LE|LT)(_|\d|$)"
)
ABOUT_PLATFORM = re.compile(
    r"(?i)^(platform|name)$|(^|_)(win(dows|32)?|linux|darwin|mac(os)?|posix)$"
)
TELLING = {("os", "name"), ("os", "uname"), ("sys", "frozen")}
INSPECTS = re.compile(
    r"^(hasattr|getattr|dir)$|fields|members|hints|arg|param|accepts|supports|has_"
)
DATA = (t.Call, t.Attribute, t.Index, t.Item, t.Display)
Place = tuple["Scope", t.Ref]
Seen = set[Place]


def is_about_platform(scope: Scope, ref: t.Ref) -> bool:
    """Whether a test names the operating system, and nothing else."""
    terms, pending, names = scope.unit.terms, [ref], set()
    for each in pending:
        if isinstance(term := terms[each], t.Name | t.Attribute | t.Imported):
            names.add(last_name(terms, each))
        pending += (
            [] if type(term) is t.Attribute and term.name != "startswith" else t.operands(term)
        )
    names.discard("startswith")
    return bool(names) and all(map(ABOUT_PLATFORM.search, names))


def is_never(at: Frame, scope: Scope, ref: t.Ref) -> bool:
    """Whether the test is a flag that is switched off for good, or TYPE_CHECKING."""
    terms = at.visit(scope, TRUSTING).terms
    if last_name(terms, ref) == "TYPE_CHECKING":
        return True
    places = list(_bindings(at, scope, terms[ref])) or [(scope, ref)]
    found = [where.unit.terms[each] for where, each in places]
    return all(type(term) is t.Constant and not term.value for term in found)


def _bindings(at: Frame, scope: Scope, term: t.Term) -> Iterator[Place]:
    if type(term) is t.Name:
        outer = scope.parent or scope
        while outer.parent and (outer.is_class or term.name not in outer.unit.bound):
            outer = outer.parent
        if term.name in at.visit(outer, TRUSTING).scope.unit.rebound:
            yield outer, t.UNKNOWN
        yield from ((outer, ref) for ref in outer.unit.bound.get(term.name, ()))
    elif isinstance(term, t.Imported | t.Attribute):
        frame = at.visit(scope, TRUSTING)
        if isinstance(term, t.Imported):
            owners = modules.resolve(frame, scope.file, term.module)
        else:
            owners = frame.value(term.receiver)
        for owner in owners:
            if type(owner) is Module and owner.file and not owner.file.is_library:
                unit = at.visit(owner.file.scope, TRUSTING).scope.unit
                yield from ((owner.file.scope, ref) for ref in unit.bound.get(term.name, ()))


def _given(frame: Frame, term: t.Term) -> list[Place]:
    """Some of what a parameter, or an attribute of the project's own object, gets."""
    if type(term) is t.Argument:
        return list(_passed(frame, term.position))
    found: list[Place] = []
    if type(term) is not t.Attribute:
        return found
    owners = [v for v in frame.value(term.receiver) if isinstance(v, Instance | ClassObject)]
    for cls in (each for owner in owners for each in hierarchy.mro(frame, owner.cls)):
        if type(cls) is SourceClass:
            bound = hierarchy.home(frame, cls).scope.unit.bound.get(term.name, ())
            found += [(cls.scope, ref) for ref in bound]
            found += namespaces.self_stores(frame, cls, term.name)
    return found


def _passed(frame: Frame, position: int) -> Iterator[Place]:
    function = frame.scope
    parameter = function.function.parameters[position]
    if function.parent and parameter.default != t.NOTHING:
        yield function.parent, parameter.default
    place = position - bool(namespaces.method_kind(function))
    calls = (
        frame.read_whole(function.file).calls(call_sites.call_name(function)) if place >= 0 else []
    )
    for caller, site in calls:
        call = caller.unit.terms[site.term]
        assert type(call) is t.Call
        named = [ref for name, ref in call.keywords if name == parameter.name]
        yield from ((caller, ref) for ref in named or call.arguments[place : place + 1])


def _may_be_flag(scope: Scope, ref: t.Ref) -> bool:
    """Data often stems from the environment in some way, and says nothing about its names."""
    terms = scope.unit.terms
    if ref <= 0:
        return False
    named = term.callee if type(term := terms[ref]) is t.Call else ref
    return not isinstance(term, DATA) or bool(ABOUT_ENVIRONMENT.search(last_name(terms, named)))


def is_about_environment(
    at: Frame, scope: Scope, ref: t.Ref, seen: Seen, is_tested: bool = True
) -> bool:
    """`is_tested` if the term's own value is, and not something that is computed from it."""
    if ref <= 0 or (scope, ref) in seen or len(seen) > 200:
        return False
    seen.add((scope, ref))
    frame, unit = at.visit(scope, TRUSTING), scope.unit
    term, name = unit.terms[ref], last_name(unit.terms, ref)
    if ABOUT_ENVIRONMENT.search(name) or _is_set_by_trial(at, scope, ref, seen):
        return True
    if type(term) is t.Attribute and (last_name(unit.terms, term.receiver), name) in TELLING:
        return True
    if type(term) is t.Truth and last_name(unit.terms, term.parts[-1]) == "modules":
        return True
    if _inspects(frame, term, name):
        return True
    if type(term) is t.FunctionDef:
        body = at.visit(scope.child(term.body), TRUSTING).scope
        caught = {
            n for guard in body.unit.guards if guard.may_catch_false_name for n in guard.catches
        }
        if caught & catchers.names_of("ImportError") or (caught and not term.parameters):
            return True
        return any(is_about_environment(at, body, each, seen) for each in body.unit.returns)
    inner = [term.definition] if type(term) is t.Decorated else t.operands(term)
    places = [*((scope, each) for each in inner), *_bindings(at, scope, term)]
    given = [place for place in _given(frame, term) if _may_be_flag(*place)] if is_tested else []
    is_tested &= not isinstance(term, DATA)
    return any(is_about_environment(at, *place, seen, is_tested) for place in places) or any(
        is_about_environment(at, *place, seen) for place in given
    )


def _inspects(frame: Frame, term: t.Term, name: str) -> bool:
    """Whether the term looks into a module, class, function or library object for what it has."""
    if type(term) is t.Call and term.arguments and INSPECTS.search(name):
        subjects = frame.value(term.arguments[0])
        if name in ("hasattr", "dir") and any(map(_is_library_object, subjects)):
            return True
    elif type(term) is t.Attribute and name.startswith("__") and name != "__name__":
        subjects = frame.value(term.receiver)
    elif type(term) is t.Namespace:
        subjects = frame.value(term.owner)
    else:
        return False
    return any(
        isinstance(each, Module | ClassObject | Function | LiveFunction) for each in subjects
    )


def _is_library_object(value: Value) -> bool:
    return type(value) is Instance and bool(value.cls.package)


def _is_set_by_trial(at: Frame, scope: Scope, ref: t.Ref, seen: Seen) -> bool:
    """Whether a flag got this value inside a `try` or a test of the environment."""
    if type(scope.unit.terms[ref]) not in (t.Constant, t.Imported, t.Merge):
        return False
    guard = scope.unit.conditional.get(ref, 0)
    return any(
        each.elsewhere
        or each.may_catch_false_name
        or is_about_environment(at, where, each.test, seen)
        for where, each in nesting.chain(scope, guard)
        if where is scope and guard
    )
