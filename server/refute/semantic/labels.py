"""What a finding calls the owner of a name, and the package that it belongs to."""

from __future__ import annotations

from refute.semantic.inference import extensions
from refute.semantic.inference.classes import Class, LiveClass
from refute.semantic.inference.files import Scope
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import (
    ClassObject,
    Function,
    Instance,
    LiveFunction,
    Module,
    Property,
    Special,
    Super,
    Value,
)


def label(at: Frame, value: Value) -> str:
    match value:
        case Module():
            return value.name
        case Instance() | ClassObject():
            return _class_label(at, value.cls)
        case Property():
            return "property"
        case Super():
            return "super()"
        case Function():
            name = value.scope.qualified
            return name if value.scope.file.is_library else _within(name, value.scope.file.module)
        case LiveFunction(holder=LiveClass() as holder, receiver=receiver):
            own = receiver.cls if isinstance(receiver, Instance | ClassObject) else holder
            cls = own if own.package else holder
            return f"{_class_label(at, cls)}.{value.name}"
        case LiveFunction():
            return (
                f"{value.holder}.{value.name}" if value.holder else value.qualified
            ).removeprefix("builtins.")
        case Special():
            return value.label()
    return "it"


def _within(name: str, module: str) -> str:
    return name.removeprefix(f"{module}.")


def _class_label(at: Frame, cls: Class) -> str:
    if not cls.package:
        return cls.name
    live = cls.live or cls
    module, _, name = live.qualified.rpartition(".")
    if module in ("builtins", ""):
        return name
    # The home that its users know: `requests.Session`, and `io.StringIO` for `_io.StringIO`.
    parts = module.lstrip("_").split(".")
    for home in (".".join(parts[:count]) for count in range(1, len(parts) + 1)):
        members = at.env.oracle.module(home).get("members", {}) if at.env.location(home) else {}
        entry = members.get(name)
        if entry and entry["kind"] == "class" and at.env.live_class(*entry["path"]).live is live:
            return f"{home}.{name}"
    return live.qualified


def top_package(at: Frame, value: Value) -> str:
    """Empty for what the project defines."""
    match value:
        case Module():
            return value.name.partition(".")[0] if value.is_live else ""
        case Instance() | ClassObject():
            return value.cls.package
        case Function():
            file = value.scope.file
            return file.module.partition(".")[0] if file.is_library else ""
        case LiveFunction():
            return extensions.package_of(value)
        case Special():
            return value.package()
    return ""


def package(at: Frame, value: Value) -> str:
    top = top_package(at, value)
    return at.env.installed.distribution(top).label if top else ""


def as_written(at: Frame, name: str) -> str:
    """A private name as the class around the frame's scope spells it."""
    scope: Scope | None = at.scope
    while scope and not scope.is_class:
        scope = scope.parent
    owner = scope.definition.name.lstrip("_") if scope and scope.definition else None
    return name.removeprefix(f"_{owner}") if name.startswith(f"_{owner}__") else name
