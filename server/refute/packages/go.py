"""The modules that Go files import."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import Span
from refute.packages.verdicts import DECLARED, UNDECLARED, Mention, undeclared
from refute.project.manifests.go import GoProject
from refute.syntax.languages import Tree, descendants, text

if TYPE_CHECKING:
    from refute.environment.registries.registry import Registry

# A path that does not start with a host is the standard library's, or the project's own.
REMOTE = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+(/[\w~+-][\w.~+-]*)*", re.ASCII)


@dataclass
class GoPackages:
    project: GoProject
    registry: Callable[[], Registry]

    def mentions(self, path: Path, tree: Tree) -> Iterator[Mention]:
        for spec in descendants(tree.root, "import_spec", skip=("block",)):
            literal = spec.child_by_field_name("path")
            if literal and REMOTE.fullmatch(name := text(literal)[1:-1]):
                start = tree.span(literal)
                span = Span(start.line, start.column + 1, start.line, start.end_column - 1)
                yield self._mention(Mention(span, name, registry=self.registry), path)

    def _mention(self, mention: Mention, path: Path) -> Mention:
        name, project = mention.name, self.project
        vendored = any((folder / "vendor" / name).is_dir() for folder in path.parents)
        if vendored or _module_of(name, project.local | project.summed):
            return mention
        if module := _module_of(name, project.required):
            reason = f"{DECLARED} (`{module}` in go.mod)"
            return replace(mention, reason=reason, candidates=(module,), listing_suffices=True)
        parts = name.split("/")
        mention = replace(
            mention,
            reason=UNDECLARED,
            candidates=tuple("/".join(parts[:end]) for end in range(len(parts), 0, -1)),
            why_private=lambda: "no go.mod names the project's own module" * (not project.local),
        )
        return undeclared(mention, project.unread)


def _module_of(package: str, modules: Iterable[str]) -> str:
    return max((m for m in modules if f"{package}/".startswith(f"{m}/")), key=len, default="")
