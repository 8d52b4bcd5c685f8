"""The effects of helpers and fixtures, each worked out once."""

from collections.abc import Callable

from refute.suite.python.modules import Definition, Modules
from refute.suite.verdicts import Effects

MAX_DEPTH = 12


class Helpers:
    def __init__(self, modules: Modules, walk: Callable[[Definition, "Helpers"], Effects]) -> None:
        self.modules, self._walk = modules, walk
        self._known: dict[Definition, Effects] = {}
        self._depth = 0

    def effects(self, helper: Definition) -> Effects:
        if helper not in self._known:
            self._known[helper] = Effects(may_raise=True, asserts_indirectly=True)  # If it recurs.
            if self._depth < MAX_DEPTH:
                self._depth += 1
                self._known[helper] = self._walk(helper, self)
                self._depth -= 1
        return self._known[helper]

    def may_assert(self, helper: Definition) -> bool:
        effects = self.effects(helper)
        return effects.asserts_indirectly or any(not found.dead for found in effects.assertions)
