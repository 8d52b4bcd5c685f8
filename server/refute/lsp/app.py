"""Puts the server together, and runs it until the editor goes."""

import logging
import os
import sys
from typing import BinaryIO, NoReturn

from refute.commands.workers.process import Worker
from refute.lsp.commands import Commands
from refute.lsp.configuration import Configuration
from refute.lsp.document_sync import DocumentSync
from refute.lsp.features import hover, probe
from refute.lsp.features.actions import Actions
from refute.lsp.features.claims import Claims
from refute.lsp.features.examples import Examples
from refute.lsp.features.lenses import Lenses
from refute.lsp.features.names import Names
from refute.lsp.features.packages import Packages
from refute.lsp.features.pull import Pull
from refute.lsp.features.smells import Smells
from refute.lsp.features.suite import Suite
from refute.lsp.features.workspace import Workspace
from refute.lsp.freshness import Freshness
from refute.lsp.results_view import ResultsView
from refute.lsp.run_results import RunResults
from refute.lsp.server import Server


def build(worker: Worker) -> Server:
    server = Server(worker)
    Configuration(server)
    DocumentSync(server)
    freshness, names = Freshness(server), Names(server)
    commands = Commands(server, ResultsView(server, freshness))
    runs = RunResults(server, freshness)
    Workspace(server, commands, names, Smells(server, names))
    Packages(server, commands, names)
    Examples(server, commands, runs, names)
    probe.register(server, commands, runs)
    Claims(server, commands)
    Suite(server, commands, runs)
    Lenses(server, runs, names)
    Actions(server, commands, names)
    Pull(server)
    hover.register(server)
    return server


def serve(worker: Worker, wire: BinaryIO) -> NoReturn:
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)  # it warns of every late cancellation
    server = build(worker)
    server.start_io(None, wire)
    sys.stderr.flush()
    os._exit(0 if server.is_shut_down else 1)  # a thread may still be waiting on stdin
