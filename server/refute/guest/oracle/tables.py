"""The whole member table of a module or a class."""

from __future__ import annotations

import os
import sys
import types

from . import generated_signatures, importing
from .objects import (
    TYPE,
    Entry,
    Path,
    class_path,
    described,
    entry,
    first_sentence,
    follow,
    is_class,
    mro,
    own,
    stated_parameters,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
SLOTS = (types.WrapperDescriptorType, types.MethodDescriptorType, types.BuiltinFunctionType)


def module_table(name: str) -> dict[str, Any]:
    try:
        module = importing.load(name)
        if type(module).__getattribute__ is not types.ModuleType.__getattribute__:
            hasattr(module, "any_name")  # a lazy module may not load for `__dict__` alone
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            is_plain = str(error).startswith("No module named") and str(error).endswith("'")
            return {"absent": error.name, "message": "" if is_plain else str(error)[:1000]}
        return {"failure": f"raised on import: {described(error)}"}
    except BaseException as error:
        return {"failure": f"raised on import: {described(error)}"}
    namespace = dict(getattr(module, "__dict__", {}))
    file, listed = namespace.get("__file__"), namespace.get("__all__")
    members = {
        key: entry(value, [name, key])
        for key, value in namespace.items()
        if isinstance(key, str) and not _is_loaded_submodule(namespace, name, key)
    }
    return {
        "members": members,
        "file": file if isinstance(file, str) else None,
        "folders": [os.fspath(folder) for folder in namespace.get("__path__") or ()],
        "all": [str(item) for item in listed] if isinstance(listed, (list, tuple)) else None,
        "serves": "__getattr__" in namespace or type(module) is not types.ModuleType,
        "doc": first_sentence(namespace.get("__doc__")),
    }


def _is_loaded_submodule(namespace: dict[str, Any], name: str, key: str) -> bool:
    """Whether it is there only once something has imported it; the disk then tells of it."""
    if namespace[key] is not sys.modules.get(f"{name}.{key}", namespace):
        return False
    places = [os.path.join(folder, key) for folder in namespace.get("__path__") or ()]
    return any(os.path.isdir(place) or os.path.exists(f"{place}.py") for place in places)


def served_attribute(module: str, name: str) -> Entry:
    """Asks the module's own `__getattr__`."""
    owner = importing.load(module)
    try:
        return entry(getattr(owner, name), [module, name])
    except (AttributeError, ImportError) as error:
        if isinstance(error, ModuleNotFoundError) and error.name != f"{module}.{name}":
            raise
        return {"kind": "absent", "message": str(error)[:1000], "error": type(error).__name__}


def class_resolves(path: Path, name: str) -> dict[str, bool]:
    """A compiled metaclass may serve names that no table lists."""
    cls = follow(path)
    try:
        return {"resolves": hasattr(cls, name)}
    except ImportError:  # it stands in for a class that needs a package which is not installed
        return {"is_placeholder": True}


def compiled_subclasses(path: Path) -> dict[str, list[str]]:
    """The names of those in the class's own module, which has no source to show them."""
    found = [follow(path)]
    for cls in found:
        found += [sub for sub in type.__subclasses__(cls) if sub.__module__ == cls.__module__]
    return {"names": sorted({cls.__name__ for cls in found[1:]})}


def class_tables(path: Path) -> dict[str, Any]:
    """The tables of a class and then of its bases, but for the built-in ones that all share."""
    cls = follow(path)
    if type(cls).__module__ == "typing" and not is_class(cls):
        cls = getattr(cls, "__origin__", None)
    if not is_class(cls):
        return {"failure": "not a class"}
    start = class_path(cls, path)
    paths = {
        id(base): class_path(base, [*start, place]) if place else start
        for place, base in enumerate(mro(cls))
    }
    wanted = [base for base in mro(cls) if base is cls or not _is_built_in(base, paths[id(base)])]
    return {"tables": [_table(base, paths) for base in wanted]}


def _is_built_in(cls: type, path: Path) -> bool:
    return path[0] == "builtins" and not cls.__flags__ & HEAP_TYPE


def _table(cls: type, paths: dict[int, Path]) -> dict[str, Any]:
    path, namespace = paths[id(cls)], dict(own(cls))
    is_compiled = not cls.__flags__ & HEAP_TYPE or bool(cls.__flags__ & IMMUTABLE_TYPE)
    is_compiled |= any(
        type(value) in SLOTS and getattr(value, "__objclass__", None) is cls
        for value in namespace.values()
    )
    abstract = namespace.get("__abstractmethods__")
    return {
        "path": path,
        "module": str(getattr(cls, "__module__", "")),
        "name": type.__dict__["__qualname__"].__get__(cls),
        "mro": [paths.get(id(base), [*path, place]) for place, base in enumerate(mro(cls))],
        "metaclass": class_path(type(cls), [*path, TYPE]),
        "members": {
            key: entry(value, [*path, key], in_class=True)
            for key, value in namespace.items()
            if isinstance(key, str)
        },
        "annotated": [str(key) for key in _annotations(namespace)],
        "has_dict": bool(cls.__dictoffset__),
        "is_compiled": is_compiled,
        "abstract": sorted(map(str, abstract)) if isinstance(abstract, frozenset) else [],
        "parameters": _constructor(cls) if is_compiled else None,
        "doc": first_sentence(namespace.get("__doc__")),
    }


def _constructor(cls: type) -> list[list[Any]] | None:
    stated = stated_parameters(cls)
    # Cython writes the signature of `__init__` into the docstring of its class.
    is_written = stated is None and type(own(cls).get("__init__")) in SLOTS
    return generated_signatures.read(cls)[0] if is_written else stated


def _annotations(namespace: dict[str, Any]) -> list[object]:
    found = [namespace.get(key) for key in ("__annotations__", "__dataclass_fields__")]
    return [name for names in found if isinstance(names, dict) for name in names]
