"""Where a name is bound, and whether it is bound yet when it is read."""

from __future__ import annotations

import builtins
import os
from collections.abc import Collection
from enum import Enum, auto
from typing import TYPE_CHECKING

from refute.project.documents import MARKDOWN
from refute.semantic import injected_names, running
from refute.semantic.answers import HELD, Held, Unknown, reason
from refute.semantic.attributes.presence import BOUND_ELSEWHERE, DYNAMIC_MODULE, MODULE_ATTRIBUTES
from refute.semantic.exemptions import assignments
from refute.semantic.guards import nesting
from refute.semantic.inference import class_making, hierarchy, modules, namespaces, openness
from refute.semantic.inference.classes import SourceClass
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import ANY, Module, Value
from refute.syntax import terms as t
from refute.syntax.summary import AFTER_BRANCH, AFTER_HANDLER, AFTER_OWN_HANDLER, NOW, NameSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

INJECTED = reason("injected-name", "other code puts the name into the module or into `builtins`")
EXCERPT = reason("excerpt", "an example need not show where each of its names comes from")
NAME_TESTED = reason("name-tested", "a test of which names exist stands before it")
SWALLOWED = reason("bound-in-with", "a `with` binds it, and may swallow the error that follows")
IN_CLASS_BODY = {"__module__", "__qualname__", "__class__"}
# `site` and Windows add these, so the oracle may not show them.
ADDED_BUILTINS = {"exit", "quit", "help", "copyright", "credits", "license", "WindowsError"}


class Unbound(Enum):
    """Why a name has no value where it is read."""

    NOWHERE = auto()
    LATER = auto()
    DELETED = auto()
    LOCAL = auto()
    SHADOWED = auto()
    """It is local, and hides a name that has a value."""
    FOR_TYPE_CHECKERS = auto()
    AFTER_HANDLER = auto()
    AFTER_OWN_HANDLER = auto()
    AFTER_BRANCH = auto()


BY_HANDLER = {AFTER_HANDLER: Unbound.AFTER_HANDLER, AFTER_OWN_HANDLER: Unbound.AFTER_OWN_HANDLER}


def visible_scopes(at: Frame) -> list[Scope]:
    """Those whose names the frame's scope can read, from the nearest to the module."""
    found, scope = [at.scope], at.scope.parent
    while scope:
        if not scope.is_class:
            found.append(at.visit(scope, TRUSTING).scope)
        scope = scope.parent
    return found


def binder(at: Frame, name: str) -> Scope | None:
    for scope in visible_scopes(at):
        if name in scope.unit.bound:
            return scope
    return None


def binding(at: Frame, site: NameSite) -> Held | Unknown | Unbound:
    if site.when == AFTER_BRANCH:
        # Unless the author counts on an outer import, that branch may be the one always taken.
        hides = any(site.name in each.unit.bound for each in visible_scopes(at)[1:])
        return Unbound.AFTER_BRANCH if hides else HELD
    found = BY_HANDLER.get(site.when) or _binding(at, site)
    return NAME_TESTED if type(found) is Unbound and _is_tested(at, site.guard) else found


def read_too_early(at: Frame, call: t.Ref) -> list[str]:
    """The module's names that one of its own calls needs, and that it binds only afterwards."""
    if not any(refs and refs[0] >= call for refs in reversed(at.scope.unit.bound.values())):
        return []
    found = [
        site.name
        for scope, site in running.run_by(at, at.scope, call)
        if type(site) is NameSite and site.when == NOW and scope.file is at.file
        if running.is_bound_later(at.scope.unit, site.name, call)
        and binder(at.visit(scope, TRUSTING), site.name) is at.scope
    ]
    return [name for name in dict.fromkeys(found) if not _otherwise_bound(at, name, True)]


def is_for_type_checkers(at: Frame, module: Value, name: str) -> bool:
    """Whether one of the project's modules has the name only under `if TYPE_CHECKING`."""
    if type(module) is not Module or module.file is None or module.file.is_library:
        return False
    frame = at.visit(module.file.scope, TRUSTING)
    unit = frame.scope.unit
    if name not in unit.for_type_checkers or "__getattr__" in unit.bound or name in unit.rebound:
        return False
    if unit.is_dynamic or unit.stars or at.notes(module.file).alters_imports:
        return False
    is_assigned = at.is_sceptical and assignments.assigned(at, module, name, False)
    return not is_assigned and not modules.submodule(at, module, name)


def names_in_scope(at: Frame) -> set[str]:
    own = {name for scope in visible_scopes(at) for name in scope.unit.bound}
    return own | (set(_builtins(at)) - ADDED_BUILTINS)


def own_module(at: Frame) -> Module:
    file = at.file
    return Module(file.module, file, (os.path.dirname(file.path),) * file.is_package)


def _binding(at: Frame, site: NameSite) -> Held | Unknown | Unbound:
    name, why = site.name, Unbound.NOWHERE
    scopes = visible_scopes(at)
    for scope in scopes:
        unit = scope.unit
        if name not in unit.bound:
            continue
        if name in unit.for_type_checkers:
            why = Unbound.FOR_TYPE_CHECKERS
        elif site.when != NOW or (scope is not at.scope and not _is_ahead_of(at, scope, name)):
            return HELD
        elif scope is at.scope and _is_deleted(scope, site):
            why = Unbound.DELETED
        elif scope is at.scope and _may_outlast_an_error(at, site):
            return SWALLOWED
        elif scope.is_function:
            hides = any(name in each.unit.bound for each in scopes[1:]) or name in _builtins(at)
            why = Unbound.SHADOWED if hides and scope is at.scope else Unbound.LOCAL
        else:
            why = Unbound.LATER
        if scope.is_function:
            return BOUND_ELSEWHERE if name in unit.elsewhere else why
    return _otherwise_bound(at, name, why is Unbound.LATER) or why


def _is_ahead_of(at: Frame, outer: Scope, name: str) -> bool:
    """Whether the frame's scope is a class's body, which runs before `outer` binds the name."""
    scope = at.scope
    while scope.is_class and scope.parent and scope.parent is not outer:
        scope = scope.parent
    return scope.is_class and running.is_bound_later(outer.unit, name, scope.body.definition)


def _is_deleted(scope: Scope, site: NameSite) -> bool:
    earlier = [scope.unit.terms[ref] for ref in scope.unit.bound[site.name] if ref < site.term]
    return any(type(term) is t.Name and term.name == site.name for term in earlier)


def _may_outlast_an_error(at: Frame, site: NameSite) -> bool:
    """Whether an earlier `with` binds the name, and may swallow the error that ends its block."""
    scope = at.scope
    earlier = [ref for ref in scope.unit.bound[site.name] if ref < site.term]
    around = [nesting.chain(scope, scope.unit.conditional.get(ref, 0)) for ref in earlier]
    managers = [g.runner for each in around for where, g in each if where is scope and g.runner > 0]
    return any(t.last_name(scope.unit.terms, ref) != "open" for ref in managers)


def _otherwise_bound(at: Frame, name: str, is_too_early: bool) -> Held | Unknown | None:
    """By something else than a statement of the scopes that can be seen."""
    module, scopes = at.visit(at.file.scope, TRUSTING), visible_scopes(at)
    if name in module.scope.unit.rebound or _is_implicit(at, name):
        return HELD
    if any(name in scope.unit.elsewhere for scope in scopes):
        return BOUND_ELSEWHERE
    if starred := modules.starred(module, tuple(module.scope.unit.stars), name):
        return DYNAMIC_MODULE if ANY in starred else HELD
    # Importing a submodule binds it in its package.
    if at.file.is_package and modules.submodule(at, own_module(at), name):
        return HELD
    # A notebook's cells may be run in any order.
    is_unordered = is_too_early and at.file.path.endswith(".ipynb")
    if is_unordered or any(scope.unit.is_dynamic for scope in scopes):
        return DYNAMIC_MODULE
    if at.file.around or at.file.path.endswith(MARKDOWN):
        return EXCERPT
    is_given = at.is_sceptical and (_is_prepared(at) or injected_names.is_injected(at, name))
    return INJECTED if is_given else None


def _builtins(at: Frame) -> Collection[str]:
    # Without an oracle, refute's own built-ins are near enough to tell that a name is none.
    return at.env.oracle.module("builtins").get("members") or vars(builtins)


def _is_implicit(at: Frame, name: str) -> bool:
    if name in MODULE_ATTRIBUTES or name in ADDED_BUILTINS or name in _builtins(at):
        return True
    scope: Scope | None = at.scope
    while scope and scope.parent:
        definition = scope.definition
        if type(definition) is t.ClassDef and name in (*IN_CLASS_BODY, *definition.type_parameters):
            return True
        scope = scope.parent
    return injected_names.is_from_host(at, name)


def _is_prepared(at: Frame) -> bool:
    """Whether it is the body of a class whose metaclass may supply names to that."""
    cls = SourceClass.of(at.scope) if at.scope.is_class else None
    metaclass = cls and openness.made_openness(at, cls) and class_making.metaclass(at, cls)
    holder = metaclass and namespaces.holder_of(at, hierarchy.mro(at, metaclass), "__prepare__")
    return bool(holder and holder.package not in ("builtins", "enum"))


def _is_tested(at: Frame, guard: int) -> bool:
    """Whether a condition around it looks at `locals()`, `dir()` or `TYPE_CHECKING`."""
    for scope, each in nesting.chain(at.scope, guard):
        terms = scope.unit.terms
        for ref in t.sources(terms, each.test):
            is_namespace = type(terms[ref]) is t.Namespace and terms[ref][0] == t.UNKNOWN
            if is_namespace or t.last_name(terms, ref) in ("dir", "TYPE_CHECKING"):
                return True
    return False
