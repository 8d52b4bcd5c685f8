"""Finds where a library's stubs or source define a name, by following imports and nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.inference.files import File, Scope
from refute.syntax import terms as t
from refute.syntax.modules import absolute_name

if TYPE_CHECKING:
    from refute.semantic.inference.files import File, Scope

Definition = tuple["Scope", t.Ref]
Seen = set[tuple[str, str]]


def nested(file: File | None, steps: list[str], stubs: bool = True) -> list[Definition]:
    """The definitions of a dotted name such as `Outer.method`."""
    found = list(_in_module(file, steps[0], stubs, set())) if file and steps else []
    for step in steps[1:]:
        terms = [(scope, scope.unit.terms[ref]) for scope, ref in found]
        bodies = [scope.child(term.body) for scope, term in terms if type(term) is t.ClassDef]
        refs = [(body, body.unit.final[step]) for body in bodies if step in body.unit.final]
        found = [each for body, ref in refs for each in _followed(body, ref, stubs, set())]
    return found


def imported(file: File, module: str, stubs: bool = True) -> File | None:
    env, name = file.world.env, absolute_name(module, file.module, file.is_package)
    return env.declarations(name) if stubs else env.source(name)


def _in_module(file: File, name: str, stubs: bool, seen: Seen) -> Iterator[Definition]:
    if (file.path, name) in seen:
        return
    seen.add((file.path, name))
    unit = file.scope.unit
    if name in unit.final:
        yield from _followed(file.scope, unit.final[name], stubs, seen)
        return
    for module in reversed(unit.stars):
        other = imported(file, module, stubs)
        if other and (found := list(_in_module(other, name, stubs, seen))):
            yield from found
            return


def _followed(scope: Scope, ref: t.Ref, stubs: bool, seen: Seen) -> Iterator[Definition]:
    match scope.unit.terms[ref]:
        case t.Merge(options):
            for option in options:
                yield from _followed(scope, option, stubs, seen)
        case t.Starred(_, value):
            yield from _followed(scope, value, stubs, seen)
        case t.Name(name):
            yield from _in_module(scope.file, name, stubs, seen)
        case t.Imported(module, name) if name:
            if other := imported(scope.file, module, stubs):
                yield from _in_module(other, name, stubs, seen)
        case _:
            yield scope, ref


def written_elsewhere(file: File | None, name: str, seen: Seen | None = None) -> str:
    """The test on version or platform that keeps a module's stub from having `name` here."""
    seen = set() if seen is None else seen
    if file is None or (file.path, name) in seen:
        return ""
    seen.add((file.path, name))
    unit = file.scope.unit
    if name in unit.elsewhere:
        return unit.elsewhere[name]
    for key, test in unit.elsewhere.items():
        if key.startswith("*") and nested(imported(file, key[1:]), [name]):
            return test
    modules = [*unit.stars, *(key[1:] for key in unit.elsewhere if key.startswith("*"))]
    tests = (written_elsewhere(imported(file, module), name, seen) for module in modules)
    return next(filter(None, tests), "")


OLDEST_IN_TYPESHED = (3, 10)


def predates(stub: File) -> bool:
    """Whether the interpreter is older than any for which typeshed marks what it lacks."""
    installed = stub.world.env.installed
    is_old = installed.interpreter.version[:2] < OLDEST_IN_TYPESHED
    return is_old and stub.path.startswith(installed.typeshed)
