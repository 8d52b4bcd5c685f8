"""Proposes and verifies fixes. Each is a request of its own, so that an edit waits for one only."""

from collections.abc import Sequence
from pathlib import Path

from refute.commands.job import Job
from refute.edits.text import Editable, Fix
from refute.finding import Finding
from refute.session.results import FileReport
from refute.syntax.text import falling_back_on


def propose(
    job: Job, path: Path, text: str, finding: Finding, others: Sequence[Finding]
) -> list[Fix]:
    from refute.session.fixes.proposals import editable, proposals

    with falling_back_on(job.checker.parser(path)):
        return list(proposals(editable(path, text), finding, others))


def verify(job: Job, before: FileReport, text: str, fix: Fix) -> bool:
    from refute.session.fixes.proposals import holds

    return holds(job.checker, before, text, fix)


def fix_all(job: Job, before: FileReport, text: str) -> Fix:
    from refute.session.fixes.sure_fixes import apply_sure_fixes

    fixed = apply_sure_fixes(job.checker, before.path, text, before.findings)
    return Fix("Apply all of refute's sure fixes", Editable(text).edits_to(fixed.text))


def ignore(job: Job, path: Path, text: str, line: int, kind: str) -> Fix | None:
    from refute.session.fixes.proposals import editable, ignoring

    with falling_back_on(job.checker.parser(path)):
        return ignoring(editable(path, text), line, kind)


def state_example(job: Job, path: Path, text: str, line: int) -> list[Fix]:
    from refute.session.fixes import docstrings

    with falling_back_on(job.checker.parser(path)):
        return list(docstrings.state_example(Editable(text), line))
