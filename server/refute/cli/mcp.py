"""`refute mcp`: serves the checks to an agent, on standard input and output."""

import asyncio
import importlib.util
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option
from refute.commands.job import Job
from refute.commands.workers.process import Choice
from refute.finding import RefuteError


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
        from refute.mcp.server import ToolServer

        choice = Choice(self.python, Path.cwd())
        try:
            os.chdir(self.folder)
        except OSError as error:
            raise RefuteError(f"{self.folder}: {error.strerror}") from error
        asyncio.run(ToolServer(choice, self.online).serve())
