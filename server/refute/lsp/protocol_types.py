"""Loads `lsprotocol.types` quickly: attrs makes each of its 550 classes only when it is used."""

import importlib
from collections.abc import Callable
from typing import Any

import attrs
from attrs import define


def load() -> None:
    """Before anything else imports them."""
    attrs.define = _defer  # type: ignore[assignment]
    try:
        importlib.import_module("lsprotocol.types")
    finally:
        attrs.define = define
    hooks: Any = importlib.import_module("lsprotocol._hooks")
    hooks._resolved_forward_references = True  # `_make` does that, for one class at a time


class _Computed:
    """A class attribute that a function gives."""

    def __init__(self, compute: Callable[[], object]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type) -> object:
        return self._compute()


def _defer(cls: Any) -> Any:
    """Until an instance is made, or the converter asks for the fields."""
    cls.__init__ = lambda self, *args, **kwargs: _make(cls).__init__(self, *args, **kwargs)
    cls.__attrs_attrs__ = _Computed(lambda: _make(cls).__attrs_attrs__)
    return cls


def _make(cls: Any) -> Any:
    """Without `==` and `repr`, since the server only reads and writes messages.

    Positions and ranges still compare, by methods of their own.
    """
    from lsprotocol.types import ALL_TYPES_MAP

    del cls.__init__, cls.__attrs_attrs__
    define(cls, slots=False, eq=False, repr=False)  # with slots, it would make another class
    return attrs.resolve_types(cls, ALL_TYPES_MAP, {})
