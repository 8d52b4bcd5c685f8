"""One small module for each library whose attributes or keywords are dynamic."""

from __future__ import annotations

import importlib
from functools import cache
from typing import TYPE_CHECKING

from refute.names.inference import hierarchy
from refute.names.inference.classes import Class, LiveClass
from refute.names.inference.values import UNKNOWN, ClassObject, Instance, LiveFunction, Type, Value
from refute.names.libraries.library import Library

if TYPE_CHECKING:
    from refute.names.inference.arguments import Arguments, Refusal
    from refute.names.inference.frames import Frame
    from refute.names.inference.traits import Openness

STANDARD = ("abc", "builtins", "collections", "contextlib", "dataclasses", "functools", "typing")
OWN_MODULES = {"argparse", "boto3", "django", "logging", "matplotlib", "networkx", "numpy"}
OWN_MODULES |= {"openpyxl", "pandas", "polars", "pydantic", "scipy", "sklearn", "sqlalchemy"}
MODULES = {
    **{name: name for name in OWN_MODULES},
    **dict.fromkeys((*STANDARD, "typing_extensions", "re", "asyncio", "attr", "attrs"), "standard"),
}


@cache
def _library(module: str) -> Library:
    library: Library = importlib.import_module(f"{__name__}.{module}").LIBRARY
    return library


def _of_package(package: str) -> list[Library]:
    return [_library(MODULES[package])] if package in MODULES else []


def _of_class(at: Frame, cls: Class) -> list[Library]:
    if cls.package in STANDARD:
        return []
    frame = hierarchy.home(at, cls)
    return frame.remember(("libraries", cls), [], _of_bases, frame, cls)


def _of_bases(at: Frame, cls: Class) -> list[Library]:
    packages = dict.fromkeys(each.package for each in hierarchy.mro(at, cls))
    return [each for package in packages if package in OWN_MODULES for each in _of_package(package)]


def _of_callee(at: Frame, callee: Value) -> list[Library]:
    if type(callee) is LiveFunction:
        holder = callee.holder or callee.entry["module"]
        return _of_package(
            holder.package if type(holder) is LiveClass else str(holder).partition(".")[0]
        )
    if type(callee) is ClassObject or type(callee) is Instance:
        return _of_class(at, callee.cls) or _of_package(callee.cls.package)
    return []


def member(at: Frame, value: Instance | ClassObject, name: str) -> Type | None:
    for library in _of_class(at, value.cls):
        if (found := library.member(at, value, name)) is not None:
            return found
    return None


def result(at: Frame, callee: Value, arguments: Arguments) -> Type | None:
    for library in _of_callee(at, callee):
        if (found := library.result(at, callee, arguments)) is not None:
            return found
    return None


def refusal(at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
    for library in _of_callee(at, callee):
        if (found := library.refusal(at, callee, arguments)) is not None:
            return found
    return None


def operation(at: Frame, value: Instance, method: str, others: Type) -> Type | None:
    found = (library.operation(at, value, method, others) for library in _of_class(at, value.cls))
    return next(filter(None, found), None)


def handed(at: Frame, callee: Value, keywords: tuple[str, ...]) -> Type:
    found = (library.handed(at, callee, keywords) for library in _of_callee(at, callee))
    return next(filter(None, found), UNKNOWN)


def openness(at: Frame, cls: Class, base: Class) -> Openness | None:
    return next((library.openness(at, cls, base) for library in _of_package(base.package)), None)


def doubts(at: Frame, value: Value, name: str) -> bool:
    if type(value) is not Instance and type(value) is not ClassObject:
        return False
    return any(library.doubts(at, value, name) for library in _of_class(at, value.cls))


def knows(at: Frame, cls: Class) -> bool:
    """Whether a library's module accounts for the names that the class assigns by reflection."""
    return any(library.knows_reflection for library in _of_class(at, cls))


def knows_metaclass(metaclass: Class) -> bool:
    return any(metaclass.name in library.metaclasses for library in _of_package(metaclass.package))
