"""Starts the server quickly. Most of the time to a first squiggle goes to imports."""

import gc
import os
from typing import NoReturn

from refute.commands.workers.process import Worker


def start() -> NoReturn:
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray `print` must not reach the editor
    worker = Worker()
    worker.start(preload=["refute.lsp.tasks.first_check"], forks=True)
    gc.disable()
    from refute.lsp import protocol_types

    protocol_types.load()
    from refute.lsp.app import serve

    gc.freeze()
    gc.enable()
    serve(worker, wire)
