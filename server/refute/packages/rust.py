"""The crates that Rust's `use` and `extern crate` name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from refute.packages.repository import RepositoryFiles
from refute.packages.verdicts import DECLARED, UNDECLARED, Mention, undeclared
from refute.project.manifests.cargo import DEFAULT_REGISTRY, CargoProject
from refute.syntax.languages import Tree, ancestors, descendants, text

if TYPE_CHECKING:
    from tree_sitter import Node

    from refute.environment.registries.registry import Registry

STANDARD = re.compile(
    r"self|std|core|alloc|proc_macro|test|rustc_\w+|[iuf](\d+|size)|str|char|bool"
)
CRATE = re.compile(r"[a-z][a-z0-9_]*")
DEFINED = re.compile(r"\b(?:mod|as|fn|enum|macro_rules!)\s+(\w+)")


@dataclass
class RustPackages:
    project: CargoProject
    repository: RepositoryFiles
    registry: Callable[[str], Registry]

    def mentions(self, tree: Tree) -> Iterator[Mention]:
        statements = list(descendants(tree.root, "use_declaration", "extern_crate_declaration"))
        starts = [
            start
            for node in statements
            for start in _starts(
                node.child_by_field_name("argument") or node.child_by_field_name("name")
            )
        ]
        # A later segment of one `use` can be the first of another.
        segments = {n for node in statements for n in descendants(node, "identifier")}
        local = {*map(text, segments - {*starts}), *DEFINED.findall(text(tree.root))}
        globbed = any(descendants(tree.root, "use_wildcard"))
        for start in starts:
            name = text(start)
            mention = Mention(tree.span(start), name, guarded=_is_guarded(start))
            if STANDARD.fullmatch(name) or name in self.project.own:
                yield mention
            elif name in self.project.dependencies:
                yield self._declared(mention, name)
            elif name not in local and CRATE.fullmatch(name):
                yield undeclared(self._undeclared(mention, globbed), self.project.unread)

    def _declared(self, mention: Mention, key: str) -> Mention:
        dependency = self.project.dependencies[key]
        registry = dependency.registry
        if dependency.package in self.project.locked:
            return mention
        return replace(
            mention,
            reason=f"{DECLARED} (`{dependency.package}` in Cargo.toml)",
            candidates=(dependency.package,) if registry else (),
            registry=lambda: self.registry(str(registry)),
            listing_suffices=True,
        )

    def _undeclared(self, mention: Mention, globbed: bool) -> Mention:
        name = mention.name
        # A package may give its library another name: `md-5` has `md5`, and `xml-rs` has `xml`.
        for key in self.project.dependencies:
            if name in (key.replace("_", ""), re.sub(r"^(rust|lib)_?|_?(rs|rust|lib)$", "", key)):
                return self._declared(mention, key)
        return replace(
            mention,
            reason=UNDECLARED,
            candidates=(name,),
            registry=lambda: self.registry(DEFAULT_REGISTRY),
            why_private=lambda: (
                self.repository.holds(name) or "a `use` with `*` may bring it in" * globbed
            ),
            why_maybe_real=lambda: self._namesake(name),
        )

    def _namesake(self, name: str) -> str:
        """A fork keeps its library's name: `astral-tokio-tar` has `tokio_tar`."""
        for key, dependency in self.project.dependencies.items():
            if name.replace("_", "") in key.replace("_", ""):
                return f"it may be the library of `{dependency.package}`"
        return ""


def _starts(path: Node | None) -> Iterator[Node]:
    """The first segment of each path in a `use`."""
    pending = [path] if path else []
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            yield node
        elif node.type == "use_list":
            pending += node.named_children[::-1]
        else:
            pending += node.named_children[:1]


def _is_guarded(node: Node) -> bool:
    for outer in ancestors(node):
        before = outer.prev_named_sibling
        while before and before.type.endswith(("attribute_item", "comment")):
            if re.match(r"#\[cfg\((?!test\))", text(before)):
                return True
            before = before.prev_named_sibling
    return False
