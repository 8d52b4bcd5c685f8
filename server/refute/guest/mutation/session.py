"""A pytest plugin that takes over once the tests are collected."""

from __future__ import annotations

import os

from ..pytest_run import PlainRun, hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

    from .forks import Journal
    from .tracing import Tracer


class Plugin(PlainRun):
    def __init__(self, collected: Callable[[Plugin], None], tracer: Tracer | None = None) -> None:
        self._collected, self._tracer = collected, tracer
        self._root = os.getcwd()
        self._items: dict[str, list[Any]] = {}
        self._on_failure: Callable[[], None] = lambda: None

    @hook(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        if not session.testsfailed:
            for item in session.items:
                # Each copy of the project must give a test the same name.
                self._items.setdefault(item.nodeid.replace(self._root, ""), []).append(item)
            self._collected(self)
        return True

    @hook(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        if self._tracer and fixturedef.scope != "function":
            with self._tracer.shared():
                yield
        else:
            yield

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self._on_failure()

    def run(self, request: Any, journal: Journal) -> NoReturn:
        """Runs the tests that `request` names, then the rest if it says so, and ends the fork."""
        budgets = dict(request["tests"])
        if request["rest"]:
            # A mutant can change the parameters of a test, and so its name.
            budgets = {name: cpu for name, cpu in budgets.items() if name in self._items}
            budgets |= dict.fromkeys(name for name in self._items if name not in budgets)
        elif not budgets.keys() <= self._items.keys():
            journal.end("unable")
        queue = [(name, item) for name in budgets for item in self._items[name]]
        if request["backwards"]:
            queue.reverse()
        tracer = self._tracer
        self._on_failure = tracer.distrust if tracer else lambda: journal.end("failed")
        for (name, item), (_, following) in zip(queue, [*queue[1:], ("", None)]):
            journal.begin(name, budgets[name])
            if tracer:
                tracer.begin(name)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        journal.end("passed", trace=tracer and tracer.finish())
