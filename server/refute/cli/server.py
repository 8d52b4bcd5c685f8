"""`refute server`: the language server, on stdio."""

import gc
import os
from typing import NoReturn

from refute.cli.options import command_parser
from refute.lsp.worker import Worker


def main(argv: list[str]) -> NoReturn:
    parser = command_parser("server")
    parser.add_argument(
        "--stdio", action="store_true", help="accepted: stdio is the only transport"
    )
    parser.parse_args(argv)
    wire = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray `print` must not reach the editor
    # The protocol's types take half a second to import; the checker loads beside them.
    worker = Worker()
    worker.start(preload="refute.checker.engine")
    gc.disable()
    from refute.lsp.app import serve

    gc.freeze()
    gc.enable()
    serve(worker, wire)
