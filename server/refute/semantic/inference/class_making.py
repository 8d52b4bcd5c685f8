"""A class's metaclass, and the decorators whose effect is known."""

from __future__ import annotations

from refute.semantic.inference import hierarchy, namespaces
from refute.semantic.inference.classes import Class, LiveClass, SourceClass
from refute.semantic.inference.frames import Frame, only
from refute.semantic.inference.values import (
    ClassObject,
    Instance,
    LiveFunction,
    Special,
    Value,
)
from refute.semantic.library import RecordStyle
from refute.syntax import terms as t

PLAIN_METACLASSES = {"type", "ABCMeta", "EnumMeta", "EnumType", "_ProtocolMeta", "_TypedDictMeta"}
MARKERS = {"final", "total_ordering", "runtime_checkable", "unique", "verify", "deprecated"}
MARKERS |= {"type_check_only", "dataclass_transform", "disjoint_base"}
UNDERSTOOD = {"builtins", "functools", "contextlib", "abc", "typing", "typing_extensions"}


def metaclass(at: Frame, cls: Class) -> Class | None:
    """None if it is not known."""
    if cls.package:
        return cls.live and cls.live.metaclass
    frame = hierarchy.home(at, cls)
    found: list[Class] = frame.remember("metaclass", [], _metaclass, frame, cls)
    return found[0] if found else None


def _metaclass(frame: Frame, cls: SourceClass) -> list[Class]:
    stated = [ref for name, ref in cls.definition.keywords if name in ("metaclass", "")]
    bases = hierarchy.bases(frame, cls)
    options = [metaclass(frame, base.cls) for base in bases.classes]
    for ref in stated:
        value = only(frame.enclosing().value(ref))
        options.append(value.cls if type(value) is ClassObject else None)
    if "Protocol" in bases.forms:
        options.append(frame.env.live_class("abc", "ABCMeta"))
    found = [option for option in options if option]
    if bases.has_unknown or len(found) < len(options):
        return []
    return [max(found, key=lambda option: len(hierarchy.mro(frame, option)))]


def decorator_name(at: Frame, ref: t.Ref) -> str:
    term = at.terms[ref]
    value = only(at.value(term.callee if type(term) is t.Call else ref))
    if type(value) is LiveFunction:
        return value.qualified
    return value.cls.qualified if type(value) is ClassObject and value.cls.package else ""


def record_style(at: Frame, decorator: str) -> RecordStyle | None:
    """None unless the decorator of this qualified name writes a constructor from fields."""
    library = at.env.library(decorator.partition(".")[0])
    return library.record_makers.get(decorator) if library else None


def keeps_class(at: Frame, ref: t.Ref) -> bool:
    name = decorator_name(at, ref)
    package, _, last = name.rpartition(".")
    if last in MARKERS and package in UNDERSTOOD | {"enum", "warnings"}:
        return True
    is_skip = package == "unittest.case" and last.startswith("skip")
    return is_skip or name == "abc.ABCMeta.register" or bool(record_style(at, name))


def is_understood(decorator: Value) -> bool:
    if type(decorator) is LiveFunction:
        return decorator.entry["module"] in UNDERSTOOD
    if type(decorator) is ClassObject:
        return decorator.cls.package in UNDERSTOOD
    return isinstance(decorator, Special)


def other_decorators(at: Frame, cls: SourceClass) -> list[t.Ref]:
    if not cls.definition.decorators:
        return []
    outer = hierarchy.home(at, cls).enclosing()
    return [ref for ref in cls.definition.decorators if not keeps_class(outer, ref)]


def converts(at: Frame, cls: Class) -> bool:
    """Whether an attribute may hold something other than what was assigned to it."""
    holder = namespaces.holder_of(at, hierarchy.mro(at, cls), "__setattr__")
    if type(holder) is LiveClass:
        return "code" in holder.table["members"]["__setattr__"]
    return holder is not None


MANAGERS = {
    "contextmanager": "_GeneratorContextManager",
    "asynccontextmanager": "_AsyncGeneratorContextManager",
}
HARMLESS = {"abstractmethod", "overload", "final", "override", "no_type_check", "deprecated"}


def decorator_package(at: Frame, decorator: Value | None) -> str:
    """The installed package whose Python code a decorator is; empty for any other."""
    if type(decorator) is LiveFunction and "code" in decorator.entry:
        package = decorator.entry["module"].partition(".")[0]
    elif type(decorator) is Instance or type(decorator) is ClassObject:
        package = decorator.cls.package
    else:
        return ""
    return package if at.env.installed.has(package) or package in ("abc", "unittest") else ""
