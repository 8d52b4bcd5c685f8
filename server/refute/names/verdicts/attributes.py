"""Refutes an attribute that every possible receiver lacks, and words the finding."""

from __future__ import annotations

import re

from refute.finding import Finding, Kind, Span
from refute.names import suggestions
from refute.names.inference import declarations, hierarchy, live, outside
from refute.names.inference.arguments import listed
from refute.names.inference.classes import SourceClass
from refute.names.inference.frames import Frame
from refute.names.inference.values import ClassObject, Instance, Module, Type, Value
from refute.names.verdicts import additions, doubts, labels, subclasses
from refute.names.verdicts.presence import ABSENT, can_be_assigned, presence, slots

NOWHERE = Span(0, 0, 0, 0)
VERSION_TEST = re.compile(r"(not \()?sys\.version_info (>=|<) \(3, (\d+)")
STOCK_MESSAGE = re.compile(
    r"""^\s*module ['"]?[\w.]+['"]? has no attribute ['"]?\w+['"]?\.?\s*""", re.I
)
NOT_AWAITED = "That is what an `async def` gives until it is awaited. Is an `await` missing?"
LONGEST_MESSAGE = 300
RESTS_ON = "This rests on"


def surely_lack(at: Frame, receivers: Type, name: str, is_called: bool) -> bool:
    """`at` and `receivers` are sceptical."""
    if not receivers or any(
        presence(at, each, name, is_called) is not ABSENT for each in receivers
    ):
        return False
    return not any(doubts.is_in_doubt(at, each, name, is_called) for each in receivers)


def surely_refuses(at: Frame, value: Value, name: str) -> bool:
    """Whether assigning the attribute must fail."""
    if type(value) is not Instance or can_be_assigned(at, value, name) is not ABSENT:
        return False
    cls = value.cls
    if value.exact:
        return True
    if type(cls) is not SourceClass or cls.package or outside.is_abstract(at, cls):
        return False
    # A mixin with empty `__slots__` assigns to slots that its subclasses will add.
    if slots(at, cls) == [""] or subclasses.is_incomplete(at, cls):
        return False
    below = hierarchy.subclasses(at, cls)
    return all(can_be_assigned(at, Instance(each), name) is ABSENT for each in below)


def finding(at: Frame, kind: Kind, receivers: Type, name: str, notes: list[str]) -> Finding:
    owners = list(dict.fromkeys(labels.label(at, each) for each in receivers))
    first = receivers[0]
    if len(owners) > 1:
        detail = f"neither {listed(owners, 'nor')} has an attribute `{name}`"
    elif kind == Kind.IMPORT:
        detail = f"`{owners[0]}` has no `{name}` to import"
    else:
        detail = (
            f"{'the class ' * (type(first) is ClassObject)}`{owners[0]}` has no attribute `{name}`"
        )
    message = library_message(at, first, name)
    evidence = [*notes, *basis(receivers), _versions(at, first, name)]
    evidence.append(NOT_AWAITED if owners == ["types.CoroutineType"] else "")
    evidence.append(message and f"The library says: {message}")
    return Finding(
        kind,
        NOWHERE,
        name,
        detail,
        tuple(filter(None, evidence)),
        suggestions.for_attribute(at, receivers, name, message),
        owner=" | ".join(owners),
        package=labels.package(at, first),
    )


def basis(values: Type) -> list[str]:
    stated = [value.basis for value in values if type(value) is Instance and value.basis]
    return [f"{RESTS_ON} {each}." for each in list(dict.fromkeys(stated))[:1]]


def library_message(at: Frame, owner: Value, name: str) -> str:
    """What a module's `__getattr__` says beyond that the name is missing."""
    entry = live.entry_of(at, owner.name, name) if type(owner) is Module and owner.is_live else None
    said = " ".join(STOCK_MESSAGE.sub("", entry.get("message", "") if entry else "").split())
    if len(said.split()) < 5 or "has no attribute" in said or said.startswith("No "):
        return ""
    cut = said[:LONGEST_MESSAGE].rpartition(". ")[0]
    return said if len(said) <= LONGEST_MESSAGE else f"{cut}." if cut else ""


def _versions(at: Frame, owner: Value, name: str) -> str:
    if type(owner) is Module and owner.is_live:
        test = declarations.written_elsewhere(at.env.stub(owner.name), name)
    elif type(owner) is Instance or type(owner) is ClassObject:
        test = additions.written_elsewhere(at, owner.cls, name)
    else:
        return ""
    match = VERSION_TEST.match(test)
    if not match:
        return ""
    verb = "added" if (match[2] == ">=") != bool(match[1]) else "removed"
    return (
        f"`{name}` was {verb} in Python 3.{match[3]}; this is {at.env.installed.interpreter.label}."
    )
