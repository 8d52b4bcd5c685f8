"""One file for each check: its manual page, its test of a site, and its fix.

The module's docstring is the page, and its `RULE` is found by `all_rules`.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from refute.edits.text import Editable, Fix
    from refute.finding import Finding
    from refute.semantic import Definition, Model, Site, Verdict

    Checked = TypeVar("Checked", bound=Site | Definition)
    Test = Callable[[Checked, Model], Iterable[Verdict]]
    Fixer = Callable[[Editable, Finding, Sequence[Finding]], Iterable[Fix]]
    """Gets the finding, and all in the file that make the same mistake."""


class Check(NamedTuple):
    rule: Rule
    test: Test[Any]
    site: type
    named: frozenset[str]
    to: tuple[str, ...]


class Rule:
    def __init__(self, kind: str, raises: str = "") -> None:
        """`raises` is the error of the fault, whose handler is a guard."""
        self.kind = kind
        self.raises = raises
        self.tests: list[Check] = []
        self.fixer: Fixer | None = None

    def checks(
        self, site: type[Checked], named: Iterable[str] = (), to: Sequence[str] = ()
    ) -> Callable[[Test[Checked]], Test[Checked]]:
        """Tests each such site, or only those with one of these last names, or calls `to` these."""

        def register(test: Test[Checked]) -> Test[Checked]:
            self.tests.append(Check(self, test, site, frozenset(named), tuple(to)))
            return test

        return register

    def fixes(self, fixer: Fixer) -> Fixer:
        """Without one, each suggestion is offered in the place of the false name."""
        self.fixer = fixer
        return fixer


@cache
def all_rules() -> dict[str, Rule]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    rules: list[Rule] = [importlib.import_module(f"{__name__}.{name}").RULE for name in names]
    return {rule.kind: rule for rule in rules}
