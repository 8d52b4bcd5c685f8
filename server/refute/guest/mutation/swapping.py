"""Gives the functions of an imported module the code that their file now holds."""

from __future__ import annotations

import gc
import os
import warnings
from collections import defaultdict
from functools import cache
from types import CodeType, FunctionType, GeneratorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Key = tuple[str, int]


class LiveCode:
    """Made while the files are as they were imported."""

    def __init__(self, files: list[str]) -> None:
        real, wanted = cache(os.path.realpath), set(files)
        self._functions: dict[tuple[str, Key], list[FunctionType]] = defaultdict(list)
        self._suspended = set()
        for thing in gc.get_objects():
            if type(thing) is FunctionType and real(thing.__code__.co_filename) in wanted:
                self._functions[real(thing.__code__.co_filename), _key(thing.__code__)].append(
                    thing
                )
            elif type(thing) is GeneratorType:
                self._suspended.add((real(thing.gi_code.co_filename), _key(thing.gi_code)))
        self._original = {file: _compiled(file) for file in {file for file, _ in self._functions}}

    def swap(self, file: str, line: int) -> bool:
        """False where that might not have the effect that importing the file afresh has."""
        mutated, swapped = _compiled(file), False
        for key, old in self._original.get(file, {}).items():
            new = mutated.get(key)
            if key[1] > line or new == old:
                continue
            if (file, key) in self._suspended:
                return False
            for function in self._functions.get((file, key), ()):
                # An import hook or a decorator may have rewritten the code.
                if not new or function.__code__ != old or new.co_freevars != old.co_freevars:
                    return False
                function.__code__, swapped = new, True
        return swapped


def _key(code: CodeType) -> Key:
    return code.co_name, code.co_firstlineno


def _compiled(file: str) -> dict[Key, CodeType]:
    with open(file, "rb") as source, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        module = compile(source.read(), file, "exec", dont_inherit=True)
    return {_key(code): code for code in _within(module)}


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)
