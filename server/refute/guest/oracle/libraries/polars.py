"""Asks a polars class's own `__getattr__` whether it serves a name."""

from __future__ import annotations

from ..objects import Path, follow


def serves(path: Path, name: str) -> dict[str, bool]:
    cls = follow(path)
    try:
        getattr(cls.__new__(cls), name)
    except AttributeError as error:
        # An error about some other attribute comes of the instance being empty.
        return {"serves": name not in str(error)}
    return {"serves": True}
