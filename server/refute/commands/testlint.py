"""`refute testlint`: finds tests that cannot fail, and other smells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from refute.commands import options
from refute.commands.command import Option, UsageError, View
from refute.commands.job import Job
from refute.commands.project import ProjectCommand
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.suite_json import audit_json
from refute.output.suite_terminal import audit_lines
from refute.output.suite_wording import audit_summary, unchecked_rows
from refute.suite.lint import Audit, lint_suite
from refute.suite.smells import SmellKind

KINDS = ", ".join(SmellKind)


def _kinds(text: str) -> frozenset[SmellKind]:
    words = text.lower().replace("_", "-").replace(",", " ").split()
    if words in (["all"], ["none"]):
        return frozenset(SmellKind if words == ["all"] else ())
    for word in words or [""]:
        if word not in list(SmellKind):
            raise ValueError(f"no kind {word!r}; use all, none, or some of {KINDS}")
    return frozenset(map(SmellKind, words))


@dataclass(frozen=True, kw_only=True)
class LintTests(ProjectCommand[Audit]):
    EPILOG = (
        "Exit status: 0 passed; 1 a smell that --fail-on names; "
        "2 could not run, found no tests, or could not read a test file."
    )

    fail_on: Annotated[
        frozenset[SmellKind],
        Option(
            f"`all`, `none`, or some of {KINDS}, with commas (default: vacuous)",
            "KINDS",
            parse=_kinds,
        ),
    ] = frozenset({SmellKind.VACUOUS})
    base: Annotated[
        str | None, options.since_option("also report the tests weakened since this git ref")
    ] = None

    def __post_init__(self) -> None:
        if self.base is None and SmellKind.WEAKENED in self.fail_on < set(SmellKind):
            raise UsageError("--fail-on weakened needs --base")

    def run(self, job: Job) -> Audit:
        return lint_suite(self.root, self.base, job.progress, self.within)

    def exit_status(self, result: Audit) -> int:
        if any(smell.kind.named_by & self.fail_on for smell in result.smells):
            return 1
        has_judged = result.tests_total or (result.tests_elsewhere and result.public_symbols)
        return 0 if has_judged and not result.missed_tests else 2

    def summary(self, result: Audit) -> str:
        return audit_summary(result)

    def as_json(self, result: Audit) -> Json:
        return audit_json(result)

    def as_rows(self, result: Audit) -> Iterator[Row]:
        for smell in result.smells:
            text, fails = f"{smell.test}: {smell.message}", bool(smell.kind.named_by & self.fail_on)
            yield Row(result.root / smell.path, smell.span, smell.kind, text, fails)
        yield from unchecked_rows(result.root, result.unchecked, result.missed_tests)

    def as_text(self, result: Audit, view: View) -> str:
        if view.quiet:
            failing = tuple(s for s in result.smells if s.kind.named_by & self.fail_on)
            result = replace(result, smells=failing)
        return "\n".join(audit_lines(result, self.fail_on, view.style))
