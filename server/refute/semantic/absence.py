"""Whether all that a receiver may be lacks an attribute, and the words for that."""

from __future__ import annotations

import re
from dataclasses import dataclass

from refute.finding import Suggestion
from refute.semantic import labels
from refute.semantic.answers import HELD, Held, Refuted, Unknown, Varies, Where, reason
from refute.semantic.attributes.presence import OPEN_CLASS, presence
from refute.semantic.exemptions import library_additions
from refute.semantic.exemptions.order import exemption
from refute.semantic.inference import library_definitions, live_values
from refute.semantic.inference.arguments import listed
from refute.semantic.inference.frames import SCEPTICAL, Frame
from refute.semantic.inference.values import (
    ANY,
    REPLACED,
    ClassObject,
    Function,
    Instance,
    Module,
    Type,
)
from refute.semantic.suggestions import ranking
from refute.semantic.unknown_values import UNKNOWN_VALUE

VERSION_TEST = re.compile(r"(not \()?sys\.version_info (>=|<) \(3, (\d+)")
STOCK_MESSAGE = re.compile(
    r"""^\s*module ['"]?[\w.]+['"]? has no attribute ['"]?\w+['"]?\.?\s*""", re.I
)
LONGEST_MESSAGE = 300
MAY_BE_REPLACED = reason("replaced", "the project is seen to put objects of other classes there")


def member(at: Frame, receivers: Type, name: str, is_called: bool) -> Held | Absent | Unknown:
    """The exemptions cost much, so only the second look tries them."""
    if not receivers or ANY in receivers:
        return UNKNOWN_VALUE
    if REPLACED[0] in receivers:
        return MAY_BE_REPLACED
    answers = [presence(at, each, name, is_called) for each in receivers]
    if any(answers):
        return HELD if HELD in answers else next(filter(None, answers))
    for each in receivers if at.mode == SCEPTICAL else ():
        if found := exemption(at, each, name, is_called):
            return found
        if type(each) is ClassObject and (resolved := _resolved(at, each, name)):
            return resolved
    return Absent(at, receivers, name)


def _resolved(at: Frame, value: ClassObject, name: str) -> Held | Unknown | None:
    """The live class has the last word, since a compiled metaclass may serve any name."""
    live = value.cls.live
    if live is None or not at.env.installed.has(live.package):
        return None
    answer = at.env.oracle.ask(str(live.path[0]), "tables.class_resolves", live.path, name)
    return HELD if answer.get("resolves") else OPEN_CLASS if answer.get("is_placeholder") else None


@dataclass
class Absent:
    """The proof that no possible receiver has an attribute."""

    _at: Frame
    receivers: Type
    name: str

    @property
    def owners(self) -> list[str]:
        return list(dict.fromkeys(labels.label(self._at, each) for each in self.receivers))

    def refuted(self, where: Where, detail: str = "", evidence: tuple[str, ...] = ()) -> Refuted:
        message = self._library_message()
        verb, version = self._change()
        python = self._at.env.installed.interpreter.label
        change = version and f"`{self.name}` was {verb} in Python {version}; this is {python}."
        notes = (*evidence, change, message and f"The library says: {message}")
        return Refuted(
            where,
            detail or self._detail(),
            tuple(filter(None, notes)),
            self.similar,
            self.receivers,
            name=self.name,
            # What a function has is up to Python, whoever wrote it.
            varies=Varies.BY_VERSION if type(self.receivers[0]) is Function else None,
            changed_in=version,
        )

    def similar(self) -> tuple[Suggestion, ...]:
        return ranking.for_attribute(self._at, self.receivers, self.name, self._library_message())

    def _detail(self) -> str:
        owners, name = self.owners, labels.as_written(self._at, self.name)
        if len(owners) > 1:
            return f"neither {listed(owners, 'nor')} has an attribute `{name}`"
        is_class = type(self.receivers[0]) is ClassObject
        return f"{'the class ' * is_class}`{owners[0]}` has no attribute `{name}`"

    def _library_message(self) -> str:
        """What a module's `__getattr__` says beyond that the name is missing."""
        owner = self.receivers[0]
        if type(owner) is not Module or not owner.is_live:
            return ""
        entry = live_values.entry_of(self._at, owner.name, self.name)
        said = " ".join(STOCK_MESSAGE.sub("", entry.get("message", "") if entry else "").split())
        if len(said.split()) < 5 or "has no attribute" in said or said.startswith("No "):
            return ""
        cut = said[:LONGEST_MESSAGE].rpartition(". ")[0]
        return said if len(said) <= LONGEST_MESSAGE else f"{cut}." if cut else ""

    def _change(self) -> tuple[str, str]:
        """What another version of Python did to the name, and which version."""
        at, owner, test = self._at, self.receivers[0], ""
        if type(owner) is Module and owner.is_live:
            test = library_definitions.written_elsewhere(at.env.stub(owner.name), self.name)
        elif type(owner) is Instance or type(owner) is ClassObject:
            test = library_additions.written_elsewhere(at, owner.cls, self.name)
        if not (match := VERSION_TEST.match(test)):
            return "", ""
        verb = "added" if (match[2] == ">=") != bool(match[1]) else "removed"
        return verb, f"3.{match[3]}"
