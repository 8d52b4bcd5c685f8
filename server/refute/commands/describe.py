"""Gives an agent the real members and signature of a name."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from refute.commands.command import Command, Option
from refute.commands.job import Job
from refute.output.json import Json
from refute.session.session import Description


@dataclass(frozen=True, kw_only=True)
class Describe(Command[Description]):
    name: Annotated[str, Option("a dotted name, such as `json` or `pandas.DataFrame.merge`")]
    path: Annotated[Path, Option("a file or folder of the project whose interpreter is asked")]

    def run(self, job: Job) -> Description:
        return job.checker.describe(self.path, self.name.strip())

    def summary(self, result: Description) -> str:
        origin = f" from {result.package}" if result.package else ""
        return f"`{result.name}` is a {result.kind}{origin}."

    def as_json(self, result: Description) -> Json:
        return asdict(result)
