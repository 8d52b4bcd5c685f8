"""A boto3 client's operations and their parameters are in the installed service model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from refute.finding import Kind, Mismatch
from refute.names.inference import members
from refute.names.inference.arguments import Arguments, Refusal, bind, shown
from refute.names.inference.frames import Frame
from refute.names.inference.values import (
    UNKNOWN,
    Instance,
    LiveFunction,
    Special,
    Type,
    Value,
    literal,
)
from refute.names.libraries.library import Library
from refute.names.verdicts import signatures
from refute.syntax.terms import KEYWORD_ONLY

SHORTCUTS = ("boto3.client", "boto3.resource")
EVIDENCE = "The installed botocore's service model says so."


def _is_extended(at: Frame) -> bool:
    """Whether the project hooks into boto3's events, which can add methods and parameters."""
    world = at.file.world
    files = world.read(at, world.mentions(at, "events") & world.mentions(at, "register"))
    return any({"boto3", "botocore"} & file.notes.imports or file is at.file for file in files)


@dataclass(unsafe_hash=True)
class Part(Special):
    """A client or a resource, or something that it makes, such as a paginator or a table."""

    kind: str
    service: str
    steps: tuple[tuple[str, ...], ...] = ()

    def model(self, at: Frame) -> Any:
        question = ("libraries.boto3.part", self.kind, self.service, *self.steps)
        return at.env.oracle.ask("boto3", *question)

    def then(self, *step: str) -> Part:
        return replace(self, steps=(*self.steps, step))

    def label(self) -> str:
        steps = [f".{name}" + "".join(f"({each!r})" for each in rest) for name, *rest in self.steps]
        return f"boto3.{self.kind}({self.service!r}){''.join(steps)}"

    def package(self) -> str:
        return "botocore" if self.kind == "client" else "boto3"

    def names(self, at: Frame) -> list[str] | None:
        return None if _is_extended(at) else self.model(at).get("names")

    def member(self, at: Frame, name: str) -> Type:
        model = self.model(at)
        if name in model.get("operations", ()):
            return (Operation(self, name),)
        way = model.get("parts", {}).get(name)
        return (
            UNKNOWN if way is None else (self.then(name) if way == "read" else Maker(self, name),)
        )


@dataclass(unsafe_hash=True)
class Maker(Special):
    owner: Part
    name: str

    def result(self, at: Frame, arguments: Arguments) -> Type:
        if self.owner.kind == "resource":
            return (self.owner.then(self.name),)
        wanted = literal(arguments.get(0) or UNKNOWN)
        return (self.owner.then(self.name, wanted),) if isinstance(wanted, str) else UNKNOWN


@dataclass(unsafe_hash=True)
class Operation(Special):
    owner: Part
    name: str

    def refusal(self, at: Frame, arguments: Arguments) -> Refusal | bool:
        model = self.owner.model(at)
        own, handled = model["operations"][self.name], model["handled"]
        required = [name for name in own["required"] if name not in handled + model["filled"]]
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
        refusal.callee, refusal.evidence = f"{self.owner.service}.{self.name}", (EVIDENCE,)
        refusal.signature = shown(self.name, parameters)
        refusal.package = at.env.installed.distribution("botocore").label
        return refusal


class Boto3(Library):
    def result(self, at: Frame, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in ("client", "resource"):
            return None
        service = literal(arguments.get(0, "service_name") or UNKNOWN)
        if not isinstance(service, str) or "api_version" in arguments.keywords:
            return UNKNOWN
        return (Part(callee.name, service),)

    def refusal(self, at: Frame, callee: Value, arguments: Arguments) -> Refusal | bool | None:
        # These go to a default session that is made on first use.
        if type(callee) is not LiveFunction or callee.qualified not in SHORTCUTS:
            return None
        session = Instance(at.env.live_class("boto3.session", "Session"))
        return signatures.judge(at, members.member(at, session, callee.name), arguments)


LIBRARY = Boto3()
