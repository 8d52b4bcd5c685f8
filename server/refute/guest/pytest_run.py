"""Runs pytest in this process, in one order and with no report."""

from __future__ import annotations

import importlib
import os
import sys
import tempfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

# Nobody reads a failure here, so none is worth explaining; and the order must be ours.
OPTIONS = ("--assert=plain", "--tb=native", "--maxfail=0", "-p", "no:randomly")
SWITCHES_OFF = {"xdist": "-n0", "pytest_cov": "--no-cov"}


def run_pytest(args: list[str], plugin: PlainRun) -> None:
    scratch = os.path.join(tempfile.gettempdir(), "pytest")
    sys.argv[:] = ["pytest", *args]
    pytest = importlib.import_module("pytest")
    pytest.main([*args, *OPTIONS, f"--basetemp={scratch}"], plugins=[plugin])


def hook(**options: bool) -> Callable[[Any], Any]:
    """`pytest.hookimpl`, which cannot be used before pytest is imported."""

    def mark(function: Any) -> Any:
        function.pytest_impl = options
        return function

    return mark


class PlainRun:
    """A plugin that switches off parallel runs and coverage."""

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any, args: list[str]) -> Iterator[None]:
        has = early_config.pluginmanager.hasplugin
        args += [option for name, option in SWITCHES_OFF.items() if has(name)]
        early_config.known_args_namespace.cov_source = []
        yield
