"""The entry points: a description, a commit message, or a range of commits, against its diff."""

import contextlib
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from refute.claims.checks.registry import Check
from refute.claims.claim import Kind
from refute.claims.diff import Diff
from refute.claims.judge import judged
from refute.claims.prose.extract import extract
from refute.claims.results import Audit, JudgedClaim, Meta
from refute.finding import RefuteError
from refute.project.git import (
    INDEX,
    WORKTREE,
    Commit,
    Repository,
    Revision,
    Uncommitted,
)
from refute.project.settings import FILES, Settings, parse_settings
from refute.syntax.newer import parsing_for
from refute.syntax.text import LINE_BREAK

AUTOSQUASH = ("fixup! ", "squash! ", "amend! ")
SCISSORS = " ------------------------ >8 ------------------------"


@dataclass(frozen=True)
class Options:
    plugins: bool = False
    """Whether to run the plugins that the base commit's settings name, in the sandbox."""
    run_tests: bool = False
    test_command: tuple[str, ...] = ()
    """By default pytest, or unittest where that is not installed."""
    python: str | None = None
    timeout: float = 600.0
    cancel: threading.Event | None = None
    leave_out: Path | None = None
    """A file whose uncommitted text is no part of the change: the description's own."""


DEFAULTS = Options()
# A text, the two sides that it speaks of, and its commit if it has one.
Step = tuple[str, str, Revision, str]


def audit_description(
    folder: Path,
    description: str,
    *,
    base: str | None = None,
    head: Revision = "HEAD",
    options: Options = DEFAULTS,
) -> Audit:
    """Judges a description against the diff from the merge base of `base` to `head`."""
    repository = Repository(folder)
    base = base or default_base(repository)
    commit = "HEAD" if isinstance(head, Uncommitted) else head
    if base == commit == "HEAD" and head != commit and not repository.find("HEAD"):
        trusted = old = repository.empty_tree
    else:
        trusted, old = repository.resolve(base), repository.merge_base(base, commit)
    with _readable(repository, head, options.leave_out) as (repository, new):
        labels = (base, head.value if isinstance(head, Uncommitted) else head)
        return _audit(repository, [(description, old, new, "")], trusted, labels, options)


def audit_commits(
    folder: Path, *, base: str | None = None, head: str = "HEAD", options: Options = DEFAULTS
) -> Audit:
    """Judges each message against its own commit. Merges are skipped."""
    repository = Repository(folder)
    if base is None and repository.parent(head) == repository.empty_tree:
        start = trusted = repository.empty_tree
    else:
        base = base or default_base(repository)
        start, trusted = repository.merge_base(base, head), repository.resolve(base)
    steps = _steps(repository, repository.commits(base, head))
    whole = (start, repository.resolve(head))
    return _audit(repository, steps, trusted, (base or "", head), options, whole)


def audit_pushed(folder: Path, base: str | None, head: str, options: Options = DEFAULTS) -> Audit:
    """Judges the messages that a push publishes. `base` is None if the remote has none of them."""
    repository = Repository(folder)
    start = repository.merge_base(base, head) if base else repository.empty_tree
    commits = repository.commits(base, head)
    # A rebase or a merge brings in other people's commits, which the remote already has.
    if remote := os.environ.get("PRE_COMMIT_REMOTE_NAME"):
        tip = repository.resolve(head)
        unknown = set(repository.text("rev-list", tip, "--not", f"--remotes={remote}").split())
        commits = [commit for commit in commits if commit.sha in unknown]
    steps, whole = _steps(repository, commits), (start, repository.resolve(head))
    return _audit(repository, steps, start, (base or "", head), options, whole)


def audit_trees(repository: Repository, description: str, old: str, new: str) -> Audit:
    """Judges an agent's reply against the diff of two trees. It is not meant to sum that up."""
    audit = _audit(repository, [(description, old, new, "")], old, (old, new), DEFAULTS)
    return replace(audit, claims=tuple(c for c in audit.claims if c.kind != Kind.SUMMARY))


def _steps(repository: Repository, commits: Sequence[Commit]) -> list[Step]:
    """The message of a commit that is to be squashed into another speaks of that other one."""
    return [
        (commit.message, repository.parent(commit.sha), commit.sha, commit.sha)
        for commit in commits
        if len(commit.parents) < 2 and not commit.message.startswith(AUTOSQUASH)
    ]


def audit_message(
    path: Path, text: str, *, amend: bool | None = None, options: Options = DEFAULTS
) -> Audit:
    """Judges a commit message, as git hands it to an editor or a hook, against the staged diff.

    `path` is the message's file or any folder of the repository. An amended commit's message
    speaks of that commit too; if the caller cannot tell whether it is one, the text is asked.
    """
    repository = Repository(_working_folder(path))
    tip = repository.find("HEAD")
    message = _without_comments(text, repository)
    if tip and amend is None:
        amend = _looks_amended(text, message, repository)
    old = (repository.parent(tip) if amend else tip) if tip else repository.empty_tree
    labels = ("HEAD^" if tip and amend else "HEAD", INDEX.value)
    return _audit(repository, [(message, old, INDEX, "")], old, labels, options)


def default_base(repository: Repository, preferred: Sequence[str] = ()) -> str:
    """The `base` of the main branch's settings: the change itself has no say in it."""
    main = repository.main_branch(preferred)
    return settings_at(repository, main).base or main


def settings_at(repository: Repository, commit: str) -> Settings:
    for name in FILES:
        if (content := repository.read(commit, name)) is not None:
            return parse_settings(content, Path(f"{commit[:12]}:") / name)
    return Settings()


def _audit(
    repository: Repository,
    steps: Sequence[Step],
    trusted: str,
    labels: tuple[str, str],
    options: Options,
    whole: tuple[str, Revision] | None = None,
) -> Audit:
    """`trusted` is the commit whose settings count; `whole` spans all the steps."""
    settings = settings_at(repository, trusted)
    claims: list[JudgedClaim] = []
    old, new = whole or steps[0][1:3]
    overall = Diff(repository, old, new, settings.exclude)
    with contextlib.ExitStack() as stack:
        stack.enter_context(parsing_for(repository.root, options.python))
        plugins, overrides = None, list[Check]()
        overrides.append(lambda _claim, _diff: _stop_if_cancelled(options))
        if options.plugins and settings.plugins:
            from refute.claims.plugins import Plugins

            plugins = stack.enter_context(Plugins(repository, trusted, settings.plugins))
            overrides.append(plugins.check)
        if options.run_tests:
            from refute.claims.run_tests import TestRuns

            overrides.append(
                TestRuns(
                    options.test_command, options.python, options.timeout, options.cancel
                ).check
            )
        for text, before, after, commit in steps:
            found = extract(text, plugins.patterns, plugins.kinds) if plugins else extract(text)
            if not found:
                continue
            same = (before, after) == (old, new)
            diff = overall if same else Diff(repository, before, after, settings.exclude)
            claims += (replace(each, commit=commit) for each in judged(found, diff, overrides))
    changes = overall.changes
    meta = Meta(
        *labels,
        old,
        "" if labels[1] in (INDEX.value, WORKTREE.value) else str(new),
        len(changes),
        sum(len(change.added) for change in changes),
        sum(len(change.removed) for change in changes),
    )
    notes = []
    # Commits that undo each other were each checked.
    lacks_diff = not changes and not any(repository.differing(*step[1:3]) for step in steps)
    if lacks_diff:
        notes.append(f"the diff from {labels[0]} to {labels[1]} is empty, so nothing was checked")
    if whole is None and not steps[0][0].strip():
        notes.append("the description is empty")
    if any(c.path in settings.plugins or c.path == "refute.toml" for c in changes):
        notes.append("the diff changes refute's settings or plugins; those of the base were used")
    asked = (settings.fail_on, settings.format)
    return Audit(str(repository.root), meta, tuple(claims), tuple(notes), *asked, lacks_diff)


def _stop_if_cancelled(options: Options) -> None:
    if options.cancel and options.cancel.is_set():
        raise RefuteError("cancelled")


@contextlib.contextmanager
def _readable(
    repository: Repository, head: Revision, leave_out: Path | None
) -> Iterator[tuple[Repository, Revision]]:
    """The working tree is staged into a scratch index, so that it too is read from objects."""
    if head is not WORKTREE:
        yield repository, head if head is INDEX else repository.resolve(str(head))
        return
    index, objects = (
        repository.root / repository.text("rev-parse", "--git-path", name)
        for name in ("index", "objects")
    )
    with tempfile.TemporaryDirectory(prefix="refute-") as scratch:
        copy = os.path.join(scratch, "index")
        if index.exists():
            shutil.copy2(index, copy)
        env = {
            "GIT_INDEX_FILE": copy,
            "GIT_OBJECT_DIRECTORY": scratch,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(objects),
        }
        snapshot = Repository(repository.root, env)
        snapshot.run("-c", "core.splitIndex=false", "add", "--all")
        if leave_out and leave_out.resolve().is_relative_to(repository.root.resolve()):
            snapshot.run("--literal-pathspecs", "reset", "--quiet", "--", str(leave_out.resolve()))
        yield snapshot, INDEX


def _working_folder(path: Path) -> Path:
    """A linked worktree keeps its message in the main repository, beside a pointer back."""
    folder = path if path.is_dir() else path.parent
    with contextlib.suppress(OSError):
        if (folder / "commondir").exists():
            return (folder / os.fsdecode((folder / "gitdir").read_bytes()).strip()).parent
    return folder


def _comment_mark(repository: Repository) -> str:
    mark = repository.config("core.commentString") or repository.config("core.commentChar")
    return mark if mark and mark != "auto" else "#"


def _without_comments(text: str, repository: Repository) -> str:
    """Comments become empty lines, so that every other line keeps its number."""
    mark = _comment_mark(repository)
    lines = LINE_BREAK.split(text.partition(mark + SCISSORS)[0])
    # A line of git's begins "# "; "## Next steps" is the author's, and says what follows it.
    comment = re.compile(rf"{re.escape(mark)}(?!#+ )")
    return "\n".join("" if comment.match(line) else line for line in lines)


def _looks_amended(text: str, message: str, repository: Repository) -> bool:
    if re.search(r"(?m)^\S (?:Date: {2,}|This is a combination of \d+ commits)", text):
        return not repository.find("CHERRY_PICK_HEAD")
    subject = repository.text("log", "-1", "--format=%s", "HEAD", "--")
    return message.strip().partition("\n")[0] == subject
