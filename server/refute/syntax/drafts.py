"""A text that is being edited. An edit inside one function costs only that function's parsing."""

from __future__ import annotations

import ast
import contextlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from refute.syntax.bodies import unit_of
from refute.syntax.summaries import Summaries
from refute.syntax.summary import (
    Body,
    CallSite,
    Edit,
    ImportSite,
    Notes,
    Place,
    Site,
    Summary,
    Target,
    Unit,
    has_variable,
)
from refute.syntax.terms import ClassDef, FunctionDef
from refute.syntax.text import Source, Unreadable, read_text

if TYPE_CHECKING:
    from refute.syntax.lowering import Functions
    from refute.syntax.lowering.builder import Lowered


class Draft:
    def __init__(self, path: str, summaries: Summaries) -> None:
        self._path = path
        self._summaries = summaries
        self._functions: Functions = {}
        self._source: Source | None = None
        self.summary: Summary
        self._uncompiled: list[Source] | None = None
        """The functions that were edited since the text last compiled; None for all of it."""
        # An editor's text is the saved one, or nearly, and that has a summary on disk.
        with contextlib.suppress(Unreadable):
            if path.endswith(".py"):
                saved = Source(read_text(Path(path)))
                self.summary = summaries.of_saved(path, saved, self._functions)
                self._source = saved
                self._uncompiled = [] if summaries.saved_compiles(path, saved) else None

    def revise(self, text: str) -> Source:
        """Raises Unreadable, and then stays as it was."""
        source = Source(text)
        if self._source is None or source.text != self._source.text:
            patched = self._source and self._patched(self._source, source)
            self.summary = patched or self._summaries.of_text(self._path, source, self._functions)
            self._source = source
            self._uncompiled = self._uncompiled if patched else None
        return self._source

    def compile_error(self) -> Unreadable | None:
        assert self._source
        compile_error, parts = self._summaries.compile_error, self._uncompiled
        is_sound = parts is not None and not any(map(compile_error, parts))
        found = None if is_sound else compile_error(self._source)
        self._uncompiled = None if found else []
        return found

    def _patched(self, old: Source, new: Source) -> Summary | None:
        before, after = old.lines, new.lines
        pairs = zip(before, after, strict=False)
        first = next((n for n, (one, other) in enumerate(pairs) if one != other), None)
        if first is None or self.summary.is_stub:
            return None
        ends = zip(reversed(before[first:]), reversed(after[first:]), strict=False)
        shortest = min(len(before), len(after)) - first
        kept = next((n for n, (one, other) in enumerate(ends) if one != other), shortest)
        route = _route(self.summary.unit, first + 1)
        if not route:
            return None
        outer, number, top = route[-1]
        last, growth = top + outer.bodies[number].length, len(after) - len(before)
        if len(before) - kept > last:
            return None
        texts = "\n".join(before[top - 1 : last]), "\n".join(after[top - 1 : last + growth])
        context = self._summaries.target, self.summary.has_lazy_annotations, _class_around(route)
        was, now = (_function(text, *context) for text in texts)
        if not (was and now and was.outside == now.outside):
            return None
        # Notes only add up, so one that is lost may still hold for another function.
        if _with(now.notes, was.notes) != now.notes:
            return None
        mutated = was.lowered.outer_mutated ^ now.lowered.outer_mutated
        if has_variable([unit for unit, _, _ in route], mutated):
            return None
        if self._uncompiled is not None:
            self._uncompiled.append(Source(f"{'if 1:' * texts[1][:1].isspace()}\n{texts[1]}\n"))
        unit = now.lowered.unit
        for outer, number, _ in reversed(route):
            unit = _with_body(outer, number, unit, growth)
        lines = [*before[first : len(before) - kept], *after[first : len(after) - kept]]
        edit = Edit(self.summary.unit, " ".join([*texts, *now.lowered.stored]), "\n".join(lines))
        return replace(
            self.summary, unit=unit, notes=_with(self.summary.notes, now.notes), edit=edit
        )


class _Function(NamedTuple):
    lowered: Lowered
    notes: Notes
    outside: object
    """All that the scopes around it can see of it, but for its notes and what it mutates."""


def _with(one: Notes, other: Notes) -> Notes:
    both = Notes()
    both.add(one)
    both.add(other)
    return both


@lru_cache(2)  # the new version of one edit is the old one of the next
def _function(text: str, target: Target, is_lazy: bool, class_name: str) -> _Function | None:
    """None if it cannot be lowered by itself."""
    from refute.syntax.lowering.deferring import function_in
    from refute.syntax.lowering.definitions import lower_function
    from refute.syntax.lowering.reflection import rebound_by_text

    lines = text.split("\n")
    node = None if "global" in text else function_in(lines)
    if node is None:
        return None
    parts = [*ast.iter_child_nodes(node), *ast.iter_child_nodes(node.args)]
    ends = [getattr(part, "end_lineno", 0) for part in parts if not isinstance(part, ast.stmt)]
    # A `/` has no node, and may stand on a later line.
    header = lines[: max(node.lineno, *ends) - 1], len(node.args.posonlyargs)
    lowered = lower_function(node, ["", *lines], target, is_lazy, class_name)
    notes = lowered.notes or Notes()
    # Any other function may have the `exec` that runs a text of this one.
    rebound = rebound_by_text(f"{text}exec("), "exec(" in text
    outside = header, lowered.stored, lowered.is_generator, notes.writes_globals, rebound
    return _Function(lowered, notes, outside)


def _route(unit: Unit, line: int) -> list[tuple[Unit, int, int]]:
    """The bodies that lead to the outermost function around `line`, each with its first line."""
    route, top = [], 0
    while True:
        spans = enumerate(zip(unit.lines, unit.bodies, strict=True))
        inside = [n for n, (start, body) in spans if 0 < line - top - start <= body.length]
        if not inside:
            return []
        top += unit.lines[inside[0]]
        route.append((unit, inside[0], top))
        if type(unit.terms[unit.bodies[inside[0]].definition]) is FunctionDef:
            return route
        unit = unit_of(unit.bodies[inside[0]])


def _class_around(route: list[tuple[Unit, int, int]]) -> str:
    owners = [unit.terms[unit.bodies[number].definition] for unit, number, _ in route[-2:-1]]
    return next((owner.name for owner in owners if type(owner) is ClassDef), "")


def _with_body(outer: Unit, number: int, unit: Unit, growth: int) -> Unit:
    """A copy of `outer` in which one body is new, and all below it has moved."""
    old, start = outer.bodies[number], outer.lines[number]
    bodies = list(outer.bodies)
    bodies[number] = Body(unit, old.definition, old.guard, old.stored, old.length + growth)
    if not growth:
        return replace(outer, bodies=bodies)
    end = start + old.length
    lines = [line + growth if line > end else line for line in outer.lines]
    sites = [_moved(site, growth) if site.place[0] > end else site for site in outer.sites]
    return replace(outer, bodies=bodies, lines=lines, sites=sites)


def _moved(site: Site, lines: int) -> Site:
    def down(place: Place) -> Place:
        return place[0] + lines, place[1]

    if isinstance(site, CallSite):
        site = site._replace(keywords=tuple(map(down, site.keywords)))
    elif isinstance(site, ImportSite):
        site = site._replace(names=tuple((name, down(place)) for name, place in site.names))
    return site._replace(place=down(site.place))
