"""Judges a description against its diff."""

from pathlib import Path

from refute.claims.results import Audit
from refute.commands.job import Job


def of_message(job: Job, path: Path, text: str) -> Audit:
    from refute.claims.audit import Options, audit_message

    return audit_message(path, text, options=Options(cancel=job.cancel))


def of_description(job: Job, folder: Path, text: str, base: str | None) -> Audit:
    from refute.commands.claims import Claims

    return Claims(repo=folder, description=text, base=base, plugins=False).run(job)
