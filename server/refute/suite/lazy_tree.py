"""A semantic model of a repository, which reads a file only when a question needs it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from refute.semantic import Tree, model_of_tree
from refute.suite.layout import Reader
from refute.syntax.index import Index


def project_files(root: Path) -> dict[str, tuple[int, ...]]:
    """The stamp of each Python file. Beside a loose script, only packages are looked into."""
    stamps = Index(root, {}).stamps
    return {Path(path).relative_to(root).as_posix(): stamp for path, stamp in stamps.items()}


def tree_of(paths: Iterable[str], read: Reader) -> Tree:
    return model_of_tree(_Texts([path for path in paths if path.endswith(".py")], read))


class _Texts(Mapping[str, str]):
    def __init__(self, paths: list[str], read: Reader) -> None:
        self._paths, self._read = paths, read

    def __getitem__(self, path: str) -> str:
        return self._read(path) or ""

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
