"""One small module for each library whose attributes or keywords are dynamic.

It is named after the top-level package, and has a `LIBRARY`.
"""

import pkgutil
from functools import cache
from importlib import import_module

from refute.semantic import Library


@cache
def library_of(package: str) -> Library | None:
    if package not in _packages():
        return None
    library: Library = import_module(f"{__name__}.{package}").LIBRARY
    return library


@cache
def _packages() -> set[str]:
    return {module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"}
