"""Writes the files that a user asks for. A failure leaves what was there."""

import os
import shutil
import sys
from pathlib import Path

from refute.finding import RefuteError
from refute.output.style import printable, shown


def write_file(path: Path, text: str, announce: bool = True, follow_link: bool = True) -> None:
    """Keeps the old owner and permissions, and says so on standard error.

    A link may have come with a clone, so follow one only under a name that the user gave.
    """
    if not follow_link and path.is_symlink():
        raise RefuteError(f"cannot write {shown(path)}: it is a link to another file")
    write_bytes(path, text.encode(errors="backslashreplace"))
    if announce:
        print(f"wrote {printable(shown(path))}", file=sys.stderr)


def write_bytes(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise RefuteError(f"cannot write {shown(path)}: {error.strerror}") from error


def require_inside(folder: Path, path: Path) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise RefuteError(f"cannot write {shown(path)}: a link leads it out of {shown(folder)}")


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    draft = target.with_name(f".refute-{os.urandom(4).hex()}.draft")
    draft.touch(0o600 if old else 0o666, exist_ok=False)
    try:
        draft.write_bytes(data)
        if old is None or (old.st_nlink == 1 and _copy_attributes(draft, target, old)):
            draft.replace(target)
        else:  # the draft has shown that there is room
            target.write_bytes(data)
    finally:
        draft.unlink(missing_ok=True)


def _copy_attributes(draft: Path, target: Path, old: os.stat_result) -> bool:
    """Whether the draft could be given the target's owner, permissions and extended attributes."""
    try:
        if sys.platform != "win32":
            os.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)
        os.utime(draft)
    except OSError:
        return False
    return True
