"""Runs chosen pytest tests on request, each time in a fork that is then thrown away.

A cold server forks before pytest starts, so the fork imports the project afresh. A warm one forks
after collection, and the fork swaps the mutated function's code in place.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import sys
import threading

from ..pytest_run import run_pytest
from .forks import Journal, in_fork
from .session import Plugin
from .swapping import LiveCode
from .tracing import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..channel import Channel


def serve(channel: Channel) -> None:
    terms = channel.receive()
    (_serve_warm if terms["warm"] else _serve_cold)(channel, terms["args"], terms["files"])


def _serve_cold(channel: Channel, args: list[str], files: list[str]) -> None:
    def work(request: Any, journal: Journal) -> None:
        tracer = Tracer(files) if request["trace"] else None
        journal.begin("", request["collection_cpu"])
        run_pytest(args, Plugin(lambda plugin: plugin.run(request, journal), tracer))
        journal.end("failed")

    _preload_pytest()
    _answer(channel, work)


def _serve_warm(channel: Channel, args: list[str], files: list[str]) -> None:
    def collected(plugin: Plugin) -> None:
        def work(request: Any, journal: Journal) -> None:
            if request["swap"] and not code.swap(*request["swap"]):
                journal.end("unable")
            plugin.run(request, journal)

        # A thread does not live on in a fork.
        if threading.active_count() == 1:
            code = LiveCode(files)
            _answer(channel, work)
        os._exit(0)

    run_pytest(args, Plugin(collected))


def _answer(channel: Channel, work: Any) -> None:
    gc.freeze()  # A fork's collector would otherwise touch, and so copy, every page.
    channel.send("ready")
    while request := channel.receive():
        channel.send(in_fork(work, request))


def _preload_pytest() -> None:
    before = set(sys.modules)
    importlib.import_module("pytest")
    with contextlib.suppress(ImportError, AttributeError):
        for name in importlib.import_module("_pytest.config").default_plugins:
            importlib.import_module(f"_pytest.{name}")
    files = {
        name: getattr(module, "__file__", None) or ""
        for name, module in sys.modules.items()
        if name not in before
    }
    # The project may be one that pytest itself imports, and each fork must import it afresh.
    if any(file.startswith(os.path.join(os.getcwd(), "")) for file in files.values()):
        for name, file in files.items():
            if file.endswith(".py"):
                del sys.modules[name]
