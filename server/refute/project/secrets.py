"""Which files of a project its running code must not see.

Code needs the project's modules, generated and built ones too, and the data that git does not
ignore. Whatever else lies there was kept out of the repository, perhaps for good reason.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.cache import file_stamp
from refute.project.files import walk
from refute.project.projects import checkout_root, holds_home, is_project_root, repository_root
from refute.project.provenance import git_files, is_environment

CODE = re.compile(r"\.(py[cdiw]?|so(\.\d+)*|dylib|dll)$|^py\.typed$")
DOTENV = re.compile(r"\.env(\..+)?|.+\.env")
# Secret wherever they lie. The others are secret unless git tracks them.
ALWAYS = frozenset({".git", ".hg", ".svn", ".jj", ".env"})
CREDENTIALS = frozenset(
    {".envrc", ".netrc", ".pypirc", ".npmrc", ".git-credentials", ".pgpass", ".ssh", ".aws"}
)
# What tells a module of private settings from a generated one.
HOLDS_SECRET = re.compile(
    rb"""(?i)(secret|passw(or)?d|token|credentials?|_key|apikey|dsn)\w*["']?\s*(:\s*str\s*)?[=:,]"""
    rb"""\s*[bru]?["'][^"'\s]|://[^/\s:"']*:[^/\s@"']+@"""
)
LARGEST_SETTINGS = 64 * 1024
METADATA = (".egg-info", ".dist-info")
# An ignored folder may hold millions of files of data; code is looked for among this many.
MOST_IGNORED_ENTRIES = 20_000
# Each hidden path costs bubblewrap a mount, so a folder of mostly secrets is hidden as a whole.
FEW = 8


@dataclass
class Secrets:
    """Real paths. For any file, the deepest of `hidden` and `shown` above it decides."""

    hidden: set[str] = field(default_factory=set)
    shown: set[str] = field(default_factory=set)
    partly_shown: set[str] = field(default_factory=set)
    """The hidden folders that have something shown below them."""
    stamps: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The folders and lists of patterns that this was worked out from."""

    def hides(self, path: Path) -> bool:
        """Whether nothing at or below `path` may be seen."""
        if str(path) in self.partly_shown:
            return False
        for each in map(str, (path, *path.parents)):
            if each in self.hidden or each in self.shown:
                return each in self.hidden
        return False


_KNOWN: dict[Path, Secrets] = {}


def secrets_in(folder: Path) -> Secrets:
    folder = folder.resolve()
    known = _KNOWN.get(folder)
    if not known or any(file_stamp(path) != stamp for path, stamp in known.stamps.items()):
        known = _KNOWN[folder] = _Survey(folder).secrets
    return known


def stray_link(path: Path) -> str:
    """Why the link `path` must not be read; empty if it may be, or is no link.

    What is read ends up in reports, and a checkout can hold a link to any file of the user's.
    """
    if not os.path.islink(path) or not os.path.exists(path):
        return ""
    target, top = path.resolve(), checkout_root(path.parent).resolve()
    if target.is_relative_to(top) and not holds_home(top):
        is_fine = not secrets_in(top).hides(target)
        return "" if is_fine else "a link to a file that git ignores, or that holds secrets"
    # Installers link packages to their caches, and people link loose scripts.
    is_shipped = is_project_root(top) and not any(map(is_environment, path.parents))
    is_fine = path.suffix in ("", target.suffix) and not is_shipped
    return "" if is_fine else "a link to a file outside the project"


class _Survey:
    def __init__(self, root: Path) -> None:
        self.secrets = Secrets()
        self._tracked: set[str] = set()
        self._kept: set[str] = set()
        """The files that are not ignored, and the folders that lead to them."""
        self._allowance = 0
        if top := repository_root(root):
            above = (each / ".gitignore" for each in root.parents if each.is_relative_to(top))
            for path in (*above, top / ".git/info/exclude", top / ".git/index"):
                self._watch(str(path))
        self._list(root, is_in_repository=bool(top))
        if not self._visit(str(root), is_ignored=False):
            self.secrets.hidden.add(str(root))

    def _list(self, folder: Path, is_in_repository: bool) -> None:
        options = ("-t", "--cached", "--others", "--exclude-standard")
        listing = git_files(folder, *options) if is_in_repository else None
        if listing is None:
            listing = [f"? {path}" for path in walk(folder, ("",))]
        for line in listing:
            path = os.path.normpath(os.path.join(folder, line[2:]))
            if line[0] != "?":
                self._tracked.add(path)
            while path not in self._kept and len(path) > len(str(folder)):
                self._kept.add(path)
                path = os.path.dirname(path)

    def _watch(self, path: str) -> None:
        self.secrets.stamps[path] = file_stamp(path)

    def _visit(self, folder: str, is_ignored: bool) -> bool:
        """Notes the secrets in `folder`. False, with none noted, if it holds nothing else."""
        self._watch(folder)
        try:
            entries = list(os.scandir(folder))
        except OSError:
            return False
        self._allowance -= len(entries) * is_ignored
        secret, plain, has_links = list[str](), list[str](), False
        # Folders last, so that a package is seen before its data uses up the allowance.
        for entry in sorted(entries, key=lambda entry: entry.is_dir(follow_symlinks=False)):
            if entry.name == ".gitignore":
                self._watch(entry.path)
            if entry.is_symlink():  # where it leads decides
                has_links = True
            elif entry.name == "__pycache__" and any(each.endswith(".py") for each in secret):
                secret.append(entry.path)
            else:
                (plain if self._is_needed(entry, is_ignored) else secret).append(entry.path)
        if secret and not plain and not has_links:
            return False
        if len(secret) > len(plain) + FEW and not has_links:
            self.secrets.hidden.add(folder)
            self.secrets.shown.update(set(plain) - self.secrets.hidden)
            self.secrets.partly_shown.add(folder)
        else:
            self.secrets.hidden.update(secret)
        return True

    def _is_settings(self, entry: os.DirEntry[str]) -> bool:
        """Of an ignored module. Those in an ignored package were built or copied there."""
        folder = os.path.dirname(entry.path)
        is_built = folder not in self._kept and os.path.exists(os.path.join(folder, "__init__.py"))
        if not entry.name.endswith(".py") or not entry.is_file() or is_built:
            return False
        self._watch(entry.path)
        try:
            with open(entry.path, "rb") as file:
                return bool(HOLDS_SECRET.search(file.read(LARGEST_SETTINGS)))
        except OSError:
            return True

    def _is_needed(self, entry: os.DirEntry[str], is_in_ignored: bool) -> bool:
        name, path = entry.name, entry.path
        if name in ALWAYS or (name in CREDENTIALS and path not in self._tracked):
            return False
        if not entry.is_dir():
            if DOTENV.fullmatch(name):
                return path in self._tracked
            return path in self._kept or (bool(CODE.search(name)) and not self._is_settings(entry))
        if name == "__pycache__" or name.endswith(METADATA):
            return True
        if path in self._kept:
            if os.path.exists(os.path.join(path, ".git")):
                self._list(Path(path), is_in_repository=True)
            return self._visit(path, is_ignored=False)
        if name.startswith(".") or name == "node_modules" or is_environment(Path(path)):
            return False
        if not is_in_ignored:
            self._allowance = MOST_IGNORED_ENTRIES
        return self._allowance > 0 and self._visit(path, is_ignored=True)
