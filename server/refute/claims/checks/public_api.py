"""Tells whether a definition is part of the API that a project offers to other projects."""

import posixpath
import re
from pathlib import PurePosixPath

from refute.claims.code.outline import Definition, Gap, Role
from refute.claims.diff_side import Side
from refute.claims.references import exported

# What is built or deployed from these files is run, and not imported.
APPLICATION_FILES = (
    *("Dockerfile", "Procfile", "manage.py", "main.go"),
    *(".goreleaser.yml", ".goreleaser.yaml"),
)
PYTHON_SCRIPTS = re.compile(r"(?m)^\[(?:project|tool\.poetry)\.(?:gui-)?scripts\]|console_scripts")
NODE_SCRIPTS = re.compile(r'"(?:bin|start|dev)":')
NODE_ENTRY = re.compile(r'"(?:main|module|exports|types)":')
NEVER_CALLED = ("__repr__", "__post_init__", "__del__")


def is_offered(definition: Definition, side: Side) -> bool:
    if definition.path.endswith((".py", ".pyi")):
        return _by_python(definition, side)
    if definition.path.endswith(".go"):
        return not _is_deployed(_nearest(definition.path, ("go.mod",), side), side)
    return _by_node(definition, side)


def _nearest(path: str, names: tuple[str, ...], side: Side) -> str:
    """The closest file above that has one of these names; empty if there is none."""
    options = (str(folder / name) for folder in PurePosixPath(path).parents for name in names)
    return next((option for option in options if option in side.files), "")


def _is_deployed(manifest: str, side: Side) -> bool:
    folder = posixpath.dirname(manifest)
    return any(posixpath.join(folder, name) in side.files for name in APPLICATION_FILES)


def _is_exported(definition: Definition, entries: list[str], side: Side) -> bool:
    name = definition.owner or definition.name
    for entry in side.outlines(entries):
        own = [each for each in entry.definitions if each.name == name and not each.owner]
        found = Gap.ABSENT if own and not own[-1].public else exported(side, entry, name)
        if isinstance(found, Definition) and found.path in (definition.path, entry.path):
            return True
    return False


def _by_python(definition: Definition, side: Side) -> bool:
    """A project offers what its top package exports. A library that lists nothing offers more."""
    # A module's `logger` has no underscore either.
    is_loose = definition.role is Role.VALUE and not (definition.name.isupper() or definition.owner)
    if is_loose or definition.name in NEVER_CALLED:
        return False
    folders = PurePosixPath(definition.path).parents
    packages = [str(folder / "__init__.py") for folder in folders]
    packages = [path for path in packages if path in side.files]
    if _is_exported(definition, packages[-1:], side):
        return True
    manifest = _nearest(definition.path, ("pyproject.toml", "setup.py", "setup.cfg"), side)
    runners = [path.replace("__init__", "__main__") for path in packages[-1:]]
    is_run = PYTHON_SCRIPTS.search(side.text(manifest)) or not side.files.keys().isdisjoint(runners)
    if is_run or _is_deployed(manifest, side):
        return False
    if not packages:
        return len(folders) <= 2 and "__main__" not in side.text(definition.path)
    is_unlisted = "__all__" not in side.text(packages[-1])
    return (is_unlisted and len(packages) == 1) or _is_exported(definition, packages, side)


def _by_node(definition: Definition, side: Side) -> bool:
    """A published package offers what its entry points export."""
    manifest = _nearest(definition.path, ("package.json",), side)
    if not manifest:
        return True
    text, folder = side.text(manifest), manifest.removesuffix("package.json")
    has_entry = NODE_ENTRY.search(text)
    if re.search(r'"private":\s*true', text) or (NODE_SCRIPTS.search(text) and not has_entry):
        return False
    index = re.compile(rf"{re.escape(folder)}(?:src/|lib/)?index\.[cm]?[jt]sx?")
    entries = list(filter(index.fullmatch, side.files))
    stem = posixpath.basename(definition.path).partition(".")[0]
    is_entry = definition.path in entries or (stem != "index" and f"/{stem}." in text)
    return is_entry or not (entries or has_entry) or _is_exported(definition, entries, side)
