"""Finds and reads manifests. Their shape is the user's, so nothing here trusts it."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from refute.finding import RefuteError, Span
from refute.project.projects import project_root
from refute.project.secrets import stray_link

MAX_BYTES = 32 * 2**20

Table = dict[str, Any]


class BadManifest(RefuteError):
    """A manifest that cannot be read. The message names the cause, without the path."""


def read_manifest(path: Path) -> str:
    try:
        if not path.is_file():
            raise BadManifest("not a regular file" if path.exists() else "no such file")
        if reason := stray_link(path):
            raise BadManifest(reason)
        if path.stat().st_size > MAX_BYTES:
            raise BadManifest(f"larger than the limit of {MAX_BYTES // 2**20} MB")
        data = path.read_bytes()
    except OSError as error:
        raise BadManifest(str(error.strerror).lower()) from error
    # PowerShell's `pip freeze >` writes UTF-16, which pip accepts.
    return with_plain_newlines(data.decode(json.detect_encoding(data), errors="replace"))


def parse_toml(text: str) -> Table:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadManifest(f"not valid TOML: {error}") from error


def table(value: object, *keys: str) -> Table:
    """The table at `keys`; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """A list as it is, and anything else as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]


def folders_above(path: Path) -> list[Path]:
    """From a file's folder up to its repository's root or, outside one, its project's."""
    top = next((folder for folder in path.parents if (folder / ".git").exists()), None)
    top = top or _outermost_project(path)
    return list(path.parents[: len(path.parts) - len(top.parts)])


def _outermost_project(path: Path) -> Path:
    markers = ("pyproject.toml", "requirements.txt", "package.json", "Cargo.toml", "go.mod")
    marked = [f for f in path.parents if any((f / marker).is_file() for marker in markers)]
    return min(project_root(path), *marked, path.parent, key=lambda folder: len(folder.parts))


def existing(folders: Sequence[Path], *names: str) -> Iterator[Path]:
    return (folder / name for folder in folders for name in names if (folder / name).is_file())


def span_at(text: str, start: int, length: int) -> Span:
    """The span of a word that lies within one line."""
    line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    return Span(line, column, line, column + length)


def with_plain_newlines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)
