"""Whether the metaclass or a decorator of a class may have given it a name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from refute.semantic import mentions
from refute.semantic.exemptions import library_additions
from refute.semantic.inference import class_making, extensions, hierarchy, openness
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Function, Value
from refute.syntax import terms as t

SHORTEST_STEM = 3


def may_add(at: Frame, cls: Class, name: str) -> bool:
    made = openness.made_openness(at, cls)
    if not made:
        return False
    for file in _files(at, cls):
        if not file.is_library and file.path in at.file.world.mentions(at, name):
            if _defines(at.read_whole(file), name) or mentions.is_named_in(at, file, name):
                return True
        elif file.is_library and library_additions.has_text(file.path, rf"\b{re.escape(name)}\b"):
            return True
    for package in {class_making.decorator_package(at, each) for each in _decorators(at, cls)} - {
        ""
    }:
        survey = at.env.survey(package)
        if name in survey.members or name in survey.outside_stores or name in survey.exporters:
            return True
    # A method that is made for a field is named after it, as `get_status_display` is.
    own = [each for each in hierarchy.mro(at, cls) if type(each) is SourceClass]
    units = [hierarchy.home(at, each).scope.unit for each in own]
    fields = [
        n for u in units for n, ref in u.final.items() if type(u.terms[ref]) in (t.Held, t.Declared)
    ]
    stems = [each for each in fields if len(each) >= SHORTEST_STEM]
    return made is openness.Openness.DATA and any(each in name for each in stems)


def _defines(file: File, name: str) -> bool:
    """Outside any class that is not the maker itself, as a function that it may copy."""
    scopes = [
        scope for scope in file.scope.walk() if not scope.is_class or scope.parent is not file.scope
    ]
    return any(name in scope.unit.bound for scope in scopes)


def _files(at: Frame, cls: Class) -> list[File]:
    meta = class_making.metaclass(at, cls)
    makers = [
        m for m in (hierarchy.mro(at, meta) if meta else ()) if m.package not in ("abc", "builtins")
    ]
    makers = [each for each in makers if not extensions.knows_metaclass(at, each)]
    sources = [each.source if type(each) is LiveClass else each for each in makers]
    found = [each.scope.file for each in sources if type(each) is SourceClass]
    found += [each.scope.file for each in _decorators(at, cls) if type(each) is Function]
    return list(dict.fromkeys(found))


def _decorators(at: Frame, cls: Class) -> Iterator[Value]:
    for each in (each for each in hierarchy.mro(at, cls) if type(each) is SourceClass):
        outer = hierarchy.home(at, each).enclosing()
        for ref in class_making.other_decorators(at, each):
            term = outer.terms[ref]
            yield from outer.value(term.callee if type(term) is t.Call else ref)
