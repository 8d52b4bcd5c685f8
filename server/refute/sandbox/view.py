"""Which parts of the file system a sandboxed run can see."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from refute.project.cache import cache_folder
from refute.project.editables import find_editables
from refute.project.programs import path_folders
from refute.project.projects import (
    checkout_root,
    holds_home,
    homes,
    is_project_root,
    repository_root,
)
from refute.project.secrets import CODE, DOTENV, secrets_in
from refute.sandbox.environment import LIBRARY_PATHS
from refute.sandbox.interpreter_paths import installation_paths, interpreter_paths
from refute.sandbox.policy import Policy
from refute.sandbox.warden.orders import View
from refute.sandbox.warden.paths import is_within

# Any other folder at the top of the file system holds somebody's data.
SYSTEM_FOLDERS = frozenset(
    {"bin", "dev", "etc", "lib", "lib32", "lib64", "libx32", "opt", "proc", "sbin", "sys", "usr"}
    | {"var", "gnu", "nix", "snap", "Applications", "Library", "System", "private"}
)
# Where other programs keep their files and sockets.
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/run")
SYSTEM_PROGRAMS = ("/run/current-system", "/run/opengl-driver", "/home/linuxbrew/.linuxbrew")
MAX_LINK_DEPTH = 40

Paths = Iterable[Path | str]


def build_view(policy: Policy | None, readable: Paths, writable: Paths) -> View:
    """The system's folders, what `policy` needs, and these paths."""
    draft = _Draft()
    draft.show([*readable, *SYSTEM_PROGRAMS])
    if policy:
        draft.add_interpreter(policy)
        draft.add_project(policy)
    return draft.finished(writable)


class _Draft:
    """Holds real paths."""

    def __init__(self) -> None:
        self._private = (homes() | _real(SHARED_FOLDERS)) - {os.path.abspath(os.sep)}
        self._data = _data_folders()
        self._hidden = _real([cache_folder()])
        self._shown: set[str] = set()
        self._listed: set[str] = set()
        self._links: dict[str, str] = {}

    def show(self, paths: Paths) -> None:
        for path in filter(os.path.exists, paths):
            if not self._is_too_wide(real := os.path.realpath(path)):
                self._shown.add(real)
                self._follow(path)

    def add_interpreter(self, policy: Policy) -> None:
        interpreter = policy.interpreter
        base = os.path.realpath(interpreter.base_prefix)
        self.show(interpreter_paths(interpreter))
        for prefix in policy.installations:
            self.show(installation_paths(prefix, is_trusted=False))
        self.show(path for name in LIBRARY_PATHS for path in _listed_in(name))
        self.show(folder for folder in path_folders() if not self._is_private(folder))
        if interpreter.shipped_in:
            self._hide(interpreter.shipped_in)
            return
        # On a cluster, an installation's libraries lie beside it, in a folder of the site's own.
        self._data = {top for top in self._data if not is_within(base, top) or holds_home(top)}
        around = repository_root(interpreter.prefix)
        if around and not is_within(base, os.path.realpath(around)):
            self._hide(around)

    def add_project(self, policy: Policy) -> None:
        if not policy.readable:
            return
        checkout = checkout_root(policy.readable[0])
        self._hide(checkout)
        top = checkout.resolve()
        # A setting or a link may lead anywhere, so only the user's own choices count outside.
        chosen = _real([policy.readable[0], *_listed_in("PYTHONPATH")])
        wanted = [
            folder
            for folder in policy.readable
            if os.path.realpath(folder) in chosen
            or (folder.resolve().is_relative_to(top) and not self._is_too_wide(str(top)))
        ]
        if not policy.interpreter.shipped_in:
            wanted += filter(_holds_modules, find_editables(policy.interpreter).paths)
        for path in wanted:
            self._follow(path)
        root = policy.readable[0]
        if os.path.isfile(root / "__init__.py") and root.parent in policy.readable:
            self._listed |= _real([root.parent])  # A project that is a package is found from there.
        folders = _real(wanted)
        whole = [folder for folder in folders if not self._is_loose(folder)]
        for folder in folders:
            if folder not in whole:
                self._show_modules(folder)
            elif not any(is_within(folder, other) for other in whole if other != folder):
                self._show_without_secrets(folder)

    def finished(self, writable: Paths) -> View:
        writable = list(writable)
        for path in writable:
            self._follow(path)
        to_write = _real(writable)
        hidden = (self._hidden - self._shown) | self._private | (self._data - self._shown)
        hidden = {path for path in hidden if not any(is_within(path, w) for w in to_write)}
        is_shown = dict.fromkeys(hidden, False) | dict.fromkeys(self._shown, True)
        # Leaves out each path that a folder above it already shows, or hides.
        telling = {p: v for p, v in is_shown.items() if v != _inherited(p, is_shown)}
        listed = {p for p in self._listed if not is_shown.get(p, _inherited(p, is_shown))}
        return View(
            hidden=sorted(path for path in telling if not telling[path]),
            readable=sorted(path for path in telling if telling[path]),
            blank=sorted(p for p in telling if not telling[p] and _is_dotenv(p)),
            listed=sorted(listed),
            writable=sorted(to_write),
            links=self._links,
        )

    def _show_without_secrets(self, folder: str) -> None:
        secrets = secrets_in(Path(folder))
        self._hidden |= secrets.hidden
        self._shown |= secrets.shown | ({folder} - secrets.hidden)
        self._listed |= {folder, *secrets.partly_shown}

    def _show_modules(self, folder: str) -> None:
        """Of a folder that is no project, only the modules and packages that lie directly in it."""
        self._listed.add(folder)
        for name in glob.glob("*", root_dir=folder):
            path = os.path.join(folder, name)
            if os.path.islink(path):
                continue
            if os.path.isfile(os.path.join(path, "__init__.py")):
                self._show_without_secrets(path)
            elif CODE.search(name) and os.path.isfile(path):
                self._shown.add(path)

    def _is_loose(self, folder: str) -> bool:
        """Whether it is a place where a script may lie among things that are not the script's."""
        if self._is_too_wide(folder):
            return True
        is_in_dot_folder = folder.startswith(tuple(os.path.join(home, ".") for home in homes()))
        return is_in_dot_folder and not is_project_root(checkout_root(Path(folder)))

    def _is_too_wide(self, path: str) -> bool:
        return any(is_within(private, path) for private in self._private)

    def _is_private(self, folder: Path) -> bool:
        return any(is_within(os.path.realpath(folder), private) for private in self._private)

    def _hide(self, checkout: Path) -> None:
        if is_project_root(checkout):
            self._hidden |= _real([checkout])

    def _follow(self, path: Path | str) -> None:
        self._links.update(_links_on_the_way(os.path.abspath(path)))


def _data_folders() -> set[str]:
    if os.name == "nt":
        return set()
    tops = (entry for entry in os.scandir(os.sep) if entry.is_dir(follow_symlinks=False))
    return {entry.path for entry in tops if entry.name not in SYSTEM_FOLDERS}


def _holds_modules(folder: Path) -> bool:
    patterns = ("*.py", "*/*.py", "*/*/*.py")
    return any(next(glob.iglob(pattern, root_dir=folder), None) for pattern in patterns)


def _is_dotenv(path: str) -> bool:
    return bool(DOTENV.fullmatch(os.path.basename(path))) and os.path.isfile(path)


def _listed_in(variable: str) -> list[str]:
    return [path for path in os.environ.get(variable, "").split(os.pathsep) if os.path.isabs(path)]


def _real(paths: Paths) -> set[str]:
    return {os.path.realpath(path) for path in paths if os.path.exists(path)}


def _inherited(path: str, is_shown: dict[str, bool]) -> bool:
    while (parent := os.path.dirname(path)) != path:
        if parent in is_shown:
            return is_shown[parent]
        path = parent
    return True


def _links_on_the_way(path: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each symbolic link that is followed to reach `path`, with its target."""
    while (parent := os.path.dirname(path)) != path and depth < MAX_LINK_DEPTH:
        if os.path.islink(path):
            folder, target = os.path.realpath(parent), os.readlink(path)
            yield os.path.join(folder, os.path.basename(path)), target
            yield from _links_on_the_way(os.path.join(folder, target), depth + 1)
        path = parent
