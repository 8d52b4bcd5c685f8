"""Which parts of the file system a sandboxed run can see."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from refute.project.editables import find_editables
from refute.project.interpreters import Interpreter
from refute.sandbox.environment import LIBRARY_PATHS
from refute.sandbox.warden.orders import View
from refute.sandbox.warden.paths import is_within

# Where other programs keep their files and sockets.
SHARED_FOLDERS = ("/tmp", "/var/tmp", "/run")
NIXOS_PROGRAMS = ("/run/current-system", "/run/opengl-driver")
MAX_LINK_DEPTH = 40


def build_view(readable: Iterable[Path | str], writable: Iterable[Path | str]) -> View:
    """Everything is readable but the home and shared folders; the deepest entry decides."""
    to_read = _existing([*readable, *NIXOS_PROGRAMS])
    to_write = _existing(writable)
    homes = _real(_existing(_homes())) - {os.path.abspath(os.sep)}
    shown = _real(to_read)
    # A script that lies in the home folder itself does not make ~/.ssh part of its project.
    listed = shown & homes
    for home in listed:
        entries = (entry for entry in _entries(home) if not entry.name.startswith("."))
        shown |= {entry.path for entry in entries if not entry.is_symlink()}
    shown -= homes
    hidden = homes | (_real(_existing(SHARED_FOLDERS)) - shown)
    return View(
        hidden=sorted(hidden),
        readable=sorted(_outermost(shown, hidden)),
        listed=sorted(listed),
        writable=sorted(_real(to_write)),
        links=dict(link for path in to_read | to_write for link in _links_on_the_way(path)),
    )


def interpreter_needs(interpreter: Interpreter) -> list[Path | str]:
    libraries = (os.environ.get(name, "").split(os.pathsep) for name in LIBRARY_PATHS)
    return [
        interpreter.executable,
        interpreter.prefix,
        interpreter.base_prefix,
        *interpreter.stdlib_paths,
        *interpreter.site_paths,
        *find_editables(interpreter).paths,
        *(path for site in interpreter.site_paths for path in _reached_from(site)),
        *(path for paths in libraries for path in paths if os.path.isabs(path)),
    ]


def _reached_from(site: Path) -> Iterator[str]:
    """The places outside `site` where its packages really lie."""
    for entry in _entries(site):
        if entry.is_symlink():
            yield entry.path
        elif entry.name.endswith(".pth"):
            with contextlib.suppress(OSError):
                lines = Path(entry.path).read_text("utf-8-sig", "replace").splitlines()
                yield from (os.path.join(site, line.rstrip()) for line in lines if line.strip())
        elif entry.name.endswith(".dist-info"):
            # An installer that links file by file keeps each distribution in one folder.
            with contextlib.suppress(OSError):
                metadata = os.readlink(os.path.join(entry.path, "METADATA"))
                yield os.path.dirname(os.path.dirname(os.path.join(entry.path, metadata)))


def _homes() -> Iterator[str]:
    yield os.path.expanduser("~")
    with contextlib.suppress(ImportError, KeyError):
        import pwd

        yield pwd.getpwuid(os.getuid()).pw_dir


def _entries(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _existing(paths: Iterable[Path | str]) -> set[str]:
    return {os.path.abspath(path) for path in paths if os.path.exists(path)}


def _real(paths: Iterable[str]) -> set[str]:
    return set(map(os.path.realpath, paths))


def _outermost(shown: set[str], hidden: set[str]) -> Iterator[str]:
    """Leaves out each path that a folder above it already shows."""
    for path in shown:
        above = [other for other in shown | hidden if other != path and is_within(path, other)]
        if not above or max(above, key=len) in hidden:
            yield path


def _links_on_the_way(path: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each symbolic link that is followed to reach `path`, with its target."""
    while (parent := os.path.dirname(path)) != path and depth < MAX_LINK_DEPTH:
        if os.path.islink(path):
            folder, target = os.path.realpath(parent), os.readlink(path)
            yield os.path.join(folder, os.path.basename(path)), target
            yield from _links_on_the_way(os.path.join(folder, target), depth + 1)
        path = parent
