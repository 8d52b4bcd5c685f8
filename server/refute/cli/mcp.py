"""`refute mcp`: serves the checks to an agent, on standard input and output."""

import asyncio
import importlib.util
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option
from refute.commands.job import Job
from refute.commands.workers.process import Choice
from refute.finding import RefuteError


def require_mcp() -> None:
    """The message names no `refute[mcp]`, which pip would fetch from whoever holds that name."""
    if not importlib.util.find_spec("mcp"):
        raise RefuteError(
            f"the `mcp` package is missing: install `mcp>=2,<3` for {sys.executable}, "
            "or install refute again from its checkout, as `.[mcp]`"
        )


@dataclass(frozen=True, kw_only=True)
class ServeTools(Command[None]):
    folder: Annotated[
        str, Option("what the tools' paths are relative to (default: .)", "FOLDER", positional=True)
    ] = "."
    python: options.Python = None
    online: options.Online = False

    def run(self, job: Job) -> None:
        require_mcp()
        from refute.mcp.server import ToolServer

        choice = Choice(self.python, Path.cwd(), typed=True)
        try:
            os.chdir(self.folder)
        except OSError as error:
            raise RefuteError(f"{self.folder}: {error.strerror}") from error
        asyncio.run(ToolServer(choice, self.online).serve())
