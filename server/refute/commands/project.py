"""A command that reads a whole project, and reports on the paths in it that the user names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from refute.commands import options
from refute.commands.command import Option, Result
from refute.commands.listing import ListingCommand
from refute.finding import RefuteError
from refute.output.style import shown
from refute.project.projects import project_root


@dataclass(frozen=True, kw_only=True)
class ProjectCommand(ListingCommand[Result]):
    ACTIVITY = "reading"

    paths: Annotated[
        Sequence[str], options.paths_option("files and folders (default: the whole project)")
    ] = ()
    repo: Annotated[
        Path | None,
        Option("the project's root (default: found above the paths, or from here)", "FOLDER"),
    ] = None

    def root_above(self, folder: Path) -> Path:
        return self.repo or project_root(folder)

    @cached_property
    def root(self) -> Path:
        named = [path for path in options.expanded(self.paths) if path.exists()]
        shared = Path(os.path.commonpath([os.path.realpath(each) for each in named or [Path()]]))
        return self.root_above(shared if shared.is_dir() else shared.parent)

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
