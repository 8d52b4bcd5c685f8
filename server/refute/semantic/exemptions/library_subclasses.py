"""Whether a library's subclass may have an attribute that its base lacks."""

from __future__ import annotations

from refute.environment.survey import SurveyedClass
from refute.semantic import surveys
from refute.semantic.inference import extensions, hierarchy, namespaces, overrides
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    Basis,
    ClassObject,
    Instance,
)

GENERAL_PURPOSE = ("builtins", "collections", "enum")
INTERFACES = ("collections", "typing")


def may_have(at: Frame, value: Instance | ClassObject, name: str) -> bool:
    cls, live = value.cls, value.cls.live
    is_compiled = live is not None and live.table["is_compiled"]
    known = {each.name for each in hierarchy.mro(at, cls)}
    bases = [cls.name]
    if live and is_compiled and at.env.installed.has(live.package):
        answer = at.env.oracle.ask(str(live.path[0]), "tables.compiled_subclasses", live.path)
        bases += answer.get("names", [])
    for survey in surveys.imported_surveys(at, cls.package):
        for each in (each for base in bases for each in survey.subclasses(base)):
            if cls.package == "builtins" and not _is_at_hand(at, each, value):
                continue
            if survey.inherits(each, name, known):
                return True
            # Some library has a catch-all kind of `Mapping`, which says nothing of this one.
            is_catch_all = each.has("__getattr__") and not is_compiled
            if is_catch_all and (cls.package not in INTERFACES or _is_at_hand(at, each, value)):
                return True
    if not at.env.installed.has(cls.package):
        return False
    below = overrides.library_subclasses(at, cls)
    if below is None:
        return name in at.env.survey(cls.package).members
    return any(namespaces.holder_of(at, hierarchy.mro(at, each), name) for each in below)


def _is_at_hand(at: Frame, subclass: SurveyedClass, value: Instance | ClassObject) -> bool:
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
