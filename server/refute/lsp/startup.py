"""Starts the server quickly. Most of the time to a first squiggle goes to imports."""

import gc
import importlib
import os
from functools import partial
from typing import NoReturn

from refute.commands.workers.process import Worker


def start() -> NoReturn:
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray `print` must not reach the editor
    worker = Worker()
    worker.start(preload=["refute.lsp.tasks.first_check"])
    gc.disable()
    _import_protocol_types()
    from refute.lsp.app import serve

    gc.freeze()
    gc.enable()
    serve(worker, wire)


def _import_protocol_types() -> None:
    """Without `==` and `repr` for its 550 classes, which halves the time to make them.

    The server only reads and writes messages. Positions and ranges still compare, by methods of
    their own.
    """
    import attrs

    define = attrs.define
    attrs.define = partial(define, eq=False, repr=False)
    try:
        importlib.import_module("lsprotocol.types")
    finally:
        attrs.define = define
