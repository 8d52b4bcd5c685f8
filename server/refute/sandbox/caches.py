"""The lasting folders that a run may write. No project's code can write those of another run."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from refute.project.cache import cache_folder
from refute.sandbox.policy import Policy

SHARED = "shared"


class Caches(NamedTuple):
    """Each is None where it cannot be written; a run works without it."""

    bytecode: Path | None = None
    shared_bytecode: Path | None = None
    """What runs of installed packages alone have compiled. A project's run may only read it."""
    fonts: Path | None = None
    libraries: Path | None = None


def caches_of(policy: Policy, is_guest: bool) -> Caches:
    top, owner = cache_folder(), _owner(policy)
    libraries = _lasting(policy.cache / owner) if policy.cache else None
    if not is_guest:
        return Caches(libraries=libraries)
    bytecode, fonts = (_lasting(top / kind / owner) for kind in ("bytecode", "matplotlib"))
    if owner == SHARED:
        return Caches(bytecode, None, fonts, libraries)
    if fonts:
        _copy_font_lists(top / "matplotlib" / SHARED, fonts)
    return Caches(bytecode, _lasting(top / "bytecode" / SHARED), fonts, libraries)


def _owner(policy: Policy) -> str:
    """An interpreter that came with a checkout is that checkout's code too."""
    project = policy.readable[0] if policy.readable else None
    checkout = policy.interpreter.shipped_in
    if not project and not checkout:
        return SHARED
    places = [each and os.path.realpath(each) for each in (project, checkout)]
    return hashlib.blake2b(repr(places).encode(), digest_size=12).hexdigest()


def _copy_font_lists(shared: Path, own: Path) -> None:
    """Listing a desktop's fonts can take matplotlib longer than a run is given."""
    for found in shared.glob("fontlist-*.json"):
        # "x" follows no link that a run has left there.
        with contextlib.suppress(OSError), open(own / found.name, "xb") as copy:
            copy.write(found.read_bytes())


def _lasting(folder: Path) -> Path | None:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder.absolute() if os.access(folder, os.W_OK) else None
