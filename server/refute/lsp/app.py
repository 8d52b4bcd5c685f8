"""Puts the server together, and runs it until the editor goes."""

import logging
import os
import sys
from typing import BinaryIO, NoReturn

from refute.lsp.commands import Commands
from refute.lsp.configuration import Configuration
from refute.lsp.features import hover, probe
from refute.lsp.features.actions import Actions
from refute.lsp.features.claims import Claims
from refute.lsp.features.contracts import Examples
from refute.lsp.features.lenses import Lenses
from refute.lsp.features.names import Names
from refute.lsp.features.packages import Packages
from refute.lsp.features.suite import Suite
from refute.lsp.features.workspace import Workspace
from refute.lsp.jobs import Jobs
from refute.lsp.runs import Runs
from refute.lsp.server import Server
from refute.lsp.sync import Sync
from refute.lsp.worker import Worker


def build(worker: Worker) -> Server:
    server = Server(worker)
    Configuration(server)
    Sync(server)
    commands, jobs, runs, names = Commands(server), Jobs(server), Runs(server), Names(server)
    Workspace(server, commands, names)
    Packages(server, commands, jobs, names)
    Examples(server, commands, jobs, runs, names)
    probe.register(commands, jobs, runs)
    Claims(server, commands, jobs)
    Suite(server, commands, jobs, runs, names)
    Lenses(server, runs, names)
    Actions(server, commands, names)
    hover.register(server)
    return server


def serve(worker: Worker, wire: BinaryIO) -> NoReturn:
    logging.basicConfig(format="%(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)  # it warns of every late cancellation
    server = build(worker)
    server.start_io(None, wire)
    sys.stderr.flush()
    os._exit(0 if server.is_shut_down else 1)  # a thread may still be waiting on stdin
