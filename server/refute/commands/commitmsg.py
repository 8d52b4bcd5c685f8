"""`refute commitmsg`: checks a commit message against the staged diff, as a commit-msg hook."""

import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from refute.claims.audit import Options, audit_message
from refute.claims.results import Audit, Verdict
from refute.commands.claims import AuditCommand, read_input
from refute.commands.command import Option, View
from refute.commands.gate import Gate, failing_from, gate_status, threshold_option
from refute.commands.job import Job
from refute.output.claims import as_terminal
from refute.output.style import printable


@dataclass(frozen=True, kw_only=True)
class CommitMessage(AuditCommand):
    EPILOG = Gate.EPILOG
    COULD_NOT_RUN = Gate.COULD_NOT_RUN

    file: Annotated[str, Option("the message, or - for standard input", "FILE", positional=True)]
    repo: Annotated[Path, Option("the repository (default: the working folder)", "FOLDER")] = Path()
    fail_on: Annotated[str, threshold_option(Verdict.PANTS_ON_FIRE)] = Verdict.PANTS_ON_FIRE

    def run(self, job: Job) -> Audit:
        how = Options(plugins=True, cancel=job.cancel)
        return audit_message(self.repo, read_input(self.file), amend=_is_amending(), options=how)

    def failing(self, result: Audit) -> list[Verdict]:
        return failing_from(self.fail_on)

    def exit_status(self, result: Audit) -> int:
        return gate_status(result, self.failing(result))

    def render(self, result: Audit, view: View) -> str:
        if view.format:
            return super().render(result, view)
        is_unchecked = result.lacks_diff and result.claims
        if not (result.accusations or is_unchecked or self.exit_status(result)):
            return ""
        return as_terminal(result, view.style, self.fail_on != Verdict.UNVERIFIABLE)

    def publish(self, result: Audit, view: View) -> None:
        if self.exit_status(result) and self.file != "-":
            kept = f"the message is kept in {printable(self.file)}"
            print(f"refute: {kept}; `git commit --no-verify` skips this check", file=sys.stderr)


def _is_amending() -> bool | None:
    """git does not tell a hook, but its own command line shows it. None outside `git commit`."""
    import psutil

    with contextlib.suppress(psutil.Error):
        for process in psutil.Process().parents():
            words = process.cmdline()
            if words and Path(words[0]).stem == "git" and "commit" in words:
                return any(len(word) > 3 and "--amend".startswith(word) for word in words)
    return None
