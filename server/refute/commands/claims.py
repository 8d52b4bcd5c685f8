"""`refute claims`: checks a description against its diff."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from refute.changes.pre_commit import Range, commit_range
from refute.claims import pull_request
from refute.claims.audit import Options, audit_commits, audit_description, audit_pushed
from refute.claims.results import Audit, JudgedClaim, Verdict
from refute.commands import options
from refute.commands.command import Option, UsageError, View
from refute.commands.job import Job
from refute.commands.listing import ListingCommand
from refute.commands.project import ProjectCommand
from refute.finding import RefuteError
from refute.output import claims as output
from refute.output.json import Json
from refute.output.rows import Row
from refute.output.style import count, printable
from refute.project.git import DEEPEN, WORKTREE, GitError, Repository
from refute.project.secrets import stray_link

MAX_INPUT_MB = 64
FORMAT_SETTINGS = ("terminal", "markdown", "json")


class AuditCommand(ListingCommand[Audit]):
    """A command whose result is claims with their verdicts."""

    def failing(self, result: Audit) -> list[Verdict]:
        """The verdicts that fail the run."""
        return []

    def summary(self, result: Audit) -> str:
        return output.tally(result)

    def conclusion(self, result: Audit) -> str:
        return "; ".join([output.tally(result), *result.notes])

    def as_json(self, result: Audit) -> Json:
        return output.as_json(result)

    def as_rows(self, result: Audit) -> Iterator[Row]:
        return output.as_rows(result, self.failing(result))

    def as_text(self, result: Audit, view: View) -> str:
        return output.as_terminal(result, view.style, accusations_only=view.quiet)

    def render(self, result: Audit, view: View) -> str:
        format = view.format or one_of(result.format or "terminal", "format", *FORMAT_SETTINGS)
        if format == "markdown":
            return output.as_markdown(result)
        return super().render(result, view._replace(format=format))


@dataclass(frozen=True, kw_only=True)
class Claims(AuditCommand, ProjectCommand[Audit]):
    ACTIVITY = ""
    EPILOG = (
        "Also: `refute claims patterns`, `template`, `demo`, `calibrate` and `report`. "
        "Exit status: 0 whatever the verdicts (see `refute gate`); 2 could not run."
    )

    base: Annotated[
        str | None,
        Option(
            "the git ref that the change starts from (default: the setting, else the main branch)",
            "REF",
            ("--base", "--diff"),
        ),
    ] = None
    head: Annotated[str | None, Option("the git ref that it ends at (default: HEAD)", "REF")] = None
    desc: Annotated[str | None, Option("the description, or - for standard input", "FILE")] = None
    pr: Annotated[
        int | None, Option("a pull request, read through `gh`", "N", parse=options.positive_int)
    ] = None
    commits: Annotated[bool, Option("each message against its own commit")] = False
    description: Annotated[
        str | None, Option("a commit message, or the description of a pull request", flags=())
    ] = None
    pr_cmd: Annotated[
        str | None,
        Option(
            'what prints the description for --pr, as in "glab mr view {pr}"; no shell runs it',
            "COMMAND",
        ),
    ] = None
    run_tests: Annotated[
        bool, Option('settle "all tests pass" on a sandboxed copy of the head')
    ] = False
    test_cmd: options.TestCommand = None
    timeout: Annotated[float, options.timeout_option("the tests", f"{Options.timeout:g}")] = (
        Options.timeout
    )
    python: options.Python = None
    plugins: bool = True
    leave_out: Path | None = None
    uncommitted: bool = False
    """Whether the change ends at the working tree if no `head` is given."""

    def __post_init__(self) -> None:
        sources = (self.desc, self.pr, self.commits or None, self.description)
        if sum(source is not None for source in sources) != 1:
            raise UsageError("give one of --desc, --pr and --commits")
        for flag, needs in (("pr_cmd", "pr"), ("test_cmd", "run_tests")):
            if getattr(self, flag) is not None and not getattr(self, needs):
                raise UsageError(f"--{flag} goes with --{needs}".replace("_", "-"))

    @property
    def push(self) -> Range | None:
        """The commits that pre-commit says are being pushed, unless the user has named others."""
        return commit_range() if self.commits and not (self.base or self.head) else None

    def root_above(self, folder: Path) -> Path:
        return Repository(self.repo or folder).root

    def run(self, job: Job) -> Audit:
        within = self.within
        return _about(self._audit(job), within)

    def _audit(self, job: Job) -> Audit:
        tests = (
            () if self.test_cmd is None else pull_request.split_command(self.test_cmd, "--test-cmd")
        )
        how = Options(
            self.plugins,
            self.run_tests,
            tuple(tests),
            self.python,
            self.timeout,
            job.cancel,
            self.leave_out,
        )
        folder, base, head = self.root, self.base, self.head
        if push := self.push:
            return audit_pushed(folder, push.base, push.head, how)
        if self.commits:
            return audit_commits(folder, base=base, head=head or "HEAD", options=how)
        if self.pr:
            text, base, head = self._pull_request(Repository(folder), self.pr)
        else:
            text = self.description or "" if self.desc is None else read_input(self.desc)
        end = head or (WORKTREE if self.uncommitted else "HEAD")
        return audit_description(folder, text, base=base, head=end, options=how)

    def _pull_request(
        self, repository: Repository, number: int
    ) -> tuple[str, str | None, str | None]:
        """Its description, and its base and head unless the user has named others."""
        request = pull_request.pull_request(repository.root, number, self.pr_cmd)
        base, head = self.base, self.head
        if request.base_branch and not base:
            names = (f"origin/{request.base_branch}", request.base_branch)
            base = next(filter(repository.find, names), names[0])
        if (sha := request.head_sha) and not head and not repository.find(sha):
            hint = DEEPEN if repository.is_shallow else f"run `gh pr checkout {number}`"
            raise GitError(f"the head of the pull request, {sha[:10]}, is not here; {hint}")
        return request.description, base, head or request.head_sha


def _about(audit: Audit, places: list[Path]) -> Audit:
    """Leaves out the claims whose evidence lies wholly elsewhere. No places stand for all."""
    root = Path(os.path.realpath(audit.root))

    def is_kept(claim: JudgedClaim) -> bool:
        files = [root / each.path for each in claim.evidence]
        return not files or any(file.is_relative_to(place) for file in files for place in places)

    kept = tuple(filter(is_kept, audit.claims)) if places else audit.claims
    if left_out := len(audit.claims) - len(kept):
        note = f"left out {count(left_out, 'claim')} about other paths"
        return replace(audit, claims=kept, notes=(*audit.notes, note))
    return audit


def read_input(name: str) -> str:
    """A file, or standard input for `-`."""
    if reason := stray_link(Path(os.path.abspath(name))):
        raise RefuteError(f"cannot read {printable(name)}: it is {reason}")
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(MAX_INPUT_MB * 2**20 + 1)
    except OSError as error:
        raise RefuteError(f"cannot read {printable(name)}: {error.strerror}") from error
    if len(data) > MAX_INPUT_MB * 2**20:
        raise RefuteError(f"{printable(name)} is larger than the limit of {MAX_INPUT_MB} MB")
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\0" in text:
        raise RefuteError(f"{printable(name)} is not text: it holds null bytes")
    return text


def one_of(value: str, setting: str, *choices: str) -> str:
    if value not in choices:
        raise RefuteError(
            f"the setting `{setting}` is {value!r}; it must be one of {', '.join(choices)}"
        )
    return value
