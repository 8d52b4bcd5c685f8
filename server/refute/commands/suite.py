"""What `testlint`, `score`, `clones` and `mutate` share: a project, and the part of it to judge."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Command, Option, Result, View
from refute.finding import RefuteError
from refute.output import rows
from refute.output.style import shown
from refute.project.projects import project_root
from refute.suite.files import Unchecked


@dataclass(frozen=True, kw_only=True)
class SuiteCommand(Command[Result]):
    FORMATS = ("terminal", "json", *rows.FORMATS)
    ACTIVITY = "reading"

    paths: Annotated[
        Sequence[str], options.paths_option("files and folders (default: the whole project)")
    ] = ()
    repo: Annotated[
        Path | None,
        Option("the project's root (default: found above the paths, or from here)", "FOLDER"),
    ] = None

    def as_rows(self, result: Result) -> Iterable[rows.Row]:
        raise NotImplementedError

    def render(self, result: Result, view: View) -> str:
        if view.format in rows.FORMATS:
            return rows.render(self.as_rows(result), self.summary(result), view.format, view.quiet)
        return super().render(result, view)

    @cached_property
    def root(self) -> Path:
        if self.repo:
            return self.repo
        named = [path for path in options.expanded(self.paths) if path.exists()]
        shared = os.path.commonpath([os.path.realpath(path) for path in named or [Path.cwd()]])
        return project_root(Path(shared))

    @cached_property
    def within(self) -> list[Path]:
        """The paths, made absolute. Empty if they cover the whole project."""
        root, found = Path(os.path.realpath(self.root)), []
        for path in options.expanded(self.paths):
            real = Path(os.path.realpath(path if path.exists() else root / path))
            if not real.exists():
                raise RefuteError(f"{shown(path)} does not exist")
            if not real.is_relative_to(root):
                raise RefuteError(
                    f"{shown(path)} is outside {root}; name its project with `--repo`"
                )
            found.append(real)
        return [] if root in found else found


def unchecked_rows(root: Path, unchecked: Iterable[Unchecked], fails: bool) -> list[rows.Row]:
    return [
        rows.Row(root / each.path, None, "UNREADABLE", each.reason, fails) for each in unchecked
    ]
