"""`refute clones`: finds copied code."""

from dataclasses import dataclass, replace
from typing import Annotated

from refute.commands.command import Option, View
from refute.commands.job import Job
from refute.commands.options import positive_int
from refute.commands.suite import SuiteCommand
from refute.output.json import Json
from refute.output.suite_json import clones_json
from refute.output.suite_terminal import clones_lines
from refute.output.suite_wording import clones_summary
from refute.suite.clones import MIN_LINES, Clones, find_clones
from refute.suite.files import lies_within


@dataclass(frozen=True, kw_only=True)
class FindClones(SuiteCommand[Clones]):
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
        """The whole project is read, since a copy of the named code may lie anywhere."""
        within = self.within
        found = find_clones(
            self.root, self.min_lines, self.normalize_idents, job.progress, job.cancel
        )
        clusters = tuple(
            cluster
            for cluster in found.clusters
            if any(lies_within(found.root / site.path, within) for site in cluster.sites)
        )
        return replace(found, clusters=clusters)

    def exit_status(self, result: Clones) -> int:
        return 0 if result.files_scanned else 2

    def summary(self, result: Clones) -> str:
        return clones_summary(result)

    def as_json(self, result: Clones) -> Json:
        return clones_json(result)

    def as_text(self, result: Clones, view: View) -> str:
        return "\n".join(clones_lines(result, view.style, self.tests))
