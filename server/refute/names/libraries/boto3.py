"""A boto3 client's operations and their parameters are in the installed service model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from refute.finding import Kind, Mismatch
from refute.names.inference.arguments import Arguments, Refusal, bind, shown
from refute.names.inference.frames import Frame
from refute.names.inference.values import UNKNOWN, LiveFunction, Special, Type, Value, literal
from refute.names.libraries.library import Library
from refute.source.terms import KEYWORD_ONLY

EVIDENCE = "The installed botocore's service model says so."


def _ask(at: Frame, topic: str, *arguments: str) -> Any:
    return at.env.oracle.ask("boto3", f"libraries.boto3.{topic}", *arguments)


def _is_extended(at: Frame) -> bool:
    """Whether the project hooks into boto3's events, which can add methods and parameters."""
    world = at.file.world
    files = world.read(at, world.mentions(at, "events") & world.mentions(at, "register"))
    return any({"boto3", "botocore"} & file.notes.imports or file is at.file for file in files)


@dataclass(unsafe_hash=True)
class Client(Special):
    service: str

    def label(self) -> str:
        return f"boto3.client({self.service!r})"

    def package(self) -> str:
        return "botocore"

    def names(self, at: Frame) -> list[str] | None:
        return None if _is_extended(at) else _ask(at, "client", self.service).get("names")

    def member(self, at: Frame, name: str) -> Type:
        is_operation = name in _ask(at, "client", self.service).get("operations", ())
        return (Operation(self.service, name),) if is_operation else UNKNOWN


@dataclass(unsafe_hash=True)
class Operation(Special):
    service: str
    name: str

    def refusal(self, at: Frame, arguments: Arguments) -> Refusal | bool:
        model = _ask(at, "client", self.service)
        own, handled = model["operations"][self.name], model["handled"]
        required = [name for name in own["required"] if name not in handled]
        names = [*required, *(name for name in own["accepted"] if name not in required)]
        parameters = [(name, KEYWORD_ONLY, None if name in required else "...") for name in names]
        lenient = [(name, KEYWORD_ONLY, "...") for name in handled if name not in names]
        refusal = bind([*parameters, *lenient], arguments).refusal
        if refusal is None or _is_extended(at):
            return refusal is None
        if refusal.kind == Kind.ARITY and refusal.mismatch and refusal.mismatch.surplus:
            refusal.mismatch = Mismatch(
                surplus=refusal.mismatch.surplus, keyword_only=tuple(required)
            )
        refusal.callee, refusal.evidence = f"{self.service}.{self.name}", (EVIDENCE,)
        refusal.signature = shown(self.name, parameters)
        refusal.package = at.env.installed.distribution("botocore").label
        return refusal


@dataclass(unsafe_hash=True)
class Resource(Special):
    service: str
    kind: str = ""

    def label(self) -> str:
        return f"boto3.resource({self.service!r})" + f".{self.kind}" * bool(self.kind)

    def package(self) -> str:
        return "boto3"

    def names(self, at: Frame) -> list[str] | None:
        found = _ask(at, "resource", self.service, self.kind)
        return None if _is_extended(at) else found.get("names")

    def member(self, at: Frame, name: str) -> Type:
        is_resource = name in _ask(at, "resource", self.service, self.kind).get("resources", ())
        return (ResourceMaker(Resource(self.service, name)),) if is_resource else UNKNOWN


@dataclass(unsafe_hash=True)
class ResourceMaker(Special):
    made: Resource

    def result(self, at: Frame, arguments: Arguments) -> Type:
        return (self.made,)


class Boto3(Library):
    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in ("client", "resource"):
            return None
        service = literal(arguments.get(0, "service_name") or UNKNOWN)
        if not isinstance(service, str) or "api_version" in arguments.keywords:
            return UNKNOWN
        return (Client(service) if callee.name == "client" else Resource(service),)


LIBRARY = Boto3()
