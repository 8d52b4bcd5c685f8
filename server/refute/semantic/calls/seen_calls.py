"""What a function's parameters are in the calls that the project is seen to make of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from refute.semantic.guards import nesting
from refute.semantic.inference import call_sites
from refute.semantic.inference.frames import Frame
from refute.syntax import terms as t
from refute.syntax.summary import CallSite

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope

Route = tuple[tuple["Scope", t.Ref], ...]
"""The calls that lead to a function; none for any call at all."""
MOST_CALLS = 6
MOST_FILES = 5
LONGEST_ROUTE = 3


def seen_calls(at: Frame, function: Scope, length: int = 1) -> dict[Route, Frame]:
    """A frame for each call that is not expected to fail."""
    if not function.is_function or not function.function.parameters or length > LONGEST_ROUTE:
        return {}
    frames: dict[Route, Frame] = {}
    for caller, site in _calls_by_name(at, function)[:MOST_CALLS]:
        around = [guard for _, guard in nesting.chain(caller, site.guard)]
        if caller is function or any(
            guard.catches or guard.tolerates or guard.elsewhere for guard in around
        ):
            continue
        if any(_looks_at_class(where, g.test) for where, g in nesting.chain(caller, site.guard)):
            continue
        is_followed = nesting.is_unconditional(caller, site.guard, for_each_call=True)
        above = seen_calls(at, caller, length + 1) if is_followed else {}
        for route, view in (above or {(): at.visit(caller)}).items():
            binding = call_sites.call_binding(view, site, function, exactly=True)
            if binding and not binding.refusal and len(frames) < MOST_CALLS:
                frames[(*route, (caller, site.term))] = at.enter(function, None, binding)
    return frames


def _looks_at_class(scope: Scope, test: t.Ref) -> bool:
    """Whether a test goes by the name of a class, which narrows in ways that are not followed."""
    terms = scope.unit.terms
    names = [term for ref in t.sources(terms, test) if type(term := terms[ref]) is t.Attribute]
    owners = [each.receiver for each in names if each.name in ("__name__", "__qualname__")]
    return any(t.last_name(terms, each) in ("__class__", "type") for each in owners)


def _calls_by_name(at: Frame, function: Scope) -> list[tuple[Scope, CallSite]]:
    """Those in its own file; failing that in others, unless the name is a common word."""
    name, world = call_sites.call_name(function), function.file.world
    found = at.read_uses(function.file, name).calls(name)
    if found or name.startswith("__") or len(world.mentions(at, name)) > MOST_FILES:
        return found
    return [call for file in world.mentioning(at, name) for call in file.calls(name)]
