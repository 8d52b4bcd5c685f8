"""The guards around a place, from the nearest outwards."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.semantic.guards import catchers
from refute.syntax.summary import ANY_ERROR, OTHER_ERROR, Guard

if TYPE_CHECKING:
    from refute.semantic.inference.files import Scope


def chain(scope: Scope, guard: int) -> Iterator[tuple[Scope, Guard]]:
    """Every guard around a place, from the nearest outwards."""
    current: Scope | None = scope
    while current is not None:
        while guard:
            yield current, current.unit.guards[guard]
            guard = current.unit.guards[guard].outer
        guard, current = current.body.guard, current.parent


def is_caught(scope: Scope, guard: int, error: str, by_catch_all: bool = True) -> bool:
    if error == OTHER_ERROR:
        return any(set(each.catches) - {ANY_ERROR} for _, each in chain(scope, guard))
    names = catchers.names_of(error) | ({ANY_ERROR} if by_catch_all else set())
    return any(not names.isdisjoint(each.catches) for _, each in chain(scope, guard))


def is_unconditional(scope: Scope, guard: int, loops_too: bool = True) -> bool:
    """Whether a place is reached on every call that does not raise first."""
    own = [each for where, each in chain(scope, guard) if where is scope]
    return all(
        g.validated or (g.is_loop and loops_too) or (g.catches and not g.may_catch_false_name)
        for g in own
    )
