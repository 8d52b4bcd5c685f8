"""A project's settings, from `refute.toml` or `[tool.refute]` in `pyproject.toml`."""

import math
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from refute import manual
from refute.finding import RefuteError

FILES = ("refute.toml", "pyproject.toml")
# These reach the network or run code unasked, so a file that came with a clone cannot set them.
USER_ONLY = {"online": "--online", "run_on_save": "the editor's settings"}


@dataclass(frozen=True)
class Settings:
    python: str | None = None
    exclude: tuple[str, ...] = ()
    source_roots: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    strict: bool = False
    run: bool = True
    timeout: float = 15.0
    memory: int = 512
    base: str | None = None
    fail_on: str | None = None
    format: str | None = None
    plugins: tuple[str, ...] = ()


KEYS = {field.name: field.name.replace("_", "-") for field in fields(Settings)}


def settings_file(root: Path) -> Path | None:
    return next((root / name for name in FILES if (root / name).is_file()), None)


def load_settings(root: Path) -> Settings:
    path = settings_file(root)
    if path is None:
        return Settings()
    try:
        return parse_settings(path.read_bytes(), path)
    except OSError as error:
        raise RefuteError(f"{path}: {error.strerror}") from error


def parse_settings(data: bytes, path: Path) -> Settings:
    """The settings in the contents of a `refute.toml` or `pyproject.toml`."""
    shared = path.name == "pyproject.toml"
    if shared and b"refute" not in data:
        return Settings()
    import tomllib

    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise RefuteError(f"{path} is not valid TOML in UTF-8: {_cause(error, data)}") from error
    values: dict[str, Any] = {}
    try:
        for key, value in _our_table(document, shared).items():
            name = _field(key)
            if name in values:
                raise ValueError(f"`{key}` is set twice, with `-` and with `_`")
            values[name] = _checked(key, value, getattr(Settings, name))
    except ValueError as error:
        raise RefuteError(f"{path}: {error}") from error
    return Settings(**values)


def _cause(error: Exception, data: bytes) -> str:
    """The parser's message, with the character at fault, which may be invisible."""
    place = re.search(r"line (\d+), column (\d+)\)$", str(error))
    if not place:
        return str(error)
    line = data.decode("utf-8-sig").split("\n")[int(place[1]) - 1]
    found = line[int(place[2]) - 1 :][:1]
    return f"{error}, where it has {found!a}" if found.strip(" \r") else str(error)


def _our_table(document: dict[str, Any], shared: bool) -> dict[str, Any]:
    if "refute" in document:
        where = "under [tool.refute]" if shared else "at the top of the file, under no heading"
        raise ValueError(f"`refute` is out of place; the settings go {where}")
    if not shared and list(document) != ["tool"]:
        return document
    # The table may also have been pasted into `refute.toml` with its heading.
    tools = document.get("tool", {})
    if not isinstance(tools, dict):
        raise ValueError("`tool` must be a table, as in [tool.refute]")
    if not shared and (strangers := tools.keys() - {"refute"}):
        raise ValueError(f"unknown table [tool.{min(strangers)}]; only [tool.refute] is read")
    table = tools.get("refute", {})
    if not isinstance(table, dict):
        raise ValueError("`tool.refute` must be a table: write [tool.refute], in single brackets")
    return table


def _field(key: str) -> str:
    name = key.replace("-", "_")
    if name in USER_ONLY:
        raise ValueError(f"a project file cannot set `{key}`; use {USER_ONLY[name]}")
    if name not in KEYS:
        raise ValueError(f"unknown setting `{key}`; {_hint(key.lower(), list(KEYS.values()))}")
    return name


def _checked(key: str, value: Any, default: object) -> object:
    """A value has its default's type. Nothing is coerced, or `run = "false"` would be true."""
    if isinstance(default, tuple):
        items = value if isinstance(value, list) else [value]
        texts = [_require(key, item, isinstance(item, str), "a list of strings") for item in items]
        return tuple(map(_kind, texts) if key == "ignore" else texts)
    if isinstance(default, bool):
        return _require(key, value, isinstance(value, bool), "true or false")
    if isinstance(default, int):
        return _require(key, value, type(value) is int and value > 0, "a whole number above 0")
    if isinstance(default, float):
        fits = type(value) in (int, float) and 0 < value < math.inf
        return _require(key, value, fits, "a finite number above 0")
    return _require(key, value, isinstance(value, str), "a string in quotes")


def _require(key: str, value: Any, fits: bool, wanted: str) -> Any:
    if not fits:
        found = str(value).lower() if isinstance(value, bool) else repr(value)
        if isinstance(value, str):
            found = f"the quoted text {found}"
        raise ValueError(f"`{key}` must be {wanted}, not {found}")
    return value


def _kind(text: str) -> str:
    name = text.strip().upper()
    if name not in manual.kinds():
        raise ValueError(f"unknown kind `{text}` in `ignore`; {_hint(name, manual.kinds())}")
    return name


def _hint(typed: str, known: list[str]) -> str:
    import difflib

    close = difflib.get_close_matches(typed, known, 1, cutoff=0.7)
    return f"did you mean `{close[0]}`?" if close else f"there are {', '.join(known)}"
