"""Finds the keywords that the decorators of a library's function could take out on their way."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap
import types
from collections.abc import Iterator
from typing import Any

from .objects import Path, follow, layers

DEEPEST_VALUE = 4


def known_words(owner: Path, name: str) -> dict[str, list[str]]:
    """More than they take, never fewer; nothing if they may take a word that they never name."""
    function = follow([*owner, name])
    *wrappers, _ = chain = layers(getattr(function, "__func__", function))
    words: set[str] = set()
    for wrapper, inner in zip(wrappers, chain[1:]):
        if type(wrapper) is not types.FunctionType or not _hands_on(wrapper, inner):
            return {}
        words.update(inspect.signature(wrapper).parameters, wrapper.__code__.co_varnames)
        # Its helpers are in its own module, or in one that it names.
        used = [wrapper.__globals__.get(each) for each in wrapper.__code__.co_names]
        helpers = [each for each in (wrapper, *used) if type(each) is types.FunctionType]
        for module in filter(None, {inspect.getmodule(each.__code__) for each in helpers}):
            words.update(re.findall(r"""["'](\w+)["']""", inspect.getsource(module)))
        words.update(word for value in _cells(wrapper).values() for word in _texts(value, 0))
    return {"words": sorted(words)}


def _cells(function: types.FunctionType) -> dict[str, Any]:
    contents = [cell.cell_contents for cell in function.__closure__ or ()]
    return dict(zip(function.__code__.co_freevars, contents))


def _hands_on(wrapper: types.FunctionType, inner: object) -> bool:
    """Whether it calls `inner` with its own keywords, and does not sift them first."""
    keywords = inspect.getargs(wrapper.__code__).varkw
    names = {name for name, value in _cells(wrapper).items() if value is inner}
    nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(wrapper.__code__)))))
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) in names]
    is_called = any(ast.unparse(k) == f"**{keywords}" for call in calls for k in call.keywords)
    bound = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    loops = [n for n in nodes if isinstance(n, ast.For) and f"{keywords}" in ast.unparse(n.iter)]
    drops = re.compile(rf"\b{keywords}\.pop\(|\bdel {keywords}\b")
    is_sifted = any(drops.search(ast.unparse(loop)) for loop in loops)
    return is_called and keywords not in bound and not is_sifted


def _texts(value: Any, depth: int) -> Iterator[str]:
    if type(value) is str:
        yield value
    elif depth < DEEPEST_VALUE:
        yield from (text for part in _parts(value) for text in _texts(part, depth + 1))


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, (list, tuple, set, frozenset)):
        return list(value)
    if type(value) is types.FunctionType:
        return [value.__code__, *_cells(value).values()]
    if type(value) is types.CodeType:
        return list(value.co_consts)
    is_plain = not isinstance(value, (type, types.ModuleType))
    return list(getattr(value, "__dict__", {}).values()) if is_plain else []
