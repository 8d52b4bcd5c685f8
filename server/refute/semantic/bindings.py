"""Where a name is bound, if it is bound at all."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING

from refute.semantic import mentions
from refute.semantic.answers import HELD, Held, Unknown, reason
from refute.semantic.attributes.presence import BOUND_ELSEWHERE, DYNAMIC_MODULE, MODULE_ATTRIBUTES
from refute.semantic.inference import modules, outside_stores
from refute.semantic.inference.frames import TRUSTING, Frame
from refute.semantic.inference.values import ANY, Module
from refute.syntax import terms as t
from refute.syntax.summary import DYNAMIC

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

INJECTED = reason("injected-name", "other code puts the name into the module or into `builtins`")
IN_EXAMPLE = reason("example-globals", "a test runner may give an example more names")
IN_CLASS_BODY = {"__module__", "__qualname__", "__class__"}
# `site` and Windows add these, so the oracle may not show them.
ADDED_BUILTINS = {"exit", "quit", "help", "copyright", "credits", "license", "WindowsError"}
# What IPython gives to a notebook, or to a script that it runs.
FROM_IPYTHON = {"get_ipython", "display", "In", "Out", "_", "__", "___", "__IPYTHON__"}
FROM_GETTEXT = {"_", "gettext", "ngettext", "pgettext", "npgettext"}


def visible_scopes(at: Frame) -> list[Scope]:
    """Those whose names the frame's scope can read, from the nearest to the module."""
    found, scope = [at.scope], at.scope.parent
    while scope:
        if not scope.is_class:
            found.append(at.visit(scope, TRUSTING).scope)
        scope = scope.parent
    return found


def binder(at: Frame, name: str) -> Scope | None:
    return next((scope for scope in visible_scopes(at) if name in scope.unit.bound), None)


def binding(at: Frame, name: str) -> Held | Unknown | None:
    """None if nothing binds the name at any time."""
    scopes = visible_scopes(at)
    for scope in scopes:
        if name in scope.unit.bound:
            return HELD
    module = at.visit(at.file.scope, TRUSTING)
    if name in module.scope.unit.rebound or _is_implicit(at, name):
        return HELD
    if any(name in scope.unit.elsewhere for scope in scopes):
        return BOUND_ELSEWHERE
    if starred := modules.starred(module, tuple(module.scope.unit.stars), name):
        return DYNAMIC_MODULE if ANY in starred else HELD
    if any(scope.unit.is_dynamic for scope in scopes):
        return DYNAMIC_MODULE
    if at.file.around:
        return IN_EXAMPLE
    return INJECTED if at.is_sceptical and _is_injected(at, name) else None


def names_in_scope(at: Frame) -> set[str]:
    own = {name for scope in visible_scopes(at) for name in scope.unit.bound}
    return own | (_builtins(at) - ADDED_BUILTINS)


def _builtins(at: Frame) -> set[str]:
    # Without an oracle, refute's own built-ins are near enough to tell that a name is none.
    return set(at.env.oracle.module("builtins").get("members") or vars(builtins))


def _is_implicit(at: Frame, name: str) -> bool:
    if name in MODULE_ATTRIBUTES or name in ADDED_BUILTINS or name in _builtins(at):
        return True
    if name in FROM_IPYTHON and (at.file.path.endswith(".ipynb") or name == "get_ipython"):
        return True
    scope: Scope | None = at.scope
    while scope and scope.parent:
        definition = scope.definition
        if type(definition) is t.ClassDef and name in (*IN_CLASS_BODY, *definition.type_parameters):
            return True
        scope = scope.parent
    return False


def _is_injected(at: Frame, name: str) -> bool:
    if name in FROM_GETTEXT and mentions.matches(
        at, "gettext", r"\.install\(|gettext import.*install"
    ):
        return True
    if mentions.matches(at, "__builtins__", rf"""__builtins__\W+{name}\b"""):
        return True
    targets = (Module("builtins", is_live=True), Module(at.file.module, at.file))
    computed = outside_stores.stores_from_outside(at, DYNAMIC)
    for frame, store in (*outside_stores.stores(at, name), *computed):
        owners = [each for each in frame.value(store.receiver) if type(each) is Module]
        if any(outside_stores.may_be(at, each, target) for each in owners for target in targets):
            return True
    return False
