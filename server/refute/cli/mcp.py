"""`refute mcp`: serves the checks to an agent, on standard input and output."""

import importlib.util
import os
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option
from refute.commands.job import Job
from refute.finding import RefuteError
from refute.session.session import Checker


@dataclass(frozen=True, kw_only=True)
class ServeTools(Command[None]):
    folder: Annotated[
        str, Option("what the tools' paths are relative to (default: .)", "FOLDER", positional=True)
    ] = "."
    python: options.Python = None
    online: options.Online = False

    def run(self, job: Job) -> None:
        if not importlib.util.find_spec("mcp"):
            raise RefuteError("this command needs the `mcp` extra: install `refute[mcp]`")
        from refute.mcp.server import new_server
        from refute.mcp.worker import Worker

        started_in = Path.cwd()
        try:
            os.chdir(self.folder)
        except OSError as error:
            raise RefuteError(f"{self.folder}: {error.strerror}") from error
        with closing(Worker(partial(Checker, self.python, started_in))) as worker:
            new_server(worker, self.online).run()
