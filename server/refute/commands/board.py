"""`refute board`: ranks folders by defects per 100 lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option, View
from refute.commands.job import Job
from refute.commands.writing import write_file
from refute.finding import RefuteError
from refute.output import board, board_html
from refute.output.json import Json
from refute.sandbox import level_in_force
from refute.session.board import Standing, rank_folders
from refute.session.run import Options

PAGES = {".md": board.as_markdown, ".html": board_html.render}


def _page(text: str) -> Path:
    if Path(text).suffix.lower() not in PAGES:
        raise ValueError(f"expected a name that ends in .md or .html, found {text!r}")
    return Path(text)


@dataclass(frozen=True, kw_only=True)
class Board(Command[list[Standing]]):
    FORMATS = ("terminal", "markdown", "json")
    ACTIVITY = "folders"
    EPILOG = "Exit status: 0 whatever the ranking; 2 if no folder could be checked."

    paths: Annotated[Sequence[str], options.paths_option("the folders to compare")]
    out: Annotated[Path | None, Option("also write a .md or .html page", "FILE", parse=_page)] = (
        None
    )
    python: options.Python = None
    run_examples: options.RunExamples = None
    timeout: options.Timeout = None
    memory: options.Memory = None
    online: options.Online = False

    def run(self, job: Job) -> list[Standing]:
        # One rule for all: a folder's own `run = false` must not hide its broken examples.
        run = self.run_examples
        if run is None and level_in_force().is_enforced:
            run = True
        chosen = Options(run=run, timeout=self.timeout, memory=self.memory, online=self.online)
        folders = list(dict.fromkeys(options.expanded(self.paths)))
        standings = rank_folders(job.checker, folders, chosen, job.progress)
        if all(standing.failure for standing in standings):
            causes = "; ".join(f"{standing.folder}: {standing.failure}" for standing in standings)
            raise RefuteError(f"no folder could be checked ({causes})")
        return standings

    def as_json(self, result: list[Standing]) -> Json:
        return board.as_json(result)

    def as_text(self, result: list[Standing], view: View) -> str:
        if view.format == "markdown":
            return board.as_markdown(result)
        return board.as_terminal(result, view.style)

    def publish(self, result: list[Standing], view: View) -> None:
        if self.out:
            write_file(self.out, PAGES[self.out.suffix.lower()](result), not view.quiet)
