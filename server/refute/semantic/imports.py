"""What an import statement finds: each part of the module's name, then each imported name."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import Path

from refute.finding import Suggestion
from refute.semantic import absence, mentions
from refute.semantic.absence import Absent
from refute.semantic.answers import HELD, Held, Unavailable, Unknown, reason
from refute.semantic.attributes import module_getattr
from refute.semantic.attributes.presence import may_be_generated, presence
from refute.semantic.guards import shadowing
from refute.semantic.inference import live_values, modules, outside_stores
from refute.semantic.inference.files import File
from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Module
from refute.semantic.suggestions import ranking
from refute.syntax.modules import submodule_names
from refute.syntax.text import Unreadable, read_text

NOT_INSTALLED = "not installed"
SHARED_NAMESPACES = (
    "google",
    "azure",
    "zope",
    "jaraco",
    "sphinxcontrib",
    "backports",
    "opentelemetry",
)
PROGRAM = reason("main-module", "`__main__` is whichever program is run")
SERVED = reason("served-module", "the project serves modules that are not on disk")


@dataclass
class NoSubmodule:
    """The proof that a package has no module of some name."""

    _at: Frame
    parent: Module
    name: str
    segment: int
    """Which word of the dotted name it is."""

    @property
    def message(self) -> str:
        """What a library says itself, from a module that only tells where its contents went."""
        name = f"{self.parent.name}.{self.name}"
        return self._at.env.oracle.module(name).get("message", "") if self.parent.is_live else ""

    @property
    def is_attribute(self) -> bool:
        return presence(self._at, self.parent, self.name) is HELD

    def similar(self, wanted: list[str]) -> tuple[Suggestion, ...]:
        """`wanted` are the names that were to be imported from it."""
        return ranking.for_submodule(self._at, self.parent, self.name, wanted, self.message)


Found = list[Module] | NoSubmodule | Unavailable | Unknown


def find_module(at: Frame, written: str) -> Found:
    """All that the dotted name may mean in the frame's file."""
    top = written.partition(".")[0]
    if top == "__main__":
        return PROGRAM
    found, steps = modules.start_of(at, at.file, written)
    if not found:
        table = at.env.oracle.module(top)
        return Unavailable(written, table.get("failure", NOT_INSTALLED), "failure" not in table)
    for segment, step in enumerate([None, *steps], int(bool(top)) - 1):
        below = found if step is None else _below(at, written, found, step, segment)
        if not isinstance(below, list):
            return below
        failures = [_failure(at, module) for module in below]
        found = [module for module, failure in zip(below, failures, strict=True) if not failure]
        if not found:
            return Unavailable(written, failures[0], failures[0] == NOT_INSTALLED)
    return found


def find_name(
    at: Frame, written: str, owners: list[Module], name: str
) -> Held | Absent | NoSubmodule | Unavailable | Unknown:
    found, dotted = absence.member(at, tuple(owners), name, False), f"{written}.{name}"
    if found is HELD:
        failures = [_submodule_failure(at, owner, name) for owner in owners]
        if set(failures) == {NOT_INSTALLED}:
            return NoSubmodule(at, owners[0], name, written.count(".") + 1)
        return Unavailable(dotted, failures[0], False) if all(failures) else HELD
    is_package = owners[0].is_live or bool(owners[0].folders)
    is_open = type(found) is Unknown or (owners[0].is_live and _is_empty(at, owners[0]))
    if is_open and is_package and all(_is_namespace(at, written, o) for o in owners):
        if _is_class_below(at, owners[0], name):
            return Absent(at, tuple(owners), name)
        return Unavailable(dotted, NOT_INSTALLED, True)
    if type(found) is Unknown and len(owners) == 1 and _has_only_files(at, owners[0], name):
        return Absent(at, tuple(owners), name)
    return found


def _has_only_files(at: Frame, folder: Module, name: str) -> bool:
    """Whether it is the project's one folder of its name, with no `__init__.py` to bind any."""
    if folder.file or folder.is_live or len(folder.folders) != 1 or not at.file.world.index:
        return False
    top = folder.name.partition(".")[0]
    if len(modules.holders(at, top)) > 1 or may_be_generated(at, folder, name):
        return False
    is_served = mentions.is_served(at, folder.name) or mentions.is_served(at, top)
    return not is_served and not outside_stores.stores_from_outside(at, name)


def _is_class_below(at: Frame, package: Module, name: str) -> bool:
    """Whether it names a class in one of the package's modules, and so no missing distribution."""
    if not package.is_live or package.folders:
        return False
    homes = at.env.survey(package.name.partition(".")[0]).exporters.get(name, ())
    below = (home for home in homes if home.startswith(f"{package.name}."))
    entries = (live_values.entry_of(at, home, name) for home in below)
    return any(entry and entry["kind"] == "class" for entry in entries)


def _failure(at: Frame, module: Module) -> str:
    if not module.is_live or module.folders:
        return ""
    table = at.env.oracle.module(module.name)
    return NOT_INSTALLED if "absent" in table else table.get("failure", "")


def _submodule_failure(at: Frame, owner: Module, name: str) -> str:
    if not owner.is_live or name in at.env.oracle.module(owner.name).get("members", ()):
        return ""
    below = modules.submodule(at, owner, name)
    return _failure(at, below) if below and name != "__main__" else ""


def _below(at: Frame, written: str, parents: list[Module], step: str, segment: int) -> Found:
    if step == "__main__":
        return PROGRAM
    below = [modules.submodule(at, each, step) or _without_file(at, each, step) for each in parents]
    if found := [module for module in below if module]:
        is_withdrawn = all(_failure(at, module) == NOT_INSTALLED for module in found)
        return NoSubmodule(at, parents[0], step, segment) if is_withdrawn else found
    for parent in parents:
        if _is_namespace(at, written, parent):
            return Unavailable(written, NOT_INSTALLED, missing=written[0] != ".")
        if written[0] != "." and shadowing.is_above(at, parent, step):
            return shadowing.SHADOWED
        if parent.file and at.notes(parent.file).alters_imports:
            return SERVED
        if parent.file and not parent.folders and _serves_path(at, parent.file):
            return SERVED
        if not parent.is_live and may_be_generated(at, parent, step):
            return Unavailable(written, "not on disk; a build may make it", missing=False)
    is_served = at.notes(at.file).alters_imports and mentions.is_named(at, step)
    if is_served or mentions.is_served(at, f"{parents[0].name}.{step}"):
        return SERVED
    return NoSubmodule(at, parents[0], step, segment)


def _serves_path(at: Frame, module: File) -> bool:
    """A `__getattr__` that gives another package's `__path__` makes a package of a module."""
    has_getattr = "__getattr__" in at.visit(module.scope).scope.unit.bound
    return has_getattr and module_getattr.may_serve(at, module, "__path__")


def _without_file(at: Frame, parent: Module, step: str) -> Module | None:
    """A library's submodule that only an import can show."""
    name = f"{parent.name}.{step}"
    is_there = parent.is_live and "absent" not in at.env.oracle.module(name)
    return Module(name, is_live=True) if is_there else None


def _is_own_package(at: Frame, folder: Module) -> bool:
    """A folder may only share its name with a library, unless the project imports what is in it."""
    top, _, rest = folder.name.partition(".")
    if at.env.installed.has(top):
        return False
    inside = "|".join(submodule_names(folder.folders, at.file.world.listing(at)))
    imported = rf"(?m)^\s*(?:from|import) {top}(?:\.| import )(?:{inside})\b"
    return top not in SHARED_NAMESPACES and bool(
        rest or (inside and mentions.matches(at, top, imported))
    )


def _is_empty(at: Frame, module: Module) -> bool:
    """Whether it is a library's top-level package that has no names of its own."""
    members = at.env.oracle.module(module.name).get("members", ())
    return "." not in module.name and all(name[:2] == "__" for name in members)


def _is_namespace(at: Frame, written: str, module: Module) -> bool:
    """Whether a distribution that is not installed could add to it."""
    if not module.is_live:
        return module.file is None and written[0] != "." and not _is_own_package(at, module)
    table, top = at.env.oracle.module(module.name), module.name.partition(".")[0]
    if module.folders or not table.get("folders") or not at.env.installed.has(top):
        return bool(module.folders)
    is_extended = not {"extend_path", "pkgutil"}.isdisjoint(table["members"])
    if not (file := table["file"]) or is_extended:
        return True
    if not _is_empty(at, module) or table["serves"]:
        return False
    with contextlib.suppress(Unreadable):
        if "__import__" in read_text(Path(file)):  # the one-line forms of pkgutil and pkg_resources
            return True
    return at.env.installed.has_parts_of(top)
