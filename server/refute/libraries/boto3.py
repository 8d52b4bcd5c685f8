"""A boto3 client's operations and their parameters are in the installed service model."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from refute.finding import Kind, Mismatch
from refute.semantic import (
    HELD,
    UNKNOWN,
    Answer,
    Arguments,
    Instance,
    Library,
    LiveFunction,
    Model,
    Special,
    Type,
    Value,
    literal,
    shown,
)
from refute.syntax.terms import KEYWORD_ONLY

SHORTCUTS = ("boto3.client", "boto3.resource")
EVIDENCE = "The installed botocore's service model says so."


def _is_extended(model: Model) -> bool:
    """Whether the project hooks into boto3's events, which can add methods and parameters."""
    modules = model.modules_with("events", "register")
    return any({"boto3", "botocore"} & each.imports or each == model.module for each in modules)


@dataclass(unsafe_hash=True)
class Part(Special):
    """A client or a resource, or something that it makes, such as a paginator or a table."""

    kind: str
    service: str
    steps: tuple[tuple[str, ...], ...] = ()

    def described(self, model: Model) -> Any:
        question = ("libraries.boto3.part", self.kind, self.service, *self.steps)
        return model.ask("boto3", *question)

    def then(self, *step: str) -> Part:
        return replace(self, steps=(*self.steps, step))

    def label(self) -> str:
        steps = [f".{name}" + "".join(f"({each!r})" for each in rest) for name, *rest in self.steps]
        return f"boto3.{self.kind}({self.service!r}){''.join(steps)}"

    def package(self) -> str:
        return "botocore" if self.kind == "client" else "boto3"

    def names(self, model: Model) -> list[str] | None:
        return None if _is_extended(model) else self.described(model).get("names")

    def member(self, model: Model, name: str) -> Type:
        known = self.described(model)
        if name in known.get("operations", ()):
            return (Operation(self, name),)
        way = known.get("parts", {}).get(name)
        return (
            UNKNOWN if way is None else (self.then(name) if way == "read" else Maker(self, name),)
        )


@dataclass(unsafe_hash=True)
class Maker(Special):
    owner: Part
    name: str

    def result(self, model: Model, arguments: Arguments) -> Type:
        if self.owner.kind == "resource":
            return (self.owner.then(self.name),)
        wanted = literal(arguments.get(0) or UNKNOWN)
        return (self.owner.then(self.name, wanted),) if isinstance(wanted, str) else UNKNOWN


@dataclass(unsafe_hash=True)
class Operation(Special):
    owner: Part
    name: str

    def accepts(self, model: Model, arguments: Arguments) -> Answer | None:
        known = self.owner.described(model)
        own, handled = known["operations"][self.name], known["handled"]
        required = [name for name in own["required"] if name not in handled + known["filled"]]
        names = [*required, *(name for name in own["accepted"] if name not in required)]
        parameters = [(name, KEYWORD_ONLY, None if name in required else "...") for name in names]
        lenient = [(name, KEYWORD_ONLY, "...") for name in handled if name not in names]
        refusal = model.refusal(self, [*parameters, *lenient], arguments)
        if refusal is None or _is_extended(model):
            return None if refusal else HELD
        if refusal.kind == Kind.ARITY and refusal.mismatch and refusal.mismatch.surplus:
            refusal.mismatch = Mismatch(
                surplus=refusal.mismatch.surplus, keyword_only=tuple(required)
            )
        refusal.callee, refusal.evidence = f"{self.owner.service}.{self.name}", (EVIDENCE,)
        refusal.signature, refusal.is_direct = shown(self.name, parameters), False
        refusal.package = model.distribution("botocore")
        return refusal


class Boto3(Library):
    def result(self, model: Model, callee: Value, arguments: Arguments) -> Type | None:
        if type(callee) is not LiveFunction or callee.name not in ("client", "resource"):
            return None
        service = literal(arguments.get(0, "service_name") or UNKNOWN)
        if not isinstance(service, str) or "api_version" in arguments.keywords:
            return UNKNOWN
        return (Part(callee.name, service),)

    def accepts(self, model: Model, callee: Value, arguments: Arguments) -> Answer | None:
        # These go to a default session that is made on first use.
        if type(callee) is not LiveFunction or callee.qualified not in SHORTCUTS:
            return None
        session = Instance(model.library_class("boto3.session", "Session"))
        return model.accepts(model.attribute(session, callee.name), arguments)


LIBRARY = Boto3()
