"""Plays through the imports of modules that import each other, to see if a name comes too late."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from refute.semantic import running
from refute.semantic.guards import nesting
from refute.semantic.inference import modules
from refute.semantic.inference.frames import SEARCHING, TRUSTING, Frame, only
from refute.semantic.inference.values import Module
from refute.syntax import terms as t
from refute.syntax.summary import AttributeSite, CallSite, ImportSite, Site

if TYPE_CHECKING:
    from refute.semantic.inference.files import File, Scope
    from refute.semantic.model import Model

MOST_ENTRIES = 40


class Step(NamedTuple):
    """An import, or a read of a module's attribute, that runs when a module is imported."""

    moment: t.Ref
    """The module's own term that it comes before."""
    scope: Scope
    term: t.Ref
    """That of its site."""
    module: str
    """Empty for an attribute."""
    names: tuple[str, ...]
    is_sure: bool


class Cycle(NamedTuple):
    step: Step
    name: str
    files: list[File]
    """From the one that is still without the name to the one that needs it."""


def cycle_at(model: Model, term: t.Ref, target: Module, names: list[str]) -> Cycle | None:
    """The cycle that makes this site fail, if importing any of its modules first fails."""
    at, first = model.frame, target.file
    if first is None or first.is_library or first is at.file or at.file.around:
        return None
    bound = at.visit(first.scope, TRUSTING).scope.unit.bound
    if not any(name in bound for name in names) or not _leads_to(at, first, at.file):
        return None
    if not any(step.scope is at.scope and step.term == term for step in _steps(at, at.file)):
        return None
    found = (play := Play(at)).failure(first)
    if found is None or found.step.scope is not at.scope or found.step.term != term:
        return None
    entries = dict.fromkeys([*found.files, *play.seen][:MOST_ENTRIES])
    plays = ((entry, Play(at, takes_all)) for entry in entries for takes_all in (False, True))
    works = any(not play.failure(e) and at.file in play.seen for e, play in plays)
    return None if works else found


def _leads_to(at: Frame, start: File, goal: File) -> bool:
    index = at.file.world.index
    return index is not None and index.leads_to(at.node, start.path, goal.path)


@dataclass
class Play:
    """One program's imports, as far as they lead to the file of `at`."""

    at: Frame
    takes_all: bool = False
    """Whether conditional imports are taken to run."""
    seen: dict[File, None] = field(default_factory=dict)
    loading: dict[File, t.Ref] = field(default_factory=dict)
    """How far each unfinished module has come."""

    def failure(self, entry: File) -> Cycle | None:
        files = [*reversed(_packages_above(self.at, entry)), entry]
        return next(filter(None, map(self._load, files)), None)

    def _load(self, file: File) -> Cycle | None:
        if file in self.seen:
            return None
        self.seen[file] = None
        for step in _steps(self.at, file):
            self.loading[file] = step.moment
            found = self._run(step) if step.is_sure or self.takes_all else None
            if found and step.is_sure:
                del self.loading[file]
                return found
        self.loading.pop(file, None)
        return None

    def _run(self, step: Step) -> Cycle | None:
        frame = self.at.visit(step.scope, TRUSTING)
        path: list[Module]
        if step.module:
            path = frame.remember(("path", step.module), [], _modules_on_path, frame, step.module)
            owner = only(tuple(path[-1:]))
        else:
            path, owner = [], only(frame.value(t.operands(frame.terms[step.term])[0]))
        if found := next(filter(None, map(self._enter, path)), None):
            return found
        for name in step.names if type(owner) is Module and owner.file else ():
            assert type(owner) is Module and owner.file
            if below := modules.submodule(frame, owner, name):
                if step.module and (found := self._enter(below)):
                    return found
            elif self._is_too_early(owner.file, name):
                files = list(self.loading)
                return Cycle(step, name, files[files.index(owner.file) :])
        return None

    def _enter(self, module: Module) -> Cycle | None:
        file, goal = module.file, self.at.file
        if file is None or file.is_library or file in self.seen:
            return None
        return self._load(file) if file is goal or _leads_to(self.at, file, goal) else None

    def _is_too_early(self, file: File, name: str) -> bool:
        if file not in self.loading:
            return False
        unit, moment = self.at.visit(file.scope, TRUSTING).scope.unit, self.loading[file]
        if unit.is_dynamic or name in unit.rebound or "__getattr__" in unit.bound:
            return False
        imports = (site for site in unit.sites if type(site) is ImportSite and site.term < moment)
        if any(site.module in unit.stars and not site.names for site in imports):
            return False
        return not self.at.notes(file).alters_imports and running.is_bound_later(unit, name, moment)


def _packages_above(at: Frame, file: File) -> list[File]:
    world, found = file.world, []
    folder = os.path.dirname(file.path)
    for _ in range(file.module.count(".") + file.is_package):
        if "__init__.py" in world.listing(at)(folder):
            found.append(world.file(os.path.join(folder, "__init__.py")))
        folder = os.path.dirname(folder)
    return found


def _modules_on_path(frame: Frame, written: str) -> list[Module]:
    """Each part of the dotted name; none unless it surely is one of the project's modules."""
    found, steps = modules.start_of(frame, frame.file, written)
    if len(found) != 1 or found[0].is_live:
        return []
    path = list(found)
    for step in steps:
        if (below := modules.submodule(frame, path[-1], step)) is None:
            return []
        path.append(below)
    return path


def _steps(at: Frame, file: File) -> list[Step]:
    frame = at.visit(file.scope, SEARCHING)
    return frame.remember("import steps", [], _body_steps, frame, file.scope)


def _body_steps(at: Frame, scope: Scope) -> list[Step]:
    """Those of a module or a class, in order."""
    unit, found = at.visit(scope, TRUSTING).scope.unit, list[Step]()
    for keyword in ("import", "class"):  # a new one is no change to the rest of the module
        at.read_uses(scope.file, keyword)

    def on_import(moment: t.Ref) -> bool:
        return not any(first <= moment <= last for first, last in unit.as_script)

    for site in (each for each in unit.sites if on_import(each.term)):
        is_reached = nesting.is_unconditional(scope, site.guard, for_each_call=True)
        run: list[tuple[Scope, Site]] = [(scope, site)]
        if type(site) is CallSite and is_reached:
            run += running.run_by(at, scope, site.term)
        found += filter(None, (_step(site.term, *each, is_reached) for each in run))
    for number, body in enumerate(unit.bodies):
        is_class = type(unit.terms[body.definition]) is t.ClassDef
        if is_class and not body.guard and on_import(body.definition):
            inner = _body_steps(at, scope.child(number))
            found += [step._replace(moment=body.definition) for step in inner]
    return sorted(found, key=lambda step: step.moment)


def _step(moment: t.Ref, scope: Scope, site: Site, is_sure: bool) -> Step | None:
    unit = scope.unit
    if type(site) is ImportSite:
        if any(
            t.last_name(unit.terms, g.test) == "TYPE_CHECKING"
            for _, g in nesting.chain(scope, site.guard)
        ):
            return None
        is_sure = is_sure and not nesting.is_caught(scope, site.guard, "ImportError")
        names = tuple(name for name, _ in site.names)
        return Step(moment, scope, site.term, site.module, names, is_sure)
    if type(site) is AttributeSite and is_sure and not site.stored and not site.deferred:
        term = unit.terms[site.term]
        if type(term) is t.Attribute:
            return Step(moment, scope, site.term, "", (term.name,), True)
    return None
