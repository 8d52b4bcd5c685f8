"""Asks the modules in `refute.libraries` what only one library's design can tell."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from refute.semantic.inference import hierarchy
from refute.semantic.inference.classes import Class, LiveClass
from refute.semantic.inference.values import (
    UNKNOWN,
    ClassObject,
    Instance,
    LiveFunction,
    Type,
    Value,
)

if TYPE_CHECKING:
    from collections.abc import Iterator

    from refute.semantic.answers import Answer
    from refute.semantic.definitions import FunctionDefinition
    from refute.semantic.inference.arguments import Arguments
    from refute.semantic.inference.frames import Frame
    from refute.semantic.inference.openness import Openness
    from refute.semantic.library import Library

CALLERS = ("pytest", "fastapi")
"""These call the project's functions, and choose the arguments."""


def of_package(at: Frame, package: str) -> list[Library]:
    library = at.env.library(package)
    return [library] if library else []


def _of_class(at: Frame, cls: Class) -> list[Library]:
    if cls.package == "builtins":
        return []
    frame = hierarchy.home(at, cls)
    return frame.remember(("libraries", cls), [], _of_bases, frame, cls)


def _of_bases(at: Frame, cls: Class) -> list[Library]:
    packages = dict.fromkeys(each.package for each in hierarchy.mro(at, cls))
    return [each for package in packages for each in of_package(at, package)]


def package_of(function: LiveFunction) -> str:
    holder = function.holder or function.entry["module"]
    return holder.package if isinstance(holder, LiveClass) else holder.partition(".")[0]


def _of_callee(at: Frame, callee: Value) -> list[Library]:
    if type(callee) is LiveFunction:
        # A base that was made at run time may be known only through another package's subclass.
        home = str(callee.entry.get("module")).partition(".")[0]
        return of_package(at, package_of(callee)) or of_package(at, home)
    if type(callee) is ClassObject or type(callee) is Instance:
        return _of_class(at, callee.cls) or of_package(at, callee.cls.package)
    return []


def member(at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
    for library in _of_class(at, value.cls):
        if (found := library.member(at.model, value, name)) is not None:
            return found
    return None


def result(at: Frame, callee: Value, arguments: Arguments) -> Type | None:
    for library in _of_callee(at, callee):
        if (found := library.result(at.model, callee, arguments)) is not None:
            return found
    return None


def accepts(at: Frame, callee: Value, arguments: Arguments) -> Answer | None:
    found = (library.accepts(at.model, callee, arguments) for library in _of_callee(at, callee))
    return next(filter(None, found), None)


def operation(at: Frame, value: Instance, method: str, others: Type) -> Type | None:
    found = (each.operation(at.model, value, method, others) for each in _of_class(at, value.cls))
    return next(filter(None, found), None)


def handed(at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type:
    found = (library.handed(at.model, callee, keywords) for library in _of_callee(at, callee))
    return next(filter(None, found), UNKNOWN)


def parameter(at: Frame, name: str) -> Type:
    function = at.scope.function
    if at.file.is_library or not (function.decorators or function.name.startswith("test")):
        return UNKNOWN
    model = at.in_mode(at.mode).model
    here = cast("FunctionDefinition", model.here)
    libraries = [library for package in CALLERS for library in of_package(at, package)]
    return next(filter(None, (each.parameter(model, here, name) for each in libraries)), UNKNOWN)


def openness(at: Frame, cls: Class, base: Class) -> Openness | None:
    libraries = of_package(at, base.package)
    if not libraries and type(base) is LiveClass and base.source is None:
        libraries = _of_class(at, base)  # the library of one of its bases may have made it
    found = (library.openness(at.model, cls, base) for library in libraries)
    return next((each for each in found if each is not None), None)


def keys(at: Frame, cls: Class, method: str) -> list[str] | None:
    found = (library.keys(at.model, cls, method) for library in _of_class(at, cls))
    return next((list(each) for each in found if each is not None), None)


def refuses_store(at: Frame, cls: Class, name: str) -> bool:
    return any(library.refuses_store(at.model, cls, name) for library in _of_class(at, cls))


def given_names(at: Frame, value: Instance | ClassObject) -> Iterator[str]:
    return (n for library in _of_class(at, value.cls) for n in library.given_names(at.model, value))


def may_add(at: Frame, value: Value, name: str) -> bool:
    if type(value) is not Instance and type(value) is not ClassObject:
        return False
    return any(library.may_add(at.model, value, name) for library in _of_class(at, value.cls))


def knows_reflection(at: Frame, cls: Class) -> bool:
    return any(library.knows_reflection for library in _of_class(at, cls))


def knows_metaclass(at: Frame, metaclass: Class) -> bool:
    return any(metaclass.name in each.metaclasses for each in of_package(at, metaclass.package))
