"""The surveys of the libraries that a file can reach."""

from __future__ import annotations

from refute.environment.survey import Survey
from refute.semantic.inference import modules
from refute.semantic.inference.frames import Frame


def imported_surveys(at: Frame, *packages: str) -> list[Survey]:
    """Those of `packages`, and of the installed packages that the file imports."""
    file = at.file.around or at.file
    imported = sorted(at.notes(file).imports | at.notes(at.file).imports)
    names = [*packages, *(name for name in imported if _is_dependency(at, name))]
    return list({id(found): found for found in map(at.env.survey, names)}.values())


def lacks_some(at: Frame) -> bool:
    """Whether the file imports a package that is neither installed nor the project's."""
    installed = at.env.installed
    names = (name for name in at.notes(at.file).imports if name and not installed.has(name))
    others = (name for name in names if not installed.is_standard(name))
    return any(all(each.is_live for each in modules.top_level(at, at.file, n)) for n in others)


def _is_dependency(at: Frame, name: str) -> bool:
    is_there = bool(name) and at.env.installed.has(name)
    return is_there and any(each.is_live for each in modules.top_level(at, at.file, name))
