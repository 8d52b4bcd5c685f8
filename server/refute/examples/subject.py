"""A project file whose code is to run: how to import it, and what its sandbox lets it read."""

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.interpreters import Interpreter
from refute.sandbox import Limits, Policy
from refute.syntax.modules import package_parent
from refute.syntax.text import Source

RELATIVE_IMPORT = re.compile(r"^\s*from\s+(\.+)", re.MULTILINE)


@dataclass(frozen=True)
class Subject:
    path: Path
    source: Source
    root: Path
    import_roots: Sequence[Path]
    interpreter: Interpreter
    unsaved: Mapping[Path, str] = field(default_factory=dict)
    """The text of other files that the editor has not saved."""

    def policy(self, limits: Limits) -> Policy:
        readable = (self.root, *self.import_roots, package_parent(self.path.parent))
        return Policy(self.interpreter, readable, limits)

    def loading(self) -> dict[str, object]:
        """The arguments of `load_module`, in `guest/loading.py`."""
        nearest = package_parent(self.path.parent)
        base = self._namespace_root(nearest) or nearest
        parts = self.path.relative_to(base).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" and parts[1:] else parts
        texts = {**self.unsaved, self.path: self.source.text}
        # The folder of a namespace comes last, or its `collections` would hide the standard one.
        roots = dict.fromkeys([base, *self.import_roots])
        return {
            "name": ".".join(part.replace(".", "_") for part in parts),
            "path": str(self.path),
            "roots": list(map(str, roots)),
            "last_roots": [] if nearest in roots else [str(nearest)],
            "texts": {str(path): text for path, text in texts.items()},
        }

    def _namespace_root(self, nearest: Path) -> Path | None:
        """An import root above `nearest`, if the file is meant to be imported from there."""
        above = [root for root in self.import_roots if root in nearest.parents]
        if not above:
            return None
        root = max(above, key=lambda folder: len(folder.parts))
        top = nearest.relative_to(root).parts[0]
        depth = len(self.path.parent.relative_to(nearest).parts)
        text = self.source.text
        meant = (
            (root != self.root and nearest not in self.import_roots)
            or (root / top / "__init__.py").is_file()
            or any(len(dots) > depth for dots in RELATIVE_IMPORT.findall(text))
            or re.search(rf"\b(?:from|import)\s+{re.escape(top)}\.", text)
            or (depth and self.path.relative_to(nearest).parts[0] in sys.stdlib_module_names)
        )
        return root if meant else None
