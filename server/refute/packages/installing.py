"""The project's own command for installing a package that it declares."""

import contextlib
import shlex
from pathlib import Path

from refute.project.interpreters import Interpreter
from refute.project.manifests.reading import BadManifest, parse_toml, read_manifest, strings, table
from refute.project.manifests.requirements import NAME, normalised

# A file that shows which tool a project uses, that tool's command, and its flags for an extra and
# for a group.
TOOLS = {
    "uv.lock": ("uv sync", "--extra", "--group"),
    "poetry.lock": ("poetry install", "--extras", "--with"),
    "pdm.lock": ("pdm install", "--group", "--group"),
    "pixi.lock": ("pixi install", "", ""),
}
BY_MANIFEST = {
    "Pipfile": "pipenv install --dev",
    "Pipfile.lock": "pipenv sync --dev",
    "pixi.toml": "pixi install",
}


def install_command(name: str, manifest: Path, interpreter: Interpreter) -> str:
    """To be run in the manifest's folder. Empty if none is known."""
    file, folder = shlex.quote(manifest.name), manifest.parent
    if manifest.name in BY_MANIFEST:
        return BY_MANIFEST[manifest.name]
    if manifest.suffix in (".yml", ".yaml"):
        return f"conda env update --file {file}"
    if manifest.suffix in (".txt", ".in"):
        return f"{_pip(interpreter, folder)} -r {file}"
    if manifest.suffix == ".py" and manifest.name != "setup.py":
        return f"uv sync --script {file}"
    settings: dict[str, object] = {}
    with contextlib.suppress(BadManifest):
        settings = parse_toml(read_manifest(folder / "pyproject.toml"))
    is_needed = name in _names(table(settings, "project").get("dependencies"))
    extra = "" if is_needed else _holding(name, table(settings, "project", "optional-dependencies"))
    group = "" if is_needed or extra else _holding(name, table(settings, "dependency-groups"))
    for lock, (command, for_extra, for_group) in TOOLS.items():
        if (folder / lock).exists() or table(settings, "tool", lock.removesuffix(".lock")):
            flag = for_extra if extra else for_group if group else ""
            return f"{command} {flag} {shlex.quote(extra or group)}" if flag else command
    if manifest.name not in ("pyproject.toml", "setup.py", "setup.cfg"):
        return ""
    target = (
        f"--group {shlex.quote(group)}"
        if group
        else f"-e {shlex.quote(f'.[{extra}]' if extra else '.')}"
    )
    return f"{_pip(interpreter, folder)} {target}"


def _names(specifiers: object) -> set[str]:
    return {normalised(found[0]) for found in map(NAME.match, strings(specifiers)) if found}


def _holding(name: str, lists: dict[str, object]) -> str:
    return next((key for key, listed in lists.items() if name in _names(listed)), "")


def _pip(interpreter: Interpreter, folder: Path) -> str:
    """An environment that uv has made holds no pip."""
    path = interpreter.executable
    python = shlex.quote((path.relative_to(folder) if folder in path.parents else path).as_posix())
    if any((Path(site) / "pip").is_dir() for site in interpreter.site_paths):
        return f"{python} -m pip install"
    return f"uv pip install --python {python}"
