"""What `package.json` and `tsconfig.json` say of the names that JavaScript may import."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from refute.project.manifests.reading import (
    BadManifest,
    Table,
    existing,
    read_manifest,
    strings,
    table,
)

SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


@dataclass
class NodeProject:
    dependencies: dict[str, str | None] = field(default_factory=dict)
    """The name in the registry, by the name imported; None where it comes from elsewhere."""
    aliases: list[str] = field(default_factory=list)
    """Patterns, with `*`, that the project resolves by itself."""
    bases: list[Path] = field(default_factory=list)
    """Folders whose contents are imported by bare names."""
    unread: dict[Path, str] = field(default_factory=dict)


def node_project(folders: Sequence[Path]) -> NodeProject:
    project = NodeProject()
    for path in existing(folders, "package.json"):
        package = _load(path, json.loads, project)
        for section in SECTIONS:
            for name, wanted in table(package, section).items():
                project.dependencies.setdefault(name, _registry_name(name, str(wanted)))
        for name in [*strings(package.get("name")), *table(package, "browser")]:
            project.aliases += [name, f"{name}/*"]
    for path in existing(folders, "deno.json", "deno.jsonc"):
        for name in table(_load(path, _with_comments, project), "imports"):
            project.aliases += [name, f"{name.rstrip('/')}/*"]
    configurations = [path for folder in folders for path in folder.glob("[jt]sconfig*.json")]
    for path, options in _compiler_options(sorted(configurations), project):
        # A lone `*` only says where to look first.
        project.aliases += [pattern for pattern in table(options, "paths") if pattern != "*"]
        project.bases += [path.parent / base for base in strings(options.get("baseUrl"))]
    return project


def _compiler_options(pending: list[Path], project: NodeProject) -> Iterator[tuple[Path, Table]]:
    seen = set(pending)
    while pending:
        path = pending.pop()
        configuration = _load(path, _with_comments, project)
        yield path, table(configuration, "compilerOptions")
        for base in strings(configuration.get("extends")):
            stem = os.path.abspath(path.parent / base).removesuffix(".json")
            if base.startswith(".") and (parent := Path(f"{stem}.json")) not in seen:
                seen.add(parent)
                pending.append(parent)


def _registry_name(name: str, wanted: str) -> str | None:
    if alias := re.match(r"npm:(@?[^@]+)", wanted):
        return alias[1]
    return None if re.search(r"[:/]", wanted) and not wanted.startswith("catalog:") else name


@lru_cache(maxsize=512)
def _with_comments(text: str) -> object:
    """Kept, because the parser is slow and many folders share a file."""
    import json5

    return json5.loads(text)


def _load(path: Path, parse: Callable[[str], object], project: NodeProject) -> Table:
    try:
        return table(parse(read_manifest(path)))
    except BadManifest as error:
        project.unread[path] = str(error)
    except (ValueError, RecursionError) as error:
        project.unread[path] = f"not valid JSON: {error}"
    return {}
