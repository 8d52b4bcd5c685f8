"""`refute mcp`: serves the checks to an agent, on standard input and output."""

import importlib.util
import os
from contextlib import closing
from functools import partial
from pathlib import Path

from refute.cli import options
from refute.finding import RefuteError
from refute.session.session import Checker


def main(argv: list[str]) -> int:
    parser = options.command_parser("mcp")
    parser.add_argument(
        "folder", nargs="?", default=".", help="what the tools' paths are relative to (default: .)"
    )
    options.add_python(parser)
    options.add_online(parser)
    args = parser.parse_args(argv)
    if not importlib.util.find_spec("mcp"):
        raise RefuteError("this command needs the `mcp` extra: install `refute[mcp]`")
    from refute.mcp.server import new_server
    from refute.mcp.worker import Worker

    started_in = Path.cwd()
    try:
        os.chdir(args.folder)
    except OSError as error:
        raise RefuteError(f"{args.folder}: {error.strerror}") from error
    with closing(Worker(partial(Checker, args.python, started_in))) as worker:
        new_server(worker, args.online).run()
    return 0
