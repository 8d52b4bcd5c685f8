"""What takes the place of the project's surroundings, for all calls of one process."""

from __future__ import annotations

import os
import sys

from .files import Files
from .settings import Settings


class StandIns:
    def __init__(self, roots: list[str], samples: dict[str, str], is_contained: bool) -> None:
        self._roots = tuple(os.path.join(root, "") for root in roots)
        self.settings = Settings(roots, self.is_project_file, is_contained)
        self.used_on_import: set[str] = set()
        self.files = Files(roots, samples, self.is_project_file)

    def is_project_file(self, file: str) -> bool:
        return file.startswith(self._roots) and not file.startswith(sys.prefix + os.sep + "lib")
