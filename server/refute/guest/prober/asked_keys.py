"""Notes which keys a function looks for in the dicts that it is given, and does not find."""

from __future__ import annotations

from typing import Any

Asked = list[list[Any]]
"""Each is the way to a missing key: an argument's place in the call, then keys and indexes."""


def watched(value: Any, way: list[Any], asked: Asked) -> Any:
    """A copy of `value` whose dicts add to `asked`."""
    if type(value) is list:
        return [watched(item, [*way, at], asked) for at, item in enumerate(value)]
    if type(value) is not dict or not all(type(key) is str for key in value):
        return value

    def note(key: Any) -> None:
        if type(key) is str and key not in value and [*way, key] not in asked:
            asked.append([*way, key])

    def noting(name: str) -> Any:
        def method(self: Any, key: Any, *rest: Any) -> Any:
            note(key)
            return getattr(dict, name)(self, key, *rest)

        return method

    methods = {name: noting(name) for name in ("get", "pop", "__getitem__", "__contains__")}
    items = {key: watched(item, [*way, key], asked) for key, item in value.items()}
    return type("dict", (dict,), methods)(items)
