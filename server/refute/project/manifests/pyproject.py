"""Python's TOML manifests: pyproject, script metadata, Pipfile, Pixi, Hatch and lock files."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from refute.project.manifests import tool_indexes
from refute.project.manifests.indexes import Indexes, combined, uv_indexes
from refute.project.manifests.reading import (
    Table,
    items,
    parse_toml,
    span_at,
    strings,
    table,
    with_plain_newlines,
)
from refute.project.manifests.requirements import Manifest, Requirement, normalised, requirement

# Where specifiers are listed; `*` stands for any key.
SPECIFIER_LISTS = (
    "build-system requires",
    "project dependencies",
    "project optional-dependencies *",
    "dependency-groups *",
    "tool uv dev-dependencies",
    "tool pdm dev-dependencies *",
    "tool hatch envs * dependencies",
    "tool hatch envs * extra-dependencies",
    "dependencies",
)
PIXI_HOLDERS = [
    f"tool pixi{feature}{target}" for feature in ("", " feature *") for target in ("", " target *")
]
# Where names are the keys of a table.
NAME_TABLES = (
    "tool poetry dependencies",
    "tool poetry dev-dependencies",
    "tool poetry group * dependencies",
    *(f"{holder} pypi-dependencies" for holder in PIXI_HOLDERS),
    "packages",
    "dev-packages",
)
CONDA_TABLES = tuple(f"{holder} dependencies" for holder in PIXI_HOLDERS)
DIRECT_KEYS = frozenset(
    {"path", "git", "url", "file", "workspace", "editable", "virtual", "directory", "vcs"}
)
STRING_OR_COMMENT = re.compile(r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#.*)''')
SCRIPT_BLOCK = re.compile(r"(?m)^# /// script *$\n((?:^#(?:| .*)$\n)+?)^# /// *$")

Keys = tuple[str, ...]


def parse_pyproject(text: str, folder: Path) -> Manifest:
    return _manifest(parse_toml(text), text, folder)


def parse_pixi(text: str, folder: Path) -> Manifest:
    return _manifest({"tool": {"pixi": parse_toml(text)}}, text, folder)


def parse_hatch(text: str, folder: Path) -> Manifest:
    return _manifest({"tool": {"hatch": parse_toml(text)}}, text, folder)


def _manifest(document: Table, text: str, folder: Path) -> Manifest:
    own = table(document, "project").get("name") or table(document, "tool", "poetry").get("name")
    sources = table(document, "tool", "uv", "sources")
    direct = {normalised(name) for name, source in sources.items() if _is_direct(source)}
    direct.add(normalised(str(own)))
    requirements = [
        replace(found, direct=True) if normalised(found.name) in direct else found
        for found in _requirements(document, _Places(text))
    ]
    requirements.sort(key=lambda found: found.span)
    return Manifest(requirements, _indexes(document, folder), own_name=str(own or ""))


def parse_script(text: str, folder: Path) -> Manifest:
    """The inline metadata of a script, with positions in the script."""
    metadata = script_metadata(text)
    return Manifest() if metadata is None else parse_pyproject(metadata, folder)


def script_metadata(text: str) -> str | None:
    """A script's inline block as TOML, each character where it stands in the script."""
    if "/// script" not in text:
        return None
    text = with_plain_newlines(text)
    if not (block := SCRIPT_BLOCK.search(text)):
        return None
    return "\n" * text.count("\n", 0, block.start(1)) + re.sub(r"(?m)^#", " ", block[1])


def parse_lock(text: str, folder: Path) -> Manifest:
    """The lock file of uv, Poetry or PDM, or a `pylock.toml`."""
    document = parse_toml(text)
    packages = map(table, items(document.get("package") or document.get("packages")))
    requirements = [
        Requirement(
            name, version=_version(package), direct=_is_direct([package, package.get("source")])
        )
        for package in packages
        for name in strings(package.get("name"))
    ]
    return Manifest(requirements, locked=True)


def _requirements(document: Table, places: "_Places") -> Iterator[Requirement]:
    for keys, listed in _select(document, SPECIFIER_LISTS):
        for specifier in map(str.strip, strings(listed)):
            if not specifier.startswith(("-e", "{")):  # PDM's editables, Hatch's templates
                found = places.of(keys, specifier, r"""["']\s*(NAME)\s*["']""")
                yield replace(found, is_for_building=keys[0] == "build-system")
    for tables in (NAME_TABLES, CONDA_TABLES):
        for keys, named in _select(document, tables):
            for name, source in table(named).items():
                if name.lower() != "python":
                    found = places.of(keys, name, r"""(?<![\w-])(NAME)["']?\s*[.=\]]""")
                    is_conda = tables is CONDA_TABLES
                    direct = is_conda or _is_direct(source)
                    yield replace(found, version=_version(source), direct=direct, is_conda=is_conda)


def _indexes(document: Table, folder: Path) -> Indexes:
    tools = table(document, "tool")
    pins = [
        pin
        for _, named in _select(document, ("tool uv sources", *NAME_TABLES))
        for name, choices in table(named).items()
        for pin in tool_indexes.pins_of(name, choices)
    ]
    return combined(
        [
            uv_indexes(table(tools, "uv"), folder),
            tool_indexes.poetry_indexes(table(tools, "poetry")),
            tool_indexes.pdm_indexes(table(tools, "pdm"), folder),
            tool_indexes.pipenv_indexes(document),
            tool_indexes.pixi_indexes(table(tools, "pixi"), folder),
            tool_indexes.hatch_indexes(table(tools, "hatch"), folder),
            Indexes(pins=tuple(pins)),
        ]
    )


def _version(entry: object) -> str:
    return " ".join(strings(table(entry).get("version", entry)))


def _is_direct(source: object) -> bool:
    return any(not DIRECT_KEYS.isdisjoint(table(choice)) for choice in items(source))


def _select(document: Table, patterns: tuple[str, ...]) -> Iterator[tuple[Keys, object]]:
    for pattern in patterns:
        found: list[tuple[Keys, object]] = [((), document)]
        for wanted in pattern.split():
            found = [
                ((*keys, key), child)
                for keys, value in found
                for key, child in table(value).items()
                if wanted in ("*", key)
            ]
        yield from found


class _Places:
    """Finds where a value was written, which `tomllib` does not tell."""

    def __init__(self, text: str) -> None:
        self._text = STRING_OR_COMMENT.sub(
            lambda match: " " * len(match[0]) if match[1] else match[0], with_plain_newlines(text)
        )
        self._taken: set[int] = set()

    def of(self, keys: Keys, specifier: str, pattern: str) -> Requirement:
        start = 0
        for key in keys:
            heading = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?\s*[.=\]]""")
            start = match.end() if (match := heading.search(self._text, start)) else start
        written = re.escape(specifier).replace('"', r'\\?"')
        matches = re.compile(pattern.replace("NAME", written)).finditer(self._text, start)
        start = next((m.start(1) for m in matches if m.start(1) not in self._taken), start)
        self._taken.add(start)
        span = span_at(self._text, start, 0)
        return requirement(specifier, span.line, span.column)
