"""The packages that JavaScript and TypeScript import."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from refute.finding import Span
from refute.packages.repository import RepositoryFiles
from refute.packages.verdicts import DECLARED, UNDECLARED, Mention, undeclared
from refute.project.manifests.node import NodeProject
from refute.project.manifests.reading import BadManifest, read_manifest
from refute.syntax.languages import Tree, ancestors, descendants, field_text, text

if TYPE_CHECKING:
    from tree_sitter import Node

    from refute.environment.registries.registry import Registry

# Whatever else is imported is a path, an address, or a bundler's own notation.
PACKAGE = re.compile(r"((?:@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*)(?:/[^!]*)?", re.ASCII)
NODE_MODULES = """
    assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net os path
    perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib
"""
# Supplied by the program or framework that runs the code.
HOSTED = """
    vscode atom bun electron original-fs k6 meteor pnpapi lightning lwc N sap
    @docusaurus @theme @theme-original @site @generated @ember @glimmer @salesforce @wailsjs
"""
OWN = "it is one of the project's packages"
# Files in which a project can give a bare name a meaning.
CONFIGURATION = re.compile(
    r"package\.json|.*\.config\..*|\.(babel|swc|parcel)rc.*|.*\.d\.[cm]?ts|.*import.?map.*"
    r"|webpack.*|gatsby-node\..*|index\.html|[jt]sconfig.*\.json"
)


class NodeRepository(RepositoryFiles):
    """Also knows what the files of all its packages define."""

    @cached_property
    def own_packages(self) -> set[str]:
        manifests = (c for path, c in self.configurations.items() if path.endswith("package.json"))
        return {name for c in manifests for name in re.findall(r'"name"\s*:\s*"(.*?)"', c)}

    @cached_property
    def configurations(self) -> dict[str, str]:
        contents = {}
        for path in self.paths:
            if CONFIGURATION.fullmatch(os.path.basename(path)):
                try:
                    content = read_manifest(Path(path))
                except BadManifest:
                    continue
                # What a configuration file imports, it does not define.
                contents[path] = re.sub(r"""(from|require\(|import)\s*["'].*?["']""", "", content)
        return contents


@dataclass
class NodePackages:
    project: NodeProject
    repository: NodeRepository
    registry: Callable[[], Registry]

    def mentions(self, path: Path, tree: Tree) -> Iterator[Mention]:
        for literal in _specifiers(tree.root):
            specifier = text(literal)[1:-1]
            named = PACKAGE.fullmatch(specifier)
            if not named or named[1].partition("/")[0] in HOSTED.split():
                continue
            start = tree.span(literal)
            span = Span(start.line, start.column + 1, start.line, start.column + 1 + len(named[1]))
            mention = Mention(span, named[1], registry=self.registry, guarded=_is_guarded(literal))
            yield mention if self._resolves(path, specifier, named[1]) else self._missing(mention)

    def _resolves(self, path: Path, specifier: str, name: str) -> bool:
        installed = (folder / "node_modules" for folder in path.parents)
        return (
            name in NODE_MODULES.split()
            or any(fnmatchcase(specifier, alias) for alias in self.project.aliases)
            or any((b / name).exists() or any(b.glob(f"{name}.*")) for b in self.project.bases)
            or any((folder / n).exists() for folder in installed for n in (name, _types(name)))
        )

    def _missing(self, mention: Mention) -> Mention:
        name, dependencies = mention.name, self.project.dependencies
        key = next((key for key in (name, _types(name)) if key in dependencies), None)
        if key is None:
            mention = replace(
                mention,
                reason=UNDECLARED,
                candidates=(name, _types(name)),
                why_private=lambda: self._why_local(name),
            )
            return undeclared(mention, self.project.unread)
        listed = dependencies[key]
        scoped = key == name and str(listed).startswith("@")
        return replace(
            mention,
            reason=f"{DECLARED} (`{key}` in package.json)",
            candidates=(listed,) if listed and PACKAGE.fullmatch(listed) else (),
            listing_suffices=True,
            why_private=lambda: OWN * (name in self.repository.own_packages),
            why_maybe_real=lambda: "a private package looks the same without a login" * scoped,
        )

    def _why_local(self, name: str) -> str:
        if name in self.repository.own_packages:
            return OWN
        head = name.partition("/")[0]
        whole, first = re.escape(name), re.escape(head)
        # As a string, as a key, or as the start of a pattern.
        alias = re.compile(rf"""["'^]({whole}["'/$(]|{first}(["']|/[(*"']))|\b{first}\s*:""")
        for path, content in self.repository.configurations.items():
            if not path.endswith("package.json") and alias.search(content):
                return f"{os.path.relpath(path, self.repository.top)} may give it a meaning"
        return self.repository.holds(head.removeprefix("@"))


def _specifiers(root: Node) -> Iterator[Node]:
    kinds = ("import_statement", "export_statement", "import_require_clause", "call_expression")
    for node in descendants(root, *kinds):
        literal = node.child_by_field_name("source")
        if field_text(node, "function") in ("require", "import"):
            arguments = node.child_by_field_name("arguments")
            literal = arguments.named_child(0) if arguments and arguments.named_children else None
        if literal and literal.type == "string":
            yield literal


def _is_guarded(node: Node) -> bool:
    guards = ("try_statement", "if_statement", "ternary_expression")
    return any(
        outer.type in guards or field_text(outer, "property") == "catch"
        for outer in ancestors(node)
    )


def _types(name: str) -> str:
    return f"@types/{name.removeprefix('@').replace('/', '__')}"
