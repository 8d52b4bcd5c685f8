"""Which project a file belongs to."""

from pathlib import Path

MARKERS = ("pyproject.toml", "refute.toml", "setup.py", "setup.cfg", ".git")


def project_root(path: Path) -> Path:
    """The nearest folder at or above `path` with a marker, else the folder of its package."""
    start = path if path.is_dir() else path.parent
    for folder in (start, *start.parents):
        if is_project_root(folder):
            return folder
    while (start / "__init__.py").is_file() and start.parent != start:
        start = start.parent
    return start


def is_project_root(folder: Path) -> bool:
    return any(_marks(folder, marker) for marker in MARKERS)


def _marks(folder: Path, marker: str) -> bool:
    # A `setup.py` inside a package is one of its modules.
    if marker == "setup.py" and (folder / "__init__.py").exists():
        return False
    return (folder / marker).exists()
