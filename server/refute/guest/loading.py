"""Imports one of the project's modules as part of its package, from its unsaved text if need be."""

from __future__ import annotations

import importlib
import linecache
import os
import sys
from importlib.machinery import (
    BuiltinImporter,
    FrozenImporter,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence


def load_module(
    name: str,
    path: str,
    roots: Sequence[str],
    texts: Mapping[str, str],
    last_roots: Sequence[str] = (),
    skipped: list[int] | None = None,
    first: Callable[[], object] = object,
) -> ModuleType:
    """Imports the file `path` as `name`, with `roots` first on the import path.

    `texts` maps paths to the text that stands for them. Raises whatever the import raises. Import
    all that you need before this call: afterwards the project's modules come first.

    With `skipped`, the file runs on past each top-level statement that raises, whose line is added.
    `first` is called once the project's modules can be imported.
    """
    if name == "__main__" or BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name):
        name += "_"
    sys.path[:] = [*roots, *sys.path, *last_roots]
    sys.argv[:] = [path]
    _forget_shadowed(name, roots)
    sys.meta_path.insert(0, _Finder(name, path, texts, skipped))
    first()
    return importlib.import_module(name)


def _forget_shadowed(name: str, roots: Sequence[str]) -> None:
    """A project's `token.py` must not lose to the one that the guest happened to import."""
    shadowed = {name.partition(".")[0]}
    for loaded, module in list(sys.modules.items()):
        if "." not in loaded and getattr(module.__dict__.get("__spec__"), "has_location", False):
            spec = PathFinder.find_spec(loaded, roots)
            if spec and spec.has_location:
                shadowed.add(loaded)
    for loaded in list(sys.modules):
        if loaded.partition(".")[0] in shadowed:
            del sys.modules[loaded]


class _Finder:
    def __init__(
        self, name: str, path: str, texts: Mapping[str, str], skipped: list[int] | None
    ) -> None:
        self._name = name
        self._skipped = skipped
        self._path = path
        self._texts = {os.path.realpath(place): text for place, text in texts.items()}
        self._file_names = {os.path.basename(place) for place in texts}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == self._name:
            return self._spec(name, self._path)
        if self._file_names.isdisjoint(("__init__.py", name.rpartition(".")[2] + ".py")):
            return None
        found = PathFinder.find_spec(name, path)
        if found and found.origin and os.path.realpath(found.origin) in self._texts:
            return self._spec(name, found.origin)
        return None

    def _spec(self, name: str, path: str) -> ModuleSpec | None:
        text = self._texts.get(os.path.realpath(path))
        loader = SourceFileLoader(name, path) if text is None else _TextLoader(name, path, text)
        if text is not None and name == self._name and self._skipped is not None:
            loader = _TolerantLoader(name, path, text, self._skipped)
        return spec_from_file_location(name, path, loader=loader)


class _TextLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, text: str) -> None:
        super().__init__(name, path)
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")

    def get_source(self, fullname: str) -> str:
        return self._text

    def get_code(self, fullname: str) -> CodeType:
        remember_source(self.path, self._text)
        return compile(self._text, self.path, "exec", dont_inherit=True)


class _TolerantLoader(_TextLoader):
    def __init__(self, name: str, path: str, text: str, skipped: list[int]) -> None:
        super().__init__(name, path, text)
        self._skipped = skipped

    def exec_module(self, module: ModuleType) -> None:
        import ast

        remember_source(self.path, self._text)
        body = ast.parse(self._text).body
        futures = [node for node in body if getattr(node, "module", "") == "__future__"]
        module.__doc__ = ast.get_docstring(ast.Module(body, []), clean=False)
        for node in body:
            # By itself, any string would be taken for the module's docstring.
            if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                alone = ast.Module([*futures, node], [])
                try:
                    exec(compile(alone, self.path, "exec", dont_inherit=True), vars(module))
                except Exception:
                    self._skipped.append(node.lineno)


def remember_source(path: str, text: str) -> None:
    """Has tracebacks and `inspect` show `text`, whatever is on the disk."""
    linecache.cache[path] = (len(text), None, [line + "\n" for line in text.split("\n")], path)
