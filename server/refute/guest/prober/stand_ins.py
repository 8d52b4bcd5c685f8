"""What takes the place of the project's surroundings, for all calls of one process."""

from __future__ import annotations

import os
import sys

from .call_limits import Watch
from .files import Files
from .setbacks import Setbacks
from .settings import Settings


class StandIns:
    def __init__(
        self, path: str, roots: list[str], samples: dict[str, str], is_contained: bool
    ) -> None:
        self._roots = tuple(os.path.join(root, "") for root in roots)
        self.watch = Watch(path, self.is_project_file)
        self.settings = Settings(roots, self.is_project_file, is_contained)
        self.used_on_import: set[str] = set()
        self.files = Files(roots, samples, self.is_project_file)
        self.setbacks = Setbacks(self.settings, self.watch, self.is_project_file)

    def is_project_file(self, file: str) -> bool:
        return file.startswith(self._roots) and not file.startswith(sys.prefix + os.sep + "lib")
