"""The fixtures of pytest and of its installed plugins. They are read, and never imported."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

DEFINES_FIXTURES = re.compile(rb"@[\w.]*fixture|fixture\(|def pytest_generate_tests")
MAKES_FIXTURES = re.compile(r"fixture$|^parametrize$")
Fixtures = dict[str, list[str]]
"""Each with its module and function; with neither where no plain `def` makes it."""


def installed() -> dict[str, object]:
    plugins = {"_pytest"}
    names = set()
    for distribution in metadata.distributions():
        names.add(distribution.metadata["Name"] or "")
        entries = distribution.entry_points
        plugins.update(e.value.partition(":")[0].strip() for e in entries if e.group == "pytest11")
    found: Fixtures = {"request": []}
    unread = []
    for plugin in sorted(plugins):
        own = fixtures_of(plugin)
        found.update(own.get("fixtures", {}))
        unread += [] if own else [plugin]
    return {"fixtures": found, "unread": unread, "distributions": sorted(names)}


def fixtures_of(plugin: str) -> dict[str, Fixtures]:
    """Those of its whole package, since a plugin may register others. Empty if it is not found."""
    for site in map(Path, sys.path):
        base = site.joinpath(*plugin.split("."))
        if "-packages" not in site.name or not (base.is_dir() or base.with_suffix(".py").exists()):
            continue
        folder = base if base.is_dir() else base.parent
        found: Fixtures = {}
        for path in [base.with_suffix(".py")] if folder == site else sorted(folder.rglob("*.py")):
            module = ".".join(path.relative_to(site).with_suffix("").parts).removesuffix(
                ".__init__"
            )
            for name, function in _fixtures_in(path.read_bytes(), is_entry=module == plugin):
                if function or name not in found:
                    found[name] = [] if name in found or not function else [module, function]
        return {"fixtures": found}
    return {}


def _fixtures_in(text: bytes, is_entry: bool) -> Iterator[tuple[str, str]]:
    if not is_entry and not DEFINES_FIXTURES.search(text):
        return
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            for decorator in node.decorator_list:
                if _name(decorator).endswith("fixture"):
                    is_plain = isinstance(node, ast.FunctionDef) and node in tree.body
                    yield [*_given_names(decorator), node.name][0], node.name * is_plain
            if node.name == "pytest_generate_tests":
                texts = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
                yield from ((text, "") for text in map(str, texts) if text.isidentifier())
        elif isinstance(node, ast.Call) and MAKES_FIXTURES.search(_name(node.func)):
            yield from ((name, "") for name in _given_names(node))
        elif isinstance(node, ast.Assign) and "fixture" in _name(node.value):
            yield from ((_name(target), "") for target in node.targets if node in tree.body)
        elif isinstance(node, ast.ImportFrom) and is_entry and "fixture" in (node.module or ""):
            yield from ((alias.asname or alias.name, "") for alias in node.names)


def _name(node: ast.expr) -> str:
    if isinstance(node, ast.Call):
        return _name(node.func)
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _given_names(node: ast.expr) -> list[str]:
    given = [k.value for k in getattr(node, "keywords", ()) if k.arg == "name"]
    return [str(each.value) for each in given if isinstance(each, ast.Constant)]
