"""Reads a git repository: refs, diffs, and files at a commit or in the index. Never writes."""

import codecs
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path

from refute.finding import RefuteError
from refute.project.git_programs import LIST_SETTINGS, without_programs
from refute.project.programs import program

MAIN_BRANCHES = (
    *("origin/main", "origin/master", "main", "master", "origin/HEAD"),
    *("origin/develop", "develop", "origin/trunk", "trunk"),
)
REGULAR_FILE_MODES = (b"100644", b"100755")
DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
PATCH = ("--raw", "--patch", "--unified=0", "--find-renames", "--ignore-submodules=dirty")
# git exports these to its hooks. They hold only for that repository, and only in its top folder.
HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
RAW_ENTRY = re.compile(rb":[^\0]* (?:([RC])\d*\0([^\0]*)|([A-Z])\d*)\0([^\0]*)\0")
HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,(\d+))? @@")


class GitError(RefuteError):
    """git cannot answer. The message names the cause."""


class Uncommitted(Enum):
    INDEX = "the index"
    WORKTREE = "the working tree"


INDEX, WORKTREE = Uncommitted.INDEX, Uncommitted.WORKTREE
# A commit, a tree, or one of the above. Only `changes` takes WORKTREE.
Revision = str | Uncommitted


@dataclass(frozen=True)
class Change:
    """One file of a diff. Paths are relative to the repository's root, with forward slashes."""

    path: str
    status: str
    """`added`, `modified`, `deleted`, `renamed` or `untracked`."""
    old_path: str
    binary: bool = False
    added: dict[int, str] = field(default_factory=dict)
    """New lines, by their number on the new side."""
    removed: dict[int, str] = field(default_factory=dict)
    """Old lines, by their number on the old side."""
    gaps: tuple[int, ...] = ()
    """The lines of the new side after which something was removed and nothing put in."""

    def touches(self, first: int, last: int) -> bool:
        """Whether anything changed within these lines of the new side."""
        return (
            self.status == "untracked"
            or any(first <= line <= last for line in self.added)
            or any(first <= line < last for line in self.gaps)
        )


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    message: str


class Repository:
    """The repository that holds `folder`. `env` is added to git's environment."""

    def __init__(self, folder: Path, env: Mapping[str, str] | None = None) -> None:
        self.env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", "GIT_DIFF_OPTS": ""}
        self.env["GIT_LITERAL_PATHSPECS"] = self.env["GIT_GLOB_PATHSPECS"] = "0"
        exported = {k: os.path.abspath(v) for k in HOOK_VARIABLES if (v := self.env.pop(k, ""))}
        self.env |= env or {}
        self.root = folder.absolute()
        if "GIT_DIR" in exported and not self._ask("rev-parse", "--git-dir"):
            self.env = {"GIT_WORK_TREE": os.getcwd()} | exported | self.env
        try:
            self.root = Path(self.text("rev-parse", "--show-toplevel"))
        except GitError as error:
            if self._ask("rev-parse", "--is-inside-git-dir") != "true":
                raise GitError(f"{folder}: {error}") from error
            own = self.git_folder
            self.root = own.parent if own.name == ".git" else own
        # `git commit -a` stages into an index of its own, beside the real one.
        index = exported.get("GIT_INDEX_FILE")
        if index and Path(index).resolve().parent == self.git_folder:
            self.env.setdefault("GIT_INDEX_FILE", index)

    def run(self, *args: str, input: bytes = b"", allowed: Sequence[int] = (0,)) -> bytes:
        env = self.env if args[0] in ("rev-parse", "config") else self.env | self._no_programs
        try:
            command = [program("git"), "-C", str(self.root), *args]
            done = subprocess.run(command, input=input, env=env, capture_output=True)
        except (OSError, ValueError) as error:
            raise GitError(f"cannot run git: {error}") from error
        if done.returncode not in allowed:
            said = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise GitError(said or f"`git {args[0]}` failed")
        return done.stdout

    def text(self, *args: str) -> str:
        return os.fsdecode(self.run(*args)).removesuffix("\n")

    def _ask(self, *args: str) -> str | None:
        try:
            return self.text(*args)
        except GitError:
            return None

    @cached_property
    def _no_programs(self) -> dict[str, str]:
        return without_programs(self.text(*LIST_SETTINGS), self.env)

    @cached_property
    def git_folder(self) -> Path:
        return Path(self.text("rev-parse", "--absolute-git-dir"))

    @cached_property
    def empty_tree(self) -> str:
        """What a first commit is compared with."""
        return self.text("hash-object", "-t", "tree", "--stdin")

    @cached_property
    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def superproject(self) -> "Repository | None":
        """The repository that this one is a submodule of."""
        outer = self._ask("rev-parse", "--show-superproject-working-tree")
        return Repository(Path(outer)) if outer else None

    def config(self, key: str) -> str | None:
        return self._ask("config", "--get", key)

    def find(self, ref: str) -> str | None:
        """The commit that `ref` names, if any."""
        return self._ask("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")

    def resolve(self, ref: str) -> str:
        if sha := self.find(ref):
            return sha
        if self.is_shallow:
            raise GitError(f"`{ref}` names no commit in this shallow clone; {DEEPEN}")
        if not self.text("rev-list", "-1", "--all"):
            raise GitError(f"`{ref}` names no commit: the repository has none yet")
        raise GitError(f"`{ref}` names no commit in {self.root}")

    def main_branch(self, preferred: Sequence[str] = ()) -> str:
        """The first that exists of `preferred` and the usual names."""
        if name := next(filter(self.find, (*preferred, *MAIN_BRANCHES)), None):
            return name
        hint = f" (this clone is shallow; {DEEPEN})" if self.is_shallow else ""
        raise GitError(
            f"found none of {', '.join(MAIN_BRANCHES)}; name a base to compare with{hint}"
        )

    def merge_base(self, base: str, head: str = "HEAD") -> str:
        if sha := self._ask("merge-base", self.resolve(base), self.resolve(head)):
            return sha
        cause = f" in this shallow clone; {DEEPEN}" if self.is_shallow else ""
        raise GitError(f"`{base}` and `{head}` have no common ancestor{cause}")

    def parent(self, commit: str) -> str:
        """The first parent, or the empty tree for a first commit."""
        sha = self.resolve(commit)
        if parent := self.find(f"{sha}^"):
            return parent
        if b"\nparent " in self.run("cat-file", "commit", sha).partition(b"\n\n")[0]:
            raise GitError(f"the parent of {sha[:10]} is not in this shallow clone; {DEEPEN}")
        return self.empty_tree

    def commits(self, base: str | None, head: str) -> list[Commit]:
        """What `head` has and `base` lacks, oldest first."""
        refs = [self.resolve(head), *([f"^{self.resolve(base)}"] if base else [])]
        form = ("--encoding=UTF-8", "--format=%x00%H %P%n%B%x00")
        log = self.run("rev-list", "--reverse", *form, *refs, "--").decode(errors="replace")
        entries = [entry.partition("\n") for entry in log.split("\0")[1::2]]
        return [Commit(top.split()[0], tuple(top.split()[1:]), body) for top, _, body in entries]

    def changes(self, old: str, new: Revision) -> list[Change]:
        """The diff from a commit or tree. Against WORKTREE it includes untracked files."""
        changes = list(_parse_diff(self._diff(old, new, PATCH)))
        # `*.py -diff` in .gitattributes has git call source binary.
        hidden = [each for each in changes if each.binary and each.path.endswith(".py")]
        if hidden:
            paths = [f":(literal){path}" for each in hidden for path in (each.old_path, each.path)]
            shown = {c.path: c for c in _parse_diff(self._diff(old, new, (*PATCH, "-a"), paths))}
            changes = [shown.get(each.path, each) for each in changes]
        if new is WORKTREE:
            changes += [Change(path, "untracked", path) for path in self.untracked()]
        return changes

    def differing(self, old: Revision, new: Revision) -> dict[str, tuple[bytes, str]]:
        """The mode and object that each differing path has in `old`; both are zeros for a new one.

        Against WORKTREE it also lists files that were only touched, and no untracked ones.
        """
        fields = self._diff(old, new, ("--raw", "--ignore-submodules=none")).split(b"\0")
        entries = zip(map(bytes.split, fields[::2]), fields[1::2], strict=False)
        return {os.fsdecode(path): (e[0][1:], e[2].decode()) for e, path in entries}

    def untracked(self) -> list[str]:
        """Without the ignored ones. A repository within this one is one path, ending in a slash."""
        return _paths(self.run("ls-files", "-z", "--others", "--exclude-standard"))

    def _diff(
        self, old: Revision, new: Revision, options: Sequence[str], paths: Sequence[str] = ()
    ) -> bytes:
        """Not `git diff`, which follows the user's settings and rewrites the index."""
        if isinstance(old, Uncommitted):
            return self.run("diff-files", "-z", *options, "--", *paths)
        if isinstance(new, str):
            return self.run("diff-tree", "-r", "-z", *options, old, new, "--", *paths)
        side = ["--cached"] if new is INDEX else []
        return self.run("diff-index", "-z", *options, *side, old, "--", *paths)

    def files(self, at: Revision) -> dict[str, str]:
        """The path and blob of each regular file: no links, no submodules."""
        listing = ("ls-files", "--stage") if at is INDEX else ("ls-tree", "-r", str(at))
        files = {}
        for entry in self.run(*listing, "-z").split(b"\0")[:-1]:
            fields, _, path = entry.partition(b"\t")
            if fields.startswith(REGULAR_FILE_MODES):
                files[os.fsdecode(path)] = fields.split()[1 if at is INDEX else 2].decode()
        return files

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """The contents of many blobs, read in one go."""
        asked = list(dict.fromkeys(names))
        output = self.run("cat-file", "--batch", input="\n".join(asked).encode()) if asked else b""
        contents, start = {}, 0
        for name in asked:
            body = output.index(b"\n", start) + 1
            size = output[start:body].split()[-1]
            if not size.isdigit():
                raise GitError(f"the object {name} is missing from {self.root}")
            contents[name] = output[body : body + int(size)]
            start = body + int(size) + 1
        return contents

    def read(self, at: Revision, path: str) -> bytes | None:
        """A file's contents, or None when there is no such file."""
        try:
            return self.run("cat-file", "blob", f"{':0' if at is INDEX else at}:{path}")
        except GitError:
            return None

    def export(self, at: Revision, folder: Path) -> None:
        """Writes the files of a commit, or of the index, into a new scratch folder."""
        folder.mkdir()
        source = self
        if at is not INDEX:
            source = Repository(self.root, {**self.env, "GIT_INDEX_FILE": f"{folder}.index"})
            source.run("-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", str(at))
        source.run("checkout-index", "--all", f"--prefix={folder.as_posix()}/")

    def containing(
        self, at: Revision, words: Sequence[str], globs: Sequence[str] = ()
    ) -> list[str]:
        """The text files that hold any of these whole words; with `globs`, those that match one."""
        options = ["-z", "-l", "-I", "-F", "-w", "--no-color", "--no-recurse-submodules"]
        options += [f"-e{word}" for word in words]
        side, prefix = ("--cached", "") if at is INDEX else (str(at), f"{at}:")
        found = self.run("grep", *options, side, "--", *globs, allowed=(0, 1))
        return [path.removeprefix(prefix) for path in _paths(found)]


def _paths(listing: bytes) -> list[str]:
    return [os.fsdecode(path) for path in listing.split(b"\0")[:-1]]


def _parse_diff(output: bytes) -> Iterator[Change]:
    """Names come from the raw listing, where none is quoted; the patches follow in its order."""
    entries, start = [], 0
    while entry := RAW_ENTRY.match(output, start):
        entries.append(entry)
        start = entry.end()
    patches = (b"\n" + output[start:].lstrip(b"\0")).split(b"\ndiff --git ")[:0:-1]
    for entry in entries:
        letter, path = (entry[1] or entry[3]).decode(), os.fsdecode(entry[4])
        # A change of type has two patches. A conflict has none, nor has a file that was touched.
        own = []
        while patches and _is_about(patches[-1], entry[2] or entry[4], entry[4]):
            own.append(patches.pop())
        if letter == "M" and not own:
            continue
        patch = b"\n".join(own).decode(errors="replace")
        status = {"A": "added", "C": "added", "D": "deleted", "R": "renamed"}.get(letter)
        yield _change(path, status or "modified", os.fsdecode(entry[2] or entry[4]), patch)


def _is_about(patch: bytes, old: bytes, new: bytes) -> bool:
    header = codecs.escape_decode(patch.partition(b"\n")[0])[0]
    return header.replace(b'"', b"") == (b"a/%s b/%s" % (old, new)).replace(b'"', b"")


def _change(path: str, status: str, old_path: str, patch: str) -> Change:
    added, removed, gaps = {}, {}, []
    old = new = 0
    in_hunk = binary = False
    for line in patch.split("\n"):
        if in_hunk and line.startswith("+"):
            added[new] = line[1:].removesuffix("\r")
            new += 1
        elif in_hunk and line.startswith("-"):
            removed[old] = line[1:].removesuffix("\r")
            old += 1
        elif hunk := HUNK.match(line):
            old, new, in_hunk = int(hunk[1]), int(hunk[2]), True
            if hunk[3] == "0":
                gaps.append(new)
        elif not line.startswith("\\"):
            in_hunk = False
            binary = binary or line.startswith("Binary files ")
    return Change(path, status, old_path, binary, added, removed, tuple(gaps))
