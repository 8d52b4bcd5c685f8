"""Finds source trees that are linked into an environment. They are read, never imported."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.interpreters import Interpreter

SETUPTOOLS_MAPPING = re.compile(r"^MAPPING\b[^=]*= *(\{.*\})$", re.MULTILINE)
EDITABLES_MAPPING = re.compile(r"\.map_module(\(.*\))$", re.MULTILINE)


@dataclass
class Editables:
    roots: list[Path] = field(default_factory=list)
    """Folders that `.pth` files put on the import path."""
    modules: dict[str, Path] = field(default_factory=dict)
    """Modules that an import hook serves: the package's folder, or the file without `.py`."""

    @property
    def paths(self) -> list[Path]:
        return [*self.roots, *(p if p.is_dir() else p.parent for p in self.modules.values())]


def find_editables(interpreter: Interpreter) -> Editables:
    found = Editables()
    for site in interpreter.site_paths:
        for path_file in sorted(site.glob("*.pth")):
            for line in _text(path_file).splitlines():
                if line.startswith("import "):
                    hook = re.split(r"[;\s]", line.removeprefix("import "))[0]
                    found.modules |= _hooked_modules(_text(site / f"{hook}.py"))
                elif line.strip() and not line.startswith("#"):
                    folder = (site / line.rstrip()).resolve()
                    if folder.is_dir() and not _holds_dependencies(folder, interpreter):
                        found.roots.append(folder)
    return found


def _holds_dependencies(folder: Path, interpreter: Interpreter) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(folder.parts) or any(
        folder.is_relative_to(site.resolve()) for site in interpreter.site_paths
    )


def _hooked_modules(hook: str) -> dict[str, Path]:
    try:
        pairs = [ast.literal_eval(call) for call in EDITABLES_MAPPING.findall(hook)]
        for mapping in SETUPTOOLS_MAPPING.findall(hook):
            pairs += ast.literal_eval(mapping).items()
    except (ValueError, SyntaxError):
        return {}
    return {name: Path(re.sub(r"([/\\]__init__)?\.py$", "", place)) for name, place in pairs}


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return ""
