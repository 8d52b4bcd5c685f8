"""Records a body's assertions, skips and calls, and whether a failure there can fail the test."""

import ast
from dataclasses import dataclass, replace

from refute.suite.python.conditions import ALWAYS, ECHO, ITSELF, Conditions
from refute.suite.python.local_values import UNKNOWN, Values
from refute.suite.python.mocks import Mocks
from refute.suite.python.modules import Definition
from refute.suite.verdicts import Assertion, Effects, quoted
from refute.syntax.nodes import last_name

# pytest's outcomes derive from BaseException, so `except Exception` lets them through.
OUTCOMES = frozenset({"raises", "warns", "deprecated_call", "fail", "RaisesGroup"})
WIDTHS = ("", "AssertionError", "Exception", "BaseException")
CATCH_ALLS = WIDTHS[2:]


@dataclass(frozen=True)
class Place:
    """What becomes of a failure at some point in a body."""

    unreachable: bool = False
    catches: str = ""
    """The widest of AssertionError, Exception and BaseException that is discarded here."""
    in_loop: bool = False
    deferred: bool = False
    """In a nested function or a polling loop."""

    def catching(self, names: list[str]) -> "Place":
        """This place, inside a handler that discards these exceptions."""
        widest = max((self.catches, *(name for name in names if name in WIDTHS)), key=WIDTHS.index)
        return replace(self, catches=widest)


class Record:
    """Collects the effects of one body. `test_name` is empty for a helper or fixture."""

    def __init__(self, definition: Definition, test_name: str) -> None:
        self.definition, self.is_test = definition, bool(test_name)
        self.source = definition.module.source
        self.values = Values(definition)
        self.mocks = Mocks(definition, self.values)
        subject = test_name or getattr(definition.node, "name", "")
        self.conditions = Conditions(self.values, self.mocks, subject)
        self.found = Effects()

    def is_constant(self, node: ast.expr) -> bool:
        return self.values.constant(node) is not UNKNOWN

    def skip(self, node: ast.stmt | ast.Call) -> None:
        self.found.skips += 1
        statement = node if isinstance(node, ast.stmt) else self.values.parents[node]
        if self.values.parents.get(statement) is self.definition.node:
            if isinstance(node, ast.Call) and last_name(node) == "importorskip":
                self.found.may_raise = True
            else:
                self.found.skipped = True

    def runs(self, place: Place) -> None:
        if place.catches in CATCH_ALLS:
            self.found.swallows = True
        elif not place.unreachable:
            self.found.may_raise = True

    def near_miss(self, node: ast.stmt, why: str, harmless: bool = False) -> None:
        if not self.found.near_miss or self.found.near_miss.harmless > harmless:
            said = f"{quoted(ast.unparse(node))} {why}"
            self.found.near_miss = Assertion(self.source.span(node), said, harmless=harmless)

    def assertion(
        self,
        node: ast.stmt | ast.expr,
        place: Place,
        condition: ast.expr | None = None,
        raised: str = "AssertionError",
        weak: str = "",
        dead: str = "",
    ) -> None:
        harmless = False
        if place.unreachable:
            dead, harmless = "is never reached", not condition or self.is_constant(condition)
        elif WIDTHS.index(place.catches) >= WIDTHS.index(raised):
            dead, harmless = "is swallowed: its failure is caught and dropped", place.in_loop
            # A helper that may assert is often called for the error that it lets through.
            harmless |= raised != "AssertionError" and last_name(node) not in OUTCOMES
        elif self.is_test and self.mocks.are_all_that_runs:
            dead = dead or ECHO
        elif condition:
            dead = self.conditions.why_certain(condition)
            harmless = dead == ITSELF or (dead == ALWAYS and self.is_constant(condition))
            weak = self.conditions.why_weak(condition)
        code = quoted(ast.unparse(node)) if dead or weak else ""
        dead, weak = dead and f"{code} {dead}", weak and f"{code} {weak}"
        self.found.assertions.append(Assertion(self.source.span(node), dead, weak, harmless))
