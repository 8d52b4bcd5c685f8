"""Notes the files that code runs or opens, so that an editor knows when a result is stale."""

from __future__ import annotations

import os
import sys

from .terms import TERMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INSTALLED = tuple(TERMS["installed"])


class Loaded:
    def __init__(self) -> None:
        self._paths: set[str] = set()
        sys.addaudithook(self._hear)

    def take(self) -> list[str]:
        """Those since the last call, less the interpreter's own."""
        paths, self._paths = self._paths, set()
        return [os.path.realpath(path) for path in paths if "\0" not in path]

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "exec"):
            path = arguments[0] if event == "open" else getattr(arguments[0], "co_filename", 0)
            if isinstance(path, (str, os.PathLike)):
                path = os.fsdecode(path)
                if not path.startswith(("<", *INSTALLED)) and "__pycache__" not in path:
                    self._paths.add(path)
