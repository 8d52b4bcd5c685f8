"""Decides an import statement: each part of the module's name, then each imported name."""

from __future__ import annotations

from dataclasses import replace

from refute.finding import Finding, Kind
from refute.names import suggestions
from refute.names.inference import modules
from refute.names.inference.frames import SCEPTICAL, Frame
from refute.names.inference.values import Module
from refute.names.verdicts import attributes, guards, labels, mentions
from refute.names.verdicts.presence import ABSENT, PRESENT, may_be_generated, presence
from refute.names.verdicts.results import Part, Unchecked, Verdicts
from refute.names.verdicts.variation import Varies
from refute.syntax.summary import ImportSite

NOT_INSTALLED = "not installed"


class Import:
    def __init__(self, at: Frame, site: ImportSite, number: int, verdicts: Verdicts) -> None:
        self.at, self.site, self.number, self.verdicts = at, site, number, verdicts

    def judge(self) -> None:
        self.verdicts.total += 1 + len(self.site.names)
        found = self._module()
        if not found:
            self.verdicts.undecided += [self.number] * len(self.site.names)
        for place, (name, _) in enumerate(self.site.names if found else ()):
            self._name(found, name, Part(self.number, imported=place))

    def _module(self) -> list[Module]:
        at, written = self.at, self.site.module
        if written.partition(".")[0] == "__main__":
            return self._undecided()
        found, steps = modules.start_of(at, at.file, written)
        if not found:
            table = at.env.oracle.module(written.partition(".")[0])
            reason = table.get("failure", NOT_INSTALLED)
            return self._unchecked(reason, missing="failure" not in table)
        first = int(written[0] != ".")
        for segment, step in enumerate([None, *steps], first - 1):
            below = found if step is None else self._below(found, step, segment)
            failures = [self._failure(module) for module in below]
            found = [module for module, failure in zip(below, failures, strict=True) if not failure]
            if not found:
                return self._unchecked(failures[0], failures[0] == NOT_INSTALLED) if below else []
        return found

    def _failure(self, module: Module) -> str:
        if not module.is_live or module.folders:
            return ""
        table = self.at.env.oracle.module(module.name)
        return NOT_INSTALLED if "absent" in table else table.get("failure", "")

    def _below(self, parents: list[Module], step: str, segment: int) -> list[Module]:
        at = self.at
        if step == "__main__":
            return self._undecided()
        below = [
            modules.submodule(at, parent, step) or self._served(parent, step) for parent in parents
        ]
        if found := [module for module in below if module]:
            return found
        for parent in parents:
            if self._is_namespace(parent):
                return self._unchecked(NOT_INSTALLED, missing=self.site.module[0] != ".")
            if parent.file and at.notes(parent.file).alters_imports:
                return self._undecided()
            if not parent.is_live and may_be_generated(at, parent, step):
                return self._unchecked("not on disk; a build may make it", missing=False)
        is_served = at.notes(at.file).alters_imports and mentions.is_spelled(at, step)
        is_served = is_served or mentions.is_served(at, f"{parents[0].name}.{step}")
        if is_served or guards.excuses(at, self.site.guard, "ImportError", Varies.ANYHOW):
            return self._undecided()
        parent, part = parents[0], Part(self.number, segment=segment)
        wanted = [name for name, _ in self.site.names]
        is_last = self.site.module.endswith(f".{step}")
        offers = suggestions.for_submodule(at, parent, step, wanted if is_last else [])
        detail = f"`{parent.name}` has no submodule `{step}`"
        is_member = presence(at, parent, step) is PRESENT
        evidence = (f"`{parent.name}.{step}` exists, but is not a module.",) * is_member
        found_out = Finding(Kind.MODPATH, attributes.NOWHERE, step, detail, evidence, offers)
        self._refute(part, found_out, parent)
        return []

    def _served(self, parent: Module, step: str) -> Module | None:
        """A submodule with no file, which only an import can show."""
        name = f"{parent.name}.{step}"
        is_there = parent.is_live and "absent" not in self.at.env.oracle.module(name)
        return Module(name, is_live=True) if is_there else None

    def _is_namespace(self, module: Module) -> bool:
        """Whether a distribution that is not installed could add to it."""
        if not module.is_live:
            return module.file is None and self.site.module[0] != "."
        table, top = self.at.env.oracle.module(module.name), module.name.partition(".")[0]
        if module.folders or not table.get("folders") or not self.at.env.installed.has(top):
            return bool(module.folders)
        is_extended = not {"extend_path", "pkgutil"}.isdisjoint(table["members"])
        is_empty = top == module.name and all(name[:2] == "__" for name in table["members"])
        return not table["file"] or is_extended or (is_empty and not table["serves"])

    def _name(self, owners: list[Module], name: str, part: Part) -> None:
        at = self.at
        answers = {presence(at, owner, name) for owner in owners}
        if PRESENT in answers:
            failures = [self._submodule_failure(owner, name) for owner in owners]
            if all(failures):
                self._unchecked(failures[0], False, name)
        elif answers != {ABSENT}:
            is_package = owners[0].is_live or bool(owners[0].folders)
            if is_package and all(map(self._is_namespace, owners)):
                self._unchecked(NOT_INSTALLED, True, name)
            else:
                self._undecided()
        elif guards.excuses(at, self.site.guard, "ImportError", Varies.ANYHOW):
            self._undecided()
        elif attributes.surely_lack(at.in_mode(SCEPTICAL), tuple(owners), name, False):
            self._refute(
                part, attributes.finding(at, Kind.IMPORT, tuple(owners), name, []), owners[0]
            )
        else:
            self._undecided()

    def _submodule_failure(self, owner: Module, name: str) -> str:
        if not owner.is_live or name in self.at.env.oracle.module(owner.name).get("members", ()):
            return ""
        below = modules.submodule(self.at, owner, name)
        return self._failure(below) if below and name != "__main__" else ""

    def _refute(self, part: Part, finding: Finding, owner: Module) -> None:
        labelled = replace(finding, owner=owner.name, package=labels.package(self.at, owner))
        self.verdicts.refuted.append((part, labelled))

    def _undecided(self) -> list[Module]:
        self.verdicts.undecided.append(self.number)
        return []

    def _unchecked(self, reason: str, missing: bool, member: str = "") -> list[Module]:
        at, module = self.at, self.site.module
        is_guarded = guards.excuses(at, self.site.guard, "ImportError", Varies.ANYHOW)
        is_guarded |= missing and at.notes(at.file).alters_imports
        name = f"{module}.{member}" if member else module
        part = Part(self.number)
        self.verdicts.unchecked.append(Unchecked(part, name, reason, missing, is_guarded))
        return self._undecided()
