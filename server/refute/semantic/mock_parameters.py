"""A test's parameter that is annotated as the class for which its fixture gives a mock."""

from __future__ import annotations

import os

from refute.semantic.inference.frames import Frame
from refute.semantic.inference.values import Instance, Value

MAKERS = ("Mock", "MagicMock", "AsyncMock", "create_autospec")


def may_be_mock(at: Frame, value: Value | None) -> bool:
    """A mock allows any use. It takes a search, so only the second look asks."""
    if not at.is_sceptical or not at.file.is_test or not at.scope.is_function:
        return False
    basis = value.basis if type(value) is Instance and value.cls.package != "builtins" else None
    if basis is None or basis.of not in [each.name for each in at.scope.function.parameters]:
        return False
    world = at.file.world
    paths = frozenset().union(*(world.mentions(at, name) for name in MAKERS))
    defining = paths & world.mentions(at, basis.of) & world.mentions(at, "fixture")
    return any(p == at.file.path or os.path.basename(p) == "conftest.py" for p in defining)
