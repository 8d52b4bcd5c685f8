"""`refute server`: the language server, on stdio."""

from dataclasses import dataclass
from typing import Annotated

from refute.commands.command import Command, Option
from refute.commands.job import Job
from refute.lsp.startup import start


@dataclass(frozen=True, kw_only=True)
class Serve(Command[None]):
    stdio: Annotated[bool, Option("accepted: stdio is the only transport")] = False
    client: Annotated[
        int | None,
        Option("accepted: the server ends when its input does", "PID", ["--clientProcessId"]),
    ] = None

    def run(self, job: Job) -> None:
        start()
