"""Turns the oracle's answers into values, and finds the source or stub behind a live function."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from refute.environment.tables import Entry, ObjectPath
from refute.semantic.inference import (
    hierarchy,
    library_definitions,
    namespaces,
    type_forms,
)
from refute.semantic.inference.classes import LiveClass, SourceClass
from refute.semantic.inference.frames import only
from refute.semantic.inference.values import (
    ANY,
    NEVER,
    NONE,
    UNKNOWN,
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Type,
    Value,
    join,
)
from refute.syntax import terms as t
from refute.syntax.modules import locate

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope
    from refute.semantic.inference.frames import Frame

TYPE_LIKE = ("typing", "typing_extensions", "collections.abc")
TYPE_LIKE_NAMES = ("GenericAlias", "UnionType")


def entry_of(at: Frame, module: str, name: str) -> Entry | None:
    table = at.env.oracle.module(module)
    entry = table.get("members", {}).get(name)
    if entry is None and table.get("serves") and not has_submodule(at, module, name):
        return at.env.oracle.attribute(module, name)
    return entry


def has_submodule(at: Frame, module: str, name: str) -> bool:
    if at.env.location(f"{module}.{name}"):
        return True
    folders = at.env.oracle.module(module).get("folders")
    return bool(folders and locate(name, folders, at.env.listing, (".py",)))


def served_for_submodule(at: Frame, module: str, name: str) -> Type:
    """A package's `__getattr__` may give a function in the place of its module of that name."""
    if not at.env.oracle.module(module).get("serves"):
        return NEVER
    # Once the submodule is imported it hides `__getattr__`, so that cannot be asked.
    below = f"{module}.{name}"
    has_namesake = name in at.env.oracle.module(below).get("members", ())
    return module_member(at, below, name) if has_namesake else NEVER


def module_member(at: Frame, module: str, name: str) -> Type:
    frame = at.env.frame
    return frame.remember((module, name), UNKNOWN, _module_member, frame, module, name)


def _module_member(at: Frame, module: str, name: str) -> Type:
    entry = entry_of(at, module, name)
    if entry is None or entry["kind"] == "absent":
        if has_submodule(at, module, name):
            return NEVER
        # Annotations may name what exists only for type checkers.
        found = stated(at, module, name)
        is_type = all(map(type_forms.is_type, found))
        return found if is_type or "members" not in at.env.oracle.module(module) else NEVER
    if entry["kind"] != "value":
        return value_of(at, entry, module, name)
    path = entry["path"]
    if path[0] in TYPE_LIKE or (path[0] == "types" and path[-1] in TYPE_LIKE_NAMES):
        return stated(at, module, name) or UNKNOWN
    if path[:2] == ["builtins", "None"]:
        return UNKNOWN
    is_alias = path == ["builtins", "str"] and not name.isupper()  # of a type that is in quotes
    if is_alias and (found := stated(at, module, name)) and all(map(type_forms.is_type, found)):
        return found
    return _variable(at, module, name, at.env.live_class(*path))


def stated(at: Frame, module: str, name: str) -> Type:
    found = library_definitions.nested(at.env.declarations(module), [name])
    is_typing = bool(found) and all(scope.file.module in type_forms.MODULES for scope, _ in found)
    if is_typing and (special := type_forms.special(at, name)):
        return special  # a library passes it on from a module of its own
    return join([at.visit(scope).value(ref) for scope, ref in found])


def _variable(at: Frame, module: str, name: str, cls: LiveClass) -> Type:
    """The interpreter shows what a variable holds now; its annotation, what it may hold."""
    found = library_definitions.nested(at.env.declarations(module), [name])
    annotated = [(s, ref) for s, ref in found if type(s.unit.terms[ref]) is t.Declared]
    allowed = join([at.visit(scope).value(ref) for scope, ref in annotated])
    source = None if cls.package != "builtins" and not allowed else at.env.source(module)
    if (ANY in allowed or NONE in allowed) and found[0][0].file.is_stub:
        return UNKNOWN
    if source and name in source.scope.unit.rebound:
        return allowed or UNKNOWN
    if type(one := only(allowed)) is Instance and one.cls.live:
        if one.cls.live is cls.live:
            return allowed
        if namespaces.holder_of(at, hierarchy.mro(at, cls), "__getattr__"):
            return (replace(one, proxy=cls),)
    return (Instance(cls),)


def value_of(at: Frame, entry: Entry, holder: str | LiveClass, name: str) -> Type:
    match entry["kind"]:
        case "module":
            return (Module(entry["name"], is_live=True),)
        case "class":
            return (ClassObject(at.env.live_class(*entry["path"])),)
        case "function":
            bound = entry.get("receiver")
            receiver = only(value_of(at, bound, holder, name)) if bound else None
            return (LiveFunction(entry, holder, name, receiver),)
        case "value" if entry["path"][:2] != ["builtins", "None"]:
            return (Instance(at.env.live_class(*entry["path"])),)
    return UNKNOWN


def path_of(callee: Value | None) -> ObjectPath:
    """Where the oracle finds a library's class or function; empty for anything else."""
    if type(callee) is ClassObject and callee.cls.live:
        return callee.cls.live.path
    if type(callee) is LiveFunction and (holder := callee.holder):
        return (*(holder.path if isinstance(holder, LiveClass) else (holder,)), callee.name)
    return ()


def declared(at: Frame, function: LiveFunction) -> list[Function]:
    """The definitions that state its parameters' and its result's types."""
    frame, key = at.env.frame, ("declared", function.holder, function.name, id(function.entry))
    return frame.remember(key, [], _declared, frame, function)


def _declared(at: Frame, function: LiveFunction) -> list[Function]:
    entry, holder, found = function.entry, function.holder, NEVER
    if isinstance(holder, LiveClass):
        stating = (
            c for c in hierarchy.static_mro(at, holder) if namespaces.states(at, c, function.name)
        )
        if (cls := next(stating, None)) and function.name in cls.scope.unit.final:
            found = at.visit(cls.scope).value(cls.scope.unit.final[function.name])
    elif at.env.stub(holder):
        found = stated(at, holder, function.name)
    if not any(type(each) is Function for each in found):
        file = at.env.declarations(entry["module"])
        places = library_definitions.nested(file, entry["name"].split("."))
        found = join([at.visit(scope).value(ref) for scope, ref in places])
    if not found and isinstance(holder, str) and holder:
        found = stated(at, holder, function.name)
    functions = [each for each in found if type(each) is Function]
    if isinstance(holder, str) and not function.binds and "receiver" not in entry:
        functions = [_on_unseen_receiver(each) for each in functions]
    return functions if len(functions) == len(found) else []


def _on_unseen_receiver(method: Function) -> Function:
    """A compiled method that a module holds is bound, though the oracle shows no receiver."""
    owner = method.scope.parent
    if owner is None or not owner.is_class or method.receiver or method.binds != "instance":
        return method
    return method.bound_to(Instance(SourceClass.of(owner), exact=False))


def code_of(at: Frame, entry: Entry) -> Scope | None:
    """The very `def` that runs when the function is called, which may be a wrapper's."""
    module, path, line = entry["code"]
    file = at.env.source(module or "")
    if file is None or not (file.path == path or path.startswith("<frozen ")):
        return None
    scope, top = file.scope, 0
    while before := [n for n, start in enumerate(scope.unit.lines) if top + start <= line]:
        number = max(before, key=scope.unit.lines.__getitem__)
        scope, top = scope.child(number), top + scope.unit.lines[number]
        if top == line:
            names = [parameter[0] for parameter in entry["parameters"] or ()]
            is_same = scope.is_function and [p.name for p in scope.function.parameters] == names
            return scope if is_same else None
    return None


def closure_of(at: Frame, entry: Entry) -> dict[str, Type]:
    cells = entry.get("closure", {})
    return {name: _cell(at, cell, name) for name, cell in cells.items()}


def _cell(at: Frame, cell: Entry, name: str) -> Type:
    if cell["kind"] == "class" and "<closure>" in cell["path"]:
        return UNKNOWN
    return value_of(at, cell, "", cell.get("name", name))
