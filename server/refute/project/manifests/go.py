"""What `go.mod`, `go.sum` and `go.work` say of a Go module's dependencies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from refute.project.manifests.reading import BadManifest, existing, read_manifest


@dataclass
class GoProject:
    required: set[str] = field(default_factory=set)
    local: set[str] = field(default_factory=set)
    """The project's own modules, and those that it replaces."""
    summed: set[str] = field(default_factory=set)
    """Modules that go has downloaded for it."""
    unread: dict[Path, str] = field(default_factory=dict)


def go_project(folders: Sequence[Path]) -> GoProject:
    project = GoProject()

    def text(path: Path) -> str:
        try:
            return read_manifest(path)
        except BadManifest as error:
            project.unread[path] = str(error)
            return ""

    manifests = list(existing(folders, "go.mod", "go.work"))
    for path in manifests:
        for verb, first in _directives(text(path)):
            if verb == "use" and path.name == "go.work":
                manifests.append(path.parent / first / "go.mod")
            elif verb == "require":
                project.required.add(first)
            elif verb in ("module", "replace"):
                project.local.add(first)
    for path in existing(folders, "go.sum", "go.work.sum"):
        project.summed.update(re.findall(r"(?m)^\S+", text(path)))
    return project


def _directives(text: str) -> Iterator[tuple[str, str]]:
    """Each directive's verb and first argument."""
    block: list[str] = []
    for line in text.splitlines():
        words = re.findall(r'[()]|[^\s()"`]+', line.partition("//")[0])
        if words[1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif len(words := block + words) > 1:
            yield words[0], words[1]
