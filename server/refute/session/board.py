"""Ranks folders by defects per 100 lines, so that none gains by what could not be checked."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refute.examples.results import Status
from refute.finding import RefuteError
from refute.project.interpreters import Interpreter
from refute.session.results import FileReport
from refute.session.run import Options, check_paths
from refute.session.session import Checker
from refute.session.summary import Totals, all_findings, interpreters, per_hundred

COMMONEST = 3


@dataclass(frozen=True)
class Standing:
    folder: Path
    totals: Totals
    commonest: tuple[tuple[str, str, int], ...] = ()
    """The findings that occur most: kind, token, and how often."""
    unchecked_imports: tuple[str, ...] = ()
    """Those that the code needs. Behind each, any number of defects may hide."""
    examples_skipped: bool = False
    failure: str = ""
    """Why nothing in the folder could be checked. It then has no rank."""
    rank: int | None = None
    asked: tuple[Interpreter, ...] = ()

    @property
    def rate(self) -> float:
        return per_hundred(self.totals.findings + self.totals.broken, self.totals.lines)

    @property
    def worst_rate(self) -> float:
        """The rate if every example that was not checked were broken. It decides the rank."""
        defects = self.totals.findings + self.totals.broken + self.totals.examples_not_checked
        return per_hundred(defects, self.totals.lines)

    @property
    def partly_checked(self) -> bool:
        return bool(self.totals.unreadable or self.unchecked_imports)


def rank_folders(
    checker: Checker,
    folders: Sequence[Path],
    options: Options,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Standing]:
    """Best first. Folders that tie share a rank."""
    standings = []
    for done, folder in enumerate(folders):
        on_progress(done, len(folders))
        try:
            standings.append(_standing(folder, check_paths(checker, [folder], options).reports))
        except RefuteError as error:
            standings.append(Standing(folder, Totals.of([]), failure=str(error)))
    standings.sort(key=_merit)
    merits = [_merit(standing) for standing in standings]
    return [
        standing if standing.failure else replace(standing, rank=merits.index(merit) + 1)
        for standing, merit in zip(standings, merits, strict=True)
    ]


def _merit(standing: Standing) -> tuple[bool, bool, bool, float]:
    if standing.failure:
        return True, True, True, 0.0
    return False, bool(standing.totals.unreadable), standing.partly_checked, standing.worst_rate


def _standing(folder: Path, reports: Sequence[FileReport]) -> Standing:
    # With `online`, manifests and other languages add findings; their lines must not dilute them.
    totals = Totals.of([r if r.language == "python" else replace(r, lines=0) for r in reports])
    if not totals.lines:
        reasons = [report.unreadable for report in reports if report.unreadable]
        return Standing(folder, totals, failure=reasons[0] if reasons else "no Python code")
    found = Counter((f.kind, f.token) for report in reports for f in all_findings(report))
    needed = {item.name for report in reports for item in report.not_checked if not item.guarded}
    return Standing(
        folder,
        totals,
        commonest=tuple((*key, times) for key, times in found.most_common(COMMONEST)),
        unchecked_imports=tuple(sorted(needed)),
        asked=tuple(interpreters(reports)),
        examples_skipped=any(
            report.contracts.status is Status.SKIPPED for report in reports if report.contracts
        ),
    )
