"""Whether a subclass, seen or not, may have an attribute that its base lacks."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from refute.environment.survey import SurveyedClass
from refute.semantic import surveys
from refute.semantic.attributes.presence import presence
from refute.semantic.inference import extensions, hierarchy, namespaces, outside_stores, overrides
from refute.semantic.inference.classes import Class, SourceClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    Basis,
    ClassObject,
    Instance,
    Value,
)
from refute.semantic.mentions import is_defined_anywhere, is_spelled
from refute.syntax import terms as t
from refute.syntax.terms import last_name
from refute.syntax.word_roles import Role

GENERAL_PURPOSE = ("builtins", "collections", "enum")
INCOMPLETE = re.compile(r"Mix[iI]n|Abstract|Base|Interface")
PROMOTED = {"builtins.float": ("int",), "builtins.bytes": ("bytearray", "memoryview")}
PROMOTED |= {"builtins.complex": ("int", "float")}
ANYTHING = ("builtins.object", "builtins.Exception", "builtins.BaseException")


def define(at: Frame, cls: Class, name: str) -> bool:
    below = hierarchy.subclasses(at, cls) if type(cls) is SourceClass and not cls.package else []
    return any(
        namespaces.states(at, each, name) or namespaces.self_stores(at, each, name)
        for each in below
    )


def may_have(
    at: Frame, value: Instance | ClassObject, name: str, lacks: Callable[[Value], bool]
) -> bool:
    """`lacks` tells whether an object of one subclass surely lacks the attribute."""
    cls = value.cls
    if cls.qualified in ANYTHING:
        return True
    if not value.is_self and not cls.package and outside_stores.is_abstract(at, cls):
        return True  # a project's protocol often describes a part of some driver's object
    is_raised = cls.package == "builtins" and hierarchy.inherits(at, cls, "builtins.BaseException")
    if (is_raised or outside_stores.is_abstract(at, cls)) and is_defined_anywhere(
        at, name, cls.package
    ):
        return True
    if type(value) is Instance:
        promoted = [at.env.instance(each)[0] for each in PROMOTED.get(cls.qualified, ())]
        if any(presence(at, each, name) for each in promoted):
            return True
    below = [
        each
        for each in overrides.project_subclasses(at, cls, name)
        if _is_near(at, cls, each, name)
    ]
    if not all(lacks(replace(value, cls=each, exact=True)) for each in below):
        return True
    if type(cls) is SourceClass and not cls.package:
        if _is_extended_by_call(at, cls, name) or (not below and _is_loose_part(at, cls, name)):
            return True
        # A class that is not meant to stand alone may count on what others will add.
        return is_incomplete(at, cls) and (not below or is_spelled(at, name))
    return _library_subclass_may_have(at, value, name)


def _is_near(at: Frame, base: Class, subclass: SourceClass, name: str) -> bool:
    """A project's catch-all subclass of `dict` says nothing of its other packages' dicts."""
    if base.package != "builtins" or namespaces.holder_of(at, hierarchy.mro(at, subclass), name):
        return True
    tops = [file.module.partition(".") for file in (subclass.scope.file, at.file)]
    return tops[0][0] == tops[1][0] or not tops[0][1] or tops[0][0] in at.notes(at.file).imports


def is_incomplete(at: Frame, cls: SourceClass) -> bool:
    if INCOMPLETE.search(cls.name) or "mixin" in cls.scope.file.module:
        return True
    if any(base.cls.qualified == "abc.ABC" for base in hierarchy.bases(at, cls).classes):
        return True
    terms = hierarchy.home(at, cls).terms
    functions = [term for term in terms if type(term) is t.FunctionDef]
    return any("abstract" in last_name(terms, ref) for f in functions for ref in f.decorators)


def _is_loose_part(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether a class that nothing calls may be combined, unseen, with one that has the name."""
    order = hierarchy.mro(at, cls)[:-1]
    is_whole = any(each.package for each in order) or namespaces.holder_of(at, order, "__init__")
    if is_whole or cls.definition.decorators:
        return False
    world = at.file.world
    files = (at.read_whole(world.file(path)) for path in sorted(world.mentions(at, cls.name)))
    is_called = any(file.calls(cls.name) for file in files)
    return not is_called and is_defined_anywhere(at, name)


def _is_extended_by_call(at: Frame, cls: SourceClass, name: str) -> bool:
    """Whether `type(name, bases, members)` may make a subclass that has it."""
    files = at.file.world.mentioning(at, cls.name, Role.MAKER)
    terms = [scope.unit.terms[site.term] for file in files for scope, site in file.calls("type")]
    return any(type(c) is t.Call and len(c.arguments) == 3 for c in terms) and is_spelled(at, name)


def _library_subclass_may_have(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    cls, live = value.cls, value.cls.live
    is_compiled = live is not None and live.table["is_compiled"]
    known = {each.name for each in hierarchy.mro(at, cls)}
    for survey in surveys.imported_surveys(at, cls.package):
        for each in survey.subclasses(cls.name):
            if cls.package == "builtins" and not _passes_for_builtin(at, each, value):
                continue
            if survey.inherits(each, name, known) or (each.has("__getattr__") and not is_compiled):
                return True
    if not at.env.installed.has(cls.package):
        return False
    below = overrides.library_subclasses(at, cls)
    if below is None:
        return name in at.env.survey(cls.package).members
    return any(namespaces.holder_of(at, hierarchy.mro(at, each), name) for each in below)


def _passes_for_builtin(at: Frame, subclass: SurveyedClass, value: Instance | ClassObject) -> bool:
    """Few of the kinds of `list` that libraries define get out to stand for any list."""
    top = subclass.module.partition(".")[0]
    basis = (type(value) is Instance and value.basis) or Basis()
    giver = basis.of.partition(".")[0] if basis.is_result else ""
    if top == "enum" and at.env.installed.is_standard(giver):
        return False
    if top in (*GENERAL_PURPOSE, giver):
        return True
    if any(library.passes_for_builtins for library in extensions.of_package(at, top)):
        return True
    is_public = "._" not in f".{subclass.module}.{subclass.name}"
    is_imported = top in at.notes(at.file).imports
    return is_public and is_imported and value.cls.name not in ("list", "set")
