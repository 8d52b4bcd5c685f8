"""What a project or a script asks of its interpreter."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from refute.project.cache import entry_path, file_stamp, load_entry, store_entry
from refute.project.interpreters import Interpreter
from refute.project.manifests.reading import (
    BadManifest,
    Table,
    parse_toml,
    read_manifest,
    strings,
    table,
)

SCRIPT_START = "# /// script"
HEAD_BYTES = 2**16
SETUP_REQUIRES = re.compile(r"""^\s*python_requires\s*=\s*["']?([<>=~!][^"'#\n]*)""", re.MULTILINE)
LOWER_BOUND = re.compile(r">= *3\.(\d+)(?:, *< *4(?:\.0)?)?")
STATING_FILES = ("pyproject.toml", "Pipfile", "setup.cfg", "setup.py")
MINOR = re.compile(r"3\.\d+")


@dataclass(frozen=True)
class Requirements:
    python: str = ""
    """A version specifier; empty if any version will do."""
    stated_in: str = ""
    """The name of the file that says so."""
    packages: tuple[str, ...] = ()

    def allows(self, version: tuple[int, ...]) -> bool:
        if not self.python:
            return True
        if usual := LOWER_BOUND.fullmatch(self.python):  # spares nearly every run a slow import
            return version >= (3, int(usual[1]))
        from packaging.specifiers import InvalidSpecifier, SpecifierSet

        try:
            wanted = SpecifierSet(self.python)
        except InvalidSpecifier:
            return True
        # People write `==3.12` and `<=3.12` for every 3.12.
        return any(".".join(map(str, version[:parts])) in wanted for parts in (2, 3))

    def unmet_in(self, interpreter: Interpreter) -> dict[str, str]:
        """Each requirement that it does not meet, with the version that it has, if any."""
        if not self.packages:
            return {}
        from packaging.requirements import Requirement
        from packaging.utils import canonicalize_name

        records = [path for site in interpreter.site_paths for path in site.glob("*-*.*-info")]
        named = (record.stem.split("-") for record in reversed(records))
        installed = {canonicalize_name(name): version for name, version, *_ in named}
        python = {"python_version": ".".join(map(str, interpreter.version[:2]))}
        unmet = {}
        for text in self.packages:
            with contextlib.suppress(ValueError):
                wanted = Requirement(text)
                version = installed.get(canonicalize_name(wanted.name), "")
                is_met = version and wanted.specifier.contains(version, prereleases=True)
                if not is_met and (not wanted.marker or wanted.marker.evaluate(python)):
                    unmet[text] = version
        return unmet


def project_packages(folder: Path) -> Requirements:
    """What the project in `folder` always needs, as far as its two commonest manifests say."""
    declared = strings(table(toml_at(folder / "pyproject.toml"), "project").get("dependencies"))
    lines = text_at(folder / "requirements.txt").splitlines()
    listed = [re.split(r"(?:^|\s)(?:#|--?|\\)", line)[0].strip() for line in lines]
    return Requirements(packages=(*declared, *filter(None, listed)))


def project_requirements(folders: Sequence[Path]) -> Requirements:
    """Those of the first folder that states any. Kept, as a TOML parser is slow to import."""
    stamps = [file_stamp(folder / name) for folder in folders for name in STATING_FILES]
    if not any(stamps):
        return Requirements()
    entry = entry_path("facts", "requirements", folders)
    known: tuple[object, Requirements] | None = load_entry(entry)
    if not known or known[0] != stamps:
        store_entry(entry, known := (stamps, _stated_in(folders)))
    return known[1]


def _stated_in(folders: Sequence[Path]) -> Requirements:
    for folder in folders:
        document = toml_at(folder / "pyproject.toml")
        poetry = table(document, "tool", "poetry", "dependencies").get("python")
        pipenv = table(toml_at(folder / "Pipfile"), "requires").get("python_version")
        stated = {
            "pyproject.toml": strings(table(document, "project").get("requires-python"))
            or _at_least(poetry),
            "Pipfile": _at_least(pipenv),
            "setup.cfg": SETUP_REQUIRES.findall(text_at(folder / "setup.cfg")),
            "setup.py": SETUP_REQUIRES.findall(text_at(folder / "setup.py")),
        }
        for name, specifiers in stated.items():
            if specifiers:
                return Requirements(specifiers[0].strip(), name)
    return Requirements()


def script_requirements(path: Path, unsaved: str | None) -> Requirements | None:
    """Those of a script's inline metadata (PEP 723); None if it has none."""
    text = _text_if_script(path) if unsaved is None else unsaved
    if SCRIPT_START not in text:
        return None
    from refute.project.manifests.pyproject import script_metadata

    if (metadata := script_metadata(text)) is None:
        return None
    try:
        document = parse_toml(metadata)
    except BadManifest:
        return None
    python = "".join(strings(document.get("requires-python"))[:1])
    return Requirements(python, path.name, tuple(strings(document.get("dependencies"))))


def text_at(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        return read_manifest(path) if os.path.exists(path) else ""
    except BadManifest:
        return ""


def toml_at(path: Path) -> Table:
    try:
        return parse_toml(text) if (text := text_at(path)) else {}
    except BadManifest:
        return {}


def _text_if_script(path: Path) -> str:
    """Every file of a run is looked at, and nearly none needs decoding."""
    with contextlib.suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb", buffering=0) as file:
                return text_at(path) if SCRIPT_START.encode() in file.read(HEAD_BYTES) else ""
    return ""


def _at_least(constraint: object) -> list[str]:
    """The lower bound of a constraint in Poetry's or pipenv's own notation, such as `^3.12`."""
    text = "".join(strings(constraint))
    found = not text.startswith(("<", "!")) and MINOR.search(text)
    return [f">={found[0]}"] if found else []
