"""The entry points of a `pyproject.toml`, as calls that look each one up."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from refute.syntax.scripts import Script
from refute.syntax.text import LINE_BREAK

TABLES = (
    *("project.scripts", "project.gui-scripts", "project.entry-points"),
    *("tool.poetry.scripts", "tool.poetry.plugins"),
)
LOOK_UP = 'pkgutil.resolve_name("'
# Some groups of entry points name a data file in a package.
TARGET = re.compile(r"(?!.*\.(?:ya?ml|json|toml|txt)$)[\w.]+(?: *: *[\w.]+)?(?= *(?:\[.*)?$)")


def entry_point_script(text: str) -> Script:
    """Empty if it is no valid TOML, which reading the project's settings reports."""
    script, lines = Script(), LINE_BREAK.split(text)
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return script
    script.add("import pkgutil")
    values = {value for table in TABLES for value in _values(_table(content, table))}
    for value in sorted(values):
        target = TARGET.match(value)
        written = re.compile(rf"""[^#]*?=\s*["']({re.escape(value)})["']""")
        for number, line in enumerate(lines, 1) if target else ():
            if target and (found := written.match(line)):
                script.add(f'{LOOK_UP}{target[0]}")', number, found.start(1) - len(LOOK_UP))
    return script


def has_entry_point_in(text: str, module: str) -> bool:
    """`text` is that of a `pyproject.toml`."""
    return re.search(rf"""["']{re.escape(module)}:""", text) is not None


def _table(content: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        content = content.get(key) if isinstance(content, dict) else None
    return content


def _values(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict) and entry.get("type") != "file":
        # Poetry's long form.
        target = entry.get("reference") or entry.get("callable")
        yield from _values(target) if target else (v for e in entry.values() for v in _values(e))
