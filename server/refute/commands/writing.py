"""Writes the files that a user asks for. A failure leaves what was there."""

import os
import shutil
import sys
from pathlib import Path

from refute.finding import RefuteError
from refute.output.style import printable, shown


def write_file(path: Path, text: str, announce: bool = True) -> None:
    """Through a link, and with the old permissions. It says so on standard error."""
    data = text.encode(errors="backslashreplace")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise RefuteError(f"cannot write {shown(path)}: {error.strerror}") from error
    if announce:
        print(f"wrote {printable(shown(path))}", file=sys.stderr)


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".refute-{os.urandom(4).hex()}.draft")
    draft.touch(exist_ok=False)
    try:
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
