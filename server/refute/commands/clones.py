"""`refute clones`: finds copied code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from refute.commands.command import Option, View
from refute.commands.job import Job
from refute.commands.options import positive_int
from refute.commands.project import ProjectCommand
from refute.finding import Span
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.suite_json import clones_json
from refute.output.suite_terminal import clones_lines
from refute.output.suite_wording import clones_summary, unchecked_rows
from refute.suite.clones import MIN_LINES, Clones, find_clones


@dataclass(frozen=True, kw_only=True)
class FindClones(ProjectCommand[Clones]):
    EPILOG = "Exit status: 0 whatever is found; 2 could not run, or found no source file."

    min_lines: Annotated[
        int,
        Option(
            f"the fewest lines of code that count as a copy (default: {MIN_LINES})",
            "N",
            parse=positive_int,
        ),
    ] = MIN_LINES
    normalize_idents: Annotated[bool, Option("also find copies whose names were changed")] = False
    tests: Annotated[bool, Option("also list the copies that lie wholly in tests")] = False

    def run(self, job: Job) -> Clones:
        return find_clones(
            self.root, self.min_lines, self.normalize_idents, job.progress, self.within
        )

    def exit_status(self, result: Clones) -> int:
        return 0 if result.files_scanned else 2

    def summary(self, result: Clones) -> str:
        return clones_summary(result)

    def as_json(self, result: Clones) -> Json:
        return clones_json(result)

    def as_rows(self, result: Clones) -> Iterator[Row]:
        for cluster in (each for each in result.clusters if self.tests or not each.in_tests):
            first, *others = cluster.sites
            places = ", ".join(f"{site.path}:{site.line}" for site in others)
            span, text = (
                Span(first.line, 1, first.end_line, 1),
                f"{cluster.lines} lines, also at {places}",
            )
            yield Row(result.root / first.path, span, "clone", text, False)
        yield from unchecked_rows(result.root, result.unchecked, False)

    def as_text(self, result: Clones, view: View) -> str:
        return "\n".join(clones_lines(result, view.style, self.tests))
