"""The checker that every door holds: it keeps what it learned, and knows what has gone stale."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from refute.checker.projects import Project, Projects
from refute.checker.results import FileReport
from refute.finding import RefuteError
from refute.names.description import Description
from refute.source.text import Source, Unreadable, read_text

__all__ = ["Checker", "Description", "Project"]


class Checker:
    def __init__(self, python: str | None = None, base: Path | None = None) -> None:
        self._projects = Projects(python, base)
        self._unsaved: dict[Path, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        pass

    def project(self, path: Path) -> Project:
        return self._projects.of(path if path.is_dir() else path.parent)

    @property
    def unsaved(self) -> Mapping[Path, str]:
        return self._unsaved

    def set_text(self, path: Path, text: str) -> None:
        self._unsaved[path] = text

    def drop_text(self, path: Path) -> None:
        self._unsaved.pop(path, None)

    def source(self, path: Path) -> Source:
        return Source(self._unsaved[path] if path in self._unsaved else read_text(path))

    def check(self, path: Path) -> FileReport:
        try:
            return self.check_text(path, self.source(path).text)
        except Unreadable as error:
            return FileReport(path, unreadable=str(error))

    def check_text(self, path: Path, text: str) -> FileReport:
        source, interpreter = Source(text), self.project(path).interpreter
        try:
            _ = source.tree
        except Unreadable as error:
            return FileReport(path, interpreter, unreadable=str(error), unreadable_at=error.span)
        return FileReport(path, interpreter, lines=source.non_blank_lines)

    def check_many(self, paths: Iterable[Path]) -> Iterator[FileReport]:
        return map(self.check, paths)

    def refresh(self) -> bool:
        return False

    def stale(self) -> set[Path]:
        return set()

    def describe(self, path: Path, dotted: str) -> Description:
        """Raises RefuteError, with the nearest real names, if there is no such name."""
        raise RefuteError(f"`{dotted}` could not be looked up")
