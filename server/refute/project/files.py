"""Walks folders as git would, leaving out environments and tools' folders."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

PYTHON = (".py", ".pyw")
NOTEBOOK = ".ipynb"
SKIPPED_FOLDERS = frozenset(
    {"__pycache__", "__pypackages__", "__MACOSX", "node_modules", "site-packages"}
    | {".git", ".hg", ".svn", ".tox", ".nox", ".eggs", ".venv", ".ipynb_checkpoints"}
    | {".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", "refute-cache"}
)
ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
PRIVATE_RULES = ".git/info/exclude"

# Given a path that ends in "/" for a folder: ignored, kept, or not mentioned.
Rule = Callable[[str], bool | None]


def walk(
    folder: Path,
    suffixes: tuple[str, ...] = PYTHON,
    exclude: Sequence[str] = (),
    root: Path | None = None,
    unreadable: Callable[[Path, OSError], None] | None = None,
) -> Iterator[Path]:
    """The files below the absolute `folder`, in a fixed order. Ignored ones count if tracked.

    `exclude` holds gitignore patterns relative to `root`, which defaults to `folder`.
    """
    rules = _inherited_rules(folder)
    excluded = [_exclusion(root or folder, exclude)] if exclude else []
    pending = [(str(folder), rules, folder)]
    hiding: dict[Path, set[str]] = {}
    """For the top of the walk and each repository in it, what its ignore rules left out."""
    while pending:
        current, rules, top = pending.pop()
        try:
            with os.scandir(current) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            if unreadable:
                unreadable(Path(current), error)
            continue
        is_environment = not ENVIRONMENT_MARKERS.isdisjoint(entries)
        if current != str(folder) and (is_environment or _is_second_checkout(entries)):
            continue
        if ".git" in entries:  # a repository inherits nothing from the one around it
            rules, top = _ignore_file(Path(current), PRIVATE_RULES), Path(current)
        if ".gitignore" in entries:
            rules = _ignore_file(Path(current)) + rules
        below = []
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            is_wanted = name not in SKIPPED_FOLDERS if is_folder else _is_wanted(name, suffixes)
            if not is_wanted or _ignored(excluded, path := entry.path + "/" * is_folder):
                continue
            if _ignored(rules, path):
                hiding.setdefault(top, set()).add(entry.path)
            elif is_folder:
                below.append((entry.path, rules, top))
            else:
                yield Path(entry.path)
        pending += reversed(below)
    for top, hidden in hiding.items():
        for file in _tracked_within(top, hidden, suffixes):
            if not _ignored(excluded, str(file)):
                yield file


def _tracked_within(top: Path, hidden: set[str], suffixes: tuple[str, ...]) -> Iterator[Path]:
    """git applies no ignore rule to a file that it tracks."""
    from refute.project.provenance import git_files, is_environment

    for name in dict.fromkeys(git_files(top, "--cached", "--ignored", "--exclude-standard") or ()):
        if _is_wanted((file := top / name).name, suffixes) and file.is_file():
            folders = file.parents[: name.count("/")]
            is_foreign = any(f.name in SKIPPED_FOLDERS or is_environment(f) for f in folders)
            if not is_foreign and not hidden.isdisjoint(map(str, (file, *folders))):
                yield file


def is_notebook(path: Path) -> bool:
    """In any case of letters: a notebook's JSON would also pass as clean Python."""
    return path.suffix.lower() == NOTEBOOK


def is_excluded(path: Path, exclude: Sequence[str], root: Path) -> bool:
    return bool(exclude and path.is_relative_to(root) and _exclusion(root, exclude)(str(path)))


def _is_second_checkout(entries: dict[str, os.DirEntry[str]]) -> bool:
    """A linked worktree, as agents make inside a repository. A submodule has such a file too."""
    try:
        pointer = Path(entries[".git"]).read_bytes()
    except (KeyError, OSError):
        return False
    return Path(os.fsdecode(pointer).strip()).parent.name == "worktrees"


def _exclusion(root: Path, patterns: Sequence[str]) -> Rule:
    # People write `./vendor` for a folder at the top, which to git matches nothing.
    return _rule(root, tuple(each[1:] if each.startswith("./") else each for each in patterns))


def _is_wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    # `._*` are macOS resource forks and `.#*` are Emacs locks.
    return name.endswith(suffixes) and not name.startswith(("._", ".#"))


def _ignored(rules: list[Rule], path: str) -> bool:
    return next((said for rule in rules if (said := rule(path)) is not None), False)


def _inherited_rules(folder: Path) -> list[Rule]:
    """The rules of the folders above, nearest first, unless they would hide `folder` itself."""
    rules: list[Rule] = []
    if (folder / ".git").exists():
        return rules
    for parent in folder.parents:
        rules += _ignore_file(parent)
        if (parent / ".git").exists():
            rules += _ignore_file(parent, PRIVATE_RULES)
            return [] if _ignored(rules, f"{folder}/") else rules
    return []


def _ignore_file(folder: Path, name: str = ".gitignore") -> list[Rule]:
    try:
        text = (folder / name).read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return []
    patterns = tuple(line for line in text.splitlines() if line and not line.startswith("#"))
    return [_rule(folder, patterns)] if patterns else []


@lru_cache(maxsize=256)
def _rule(base: Path, patterns: tuple[str, ...]) -> Rule:
    import pathspec

    def valid(pattern: str) -> bool:
        try:
            pathspec.GitIgnoreSpec.from_lines([pattern])
        except ValueError:  # git skips a malformed line too
            return False
        return True

    try:
        spec = pathspec.GitIgnoreSpec.from_lines(patterns)
    except ValueError:
        spec = pathspec.GitIgnoreSpec.from_lines(filter(valid, patterns))
    start = len(os.path.join(base, ""))
    return lambda path: spec.check_file(path[start:]).include
