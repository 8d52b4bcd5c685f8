"""A semantic model of a repository, which reads a file only when a question needs it."""

from collections.abc import Iterable
from pathlib import Path

from refute.semantic import Tree, model_of_tree
from refute.suite.layout import Reader
from refute.syntax.index import Index


def project_files(root: Path) -> dict[str, tuple[int, ...]]:
    """The stamp of each Python file. Beside a loose script, only packages are looked into."""
    stamps = Index(root, {}).stamps
    return {Path(path).relative_to(root).as_posix(): stamp for path, stamp in stamps.items()}


def tree_of(paths: Iterable[str], read: Reader) -> Tree:
    return model_of_tree((path for path in paths if path.endswith(".py")), read)
