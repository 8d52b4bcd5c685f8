"""How much of what a value has can depend on the environment."""

from __future__ import annotations

from refute.semantic.answers import Varies
from refute.semantic.inference import hierarchy
from refute.semantic.inference.classes import LiveClass
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Property,
    Super,
    Type,
    Value,
)

PORTABLE = {"builtins", "collections", "contextlib", "contextvars", "datetime", "decimal", "enum"}
PORTABLE |= {"functools", "inspect", "itertools", "json", "logging", "re", "string", "typing"}
PORTABLE |= {"argparse", "ast", "base64", "copy", "csv", "dataclasses", "operator", "posixpath"}
PORTABLE |= {"io", "random", "textwrap", "traceback", "warnings"}


def variation(at: Frame, values: Type) -> Varies:
    return max((_of(at, value) for value in values), default=Varies.ANYHOW)


def _of(at: Frame, value: Value) -> Varies:
    match value:
        case Super(receiver=receiver):
            return _of(at, receiver)
        case Instance(cls=cls) | ClassObject(cls=cls) | LiveFunction(holder=LiveClass() as cls):
            order = hierarchy.mro(at, cls)
            packages = {each.package for each in order[:-1] or order[:1]} - {"", "abc"}
        case LiveFunction(holder=str(name)) | Module(name=name, is_live=True):
            packages = {name.partition(".")[0]}
        case Module() | Property():
            packages = set()
        case Function(scope=scope) if not scope.file.is_library:
            packages = set()
        case _:
            return Varies.ANYHOW
    if not packages:
        return Varies.NEVER
    return Varies.BY_VERSION if packages <= PORTABLE else Varies.ANYHOW
