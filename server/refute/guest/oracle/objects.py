"""Describes one live object without running its properties or its `__getattr__`."""

from __future__ import annotations

import functools
import re
import sys
import types
from itertools import takewhile

from . import generated_signatures, importing
from .generated_signatures import DOUBLE_STAR, EITHER, KEYWORD_ONLY, NANOBIND, POSITIONAL_ONLY, STAR

# Importing `typing` or `inspect` would double the time that a guest takes to start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Entry = dict[str, "Any"]
Path = list["Any"]
"""The way to an object: a module's name, then attribute names, TYPE, or places in an MRO."""
TYPE = "<type>"
LONGEST_TEXT = 240
SENTENCE_END = re.compile(r"(?<!\.\w)(?<!\betc)(?<!\.)[.!?](?= [^a-z]|$)")
NOT_PROSE = re.compile(r"[\w.]+\(|[-=~]{3}|>>>|\.\. |:(?:param|arg|return|rtype|type)|\w+:$")
IS_COROUTINE = 0x80
DEEPEST_CLOSURE = 4
MOST_LAYERS = 10
HAS_STAR, HAS_DOUBLE_STAR = 4, 8
C_METHODS = (types.MethodDescriptorType, types.ClassMethodDescriptorType)
C_FUNCTIONS = (
    *C_METHODS,
    types.BuiltinFunctionType,
    types.WrapperDescriptorType,
    types.MethodWrapperType,
)
# Written in C, and call what they wrap with the arguments unchanged.
TRANSPARENT = ("_lru_cache_wrapper", "_ArrayFunctionDispatcher")
COMPILED = ("cython_function_or_method", "fused_cython_function", *NANOBIND)

_stated: dict[object, list[list[Any]] | None] = {}


def described(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:400].rstrip(":")


def own(cls: type) -> Any:
    return type.__dict__["__dict__"].__get__(cls)


def mro(cls: type) -> tuple[type, ...]:
    found: tuple[type, ...] = type.__dict__["__mro__"].__get__(cls)
    return found


def is_class(value: object) -> bool:
    return issubclass(type(value), type)


def follow(path: Path) -> Any:
    found: Any = importing.load(path[0])
    for step in path[1:]:
        if step == TYPE:
            found = type(found)
        elif isinstance(step, int):
            found = mro(found)[step]
        elif is_class(found) and step in own(found):
            found = own(found)[step]
        else:
            found = getattr(found, step)
    return found


def class_path(cls: type, found_at: Path) -> Path:
    """The class's own address if that leads to it, else the way on which it was found."""
    module = getattr(cls, "__module__", None)
    if isinstance(module, str) and module != "__main__":
        steps = type.__dict__["__qualname__"].__get__(cls).split(".")
        found: Any = sys.modules.get(module)
        for step in steps:
            found = getattr(found, "__dict__", {}).get(step)
        if found is cls:
            return [module, *steps]
    return _unnamed_types().get(id(cls), found_at)


@functools.cache
def _unnamed_types() -> dict[int, Path]:
    named = {name: value for name, value in vars(types).items() if is_class(value)}
    paths = {id(value): ["types", name] for name, value in reversed(named.items())}
    return {**paths, id(type(None)): ["builtins", "None", TYPE]}


def first_sentence(doc: object) -> str:
    """Or the first line, where that is a signature or a heading rather than prose."""
    lines = doc.strip()[:400].splitlines() if isinstance(doc, str) else ()
    if not lines:
        return ""
    paragraph = " ".join(takewhile(_is_prose, map(str.strip, lines)))
    if end := SENTENCE_END.search(paragraph, 0, LONGEST_TEXT):
        return paragraph[: end.end()]
    text = paragraph or lines[0].strip()
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT].rpartition(" ")[0] + " …"


def _is_prose(line: str) -> bool:
    return bool(line) and not NOT_PROSE.match(line)


def entry(value: Any, path: Path, in_class: bool = False, depth: int = 0) -> Entry:
    try:
        return _entry(value, path, in_class, depth)
    except Exception:
        return {"kind": "unknown"}


def _entry(value: Any, path: Path, in_class: bool, depth: int) -> Entry:
    cls = type(value)
    if issubclass(cls, types.ModuleType):
        name = object.__getattribute__(value, "__dict__").get("__name__")
        is_listed = sys.modules.get(name) is value and name != "__main__"
        return {"kind": "module", "name": name} if is_listed else {"kind": "unknown"}
    if issubclass(cls, type):
        doc = first_sentence(own(value).get("__doc__"))
        return {"kind": "class", "path": class_path(value, path), "doc": doc}
    if cls in (staticmethod, classmethod):
        inner = _entry(value.__func__, [*path, "__func__"], cls is classmethod, depth)
        if inner["kind"] == "function":
            inner["binds"] = "class" if cls is classmethod else ""
        return inner if inner["kind"] == "function" else {"kind": "descriptor"}
    if cls.__name__ == "instancemethod":  # how pybind11 makes a method of a function
        inner = _entry(value.__func__, [*path, "__func__"], False, depth)
        return {**inner, "binds": "instance"} if inner["kind"] == "function" else inner
    if cls is types.MethodType:
        inner = _entry(value.__func__, [*path, "__func__"], False, depth)
        if inner["kind"] != "function":
            return {"kind": "unknown"}
        receiver = _entry(value.__self__, [*path, "__self__"], False, DEEPEST_CLOSURE)
        return {**inner, "binds": "", "receiver": receiver}
    if cls is types.FunctionType or cls in C_FUNCTIONS or cls.__name__ in TRANSPARENT + COMPILED:
        return _function(value, path, depth)
    kind = "descriptor" if in_class and any("__get__" in own(c) for c in mro(cls)) else "value"
    found: Entry = {"kind": kind, "path": class_path(cls, [*path, TYPE])}
    if cls in (property, types.GetSetDescriptorType):
        found["doc"] = first_sentence(value.__doc__)
    return found


def _function(value: Any, path: Path, depth: int) -> Entry:
    cls = type(value)
    binds = "instance" if hasattr(cls, "__get__") else ""
    found: Entry = {
        "kind": "function",
        "binds": "class" if cls is types.ClassMethodDescriptorType else binds,
        "module": str(getattr(value, "__module__", None) or path[0]),
        "name": str(getattr(value, "__qualname__", None) or path[-1]),
        "doc": first_sentence(value.__doc__),
        "type_name": cls.__name__,
        "type": class_path(cls, [*path, TYPE]),
    }
    if extra := [name for name in getattr(value, "__dict__", ()) if isinstance(name, str)]:
        found["attributes"] = extra
    while type(value).__name__ in TRANSPARENT:
        value, path = value.__wrapped__, [*path, "__wrapped__"]
    if type(value) is not types.FunctionType:
        parameters, returned = generated_signatures.read(value)
        if is_class(returned):
            found["returns"] = class_path(returned, [])
        stated = stated_parameters(value)
        return {**found, "parameters": parameters if stated is None else stated}
    code = value.__code__
    # The code's own parameters: `inspect` believes `__wrapped__`, which may take others.
    found["parameters"] = _parameters(value)
    found["code"] = [value.__globals__.get("__name__"), code.co_filename, code.co_firstlineno]
    if code.co_flags & IS_COROUTINE:
        found["is_async"] = True
    if code.co_flags & HAS_DOUBLE_STAR and value.__closure__ and depth < DEEPEST_CLOSURE:
        found["closure"] = _closure(value, path, depth + 1)
    if code.co_flags & HAS_DOUBLE_STAR:
        inner = layers(value)[-1]
        if type(inner) is types.FunctionType and not inner.__code__.co_flags & HAS_DOUBLE_STAR:
            found["wrapped"] = _parameters(inner)
    return found


def layers(function: Any) -> list[Any]:
    """A function, what it says that it wraps, and so on inwards."""
    found = [function]
    while len(found) < MOST_LAYERS and "__wrapped__" in getattr(found[-1], "__dict__", ()):
        found.append(found[-1].__dict__["__wrapped__"])
    return found


def _closure(function: Any, path: Path, depth: int) -> dict[str, Entry]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__):
        try:
            inner = entry(cell.cell_contents, [path[0], "<closure>"], False, depth)
        except ValueError:  # the variable is not bound
            continue
        found[name] = inner if inner["kind"] in ("function", "class") else {"kind": "unknown"}
    return found


def _parameters(function: Any) -> list[list[Any]]:
    code = function.__code__
    count, names = code.co_argcount, list(code.co_varnames)
    defaults = [*[None] * count, *map(_shown, function.__defaults__ or ())][-count:]
    found = [
        [name, POSITIONAL_ONLY if place < code.co_posonlyargcount else EITHER, defaults[place]]
        for place, name in enumerate(names[:count])
    ]
    rest = names[count + code.co_kwonlyargcount :]
    if code.co_flags & HAS_STAR:
        found.append([rest.pop(0), STAR, None])
    given = function.__kwdefaults__ or {}
    for name in names[count : count + code.co_kwonlyargcount]:
        found.append([name, KEYWORD_ONLY, _shown(given[name]) if name in given else None])
    if code.co_flags & HAS_DOUBLE_STAR:
        found.append([rest.pop(0), DOUBLE_STAR, None])
    return found


def stated_parameters(compiled: Any) -> list[list[Any]] | None:
    """What a compiled callable says of itself, if anything."""
    text = getattr(compiled, "__text_signature__", None)
    if not text and not hasattr(compiled, "__code__"):
        return None
    # One that leaves out its receiver is written by hand, and often leaves out defaults too.
    if type(compiled) in C_METHODS and not re.match(r"\((?:\$|self\b|cls\b)", text or ""):
        return None
    if type(compiled) not in C_FUNCTIONS:
        return _inspected(compiled)
    # Reading one is slow, and most are alike.
    key = text, type(getattr(compiled, "__self__", None)), getattr(compiled, "__module__", None)
    if key not in _stated:
        _stated[key] = _inspected(compiled)
    return _stated[key]


def _inspected(compiled: Any) -> list[list[Any]] | None:
    import inspect

    try:
        stated = inspect.signature(compiled, follow_wrapped=False).parameters.values()
    except Exception:
        return _from_text(getattr(compiled, "__text_signature__", None) or "", compiled)
    return [[p.name, p.kind, None if p.default is p.empty else _shown(p.default)] for p in stated]


def _from_text(text: str, compiled: Any) -> list[list[Any]] | None:
    """`inspect` gives up on a signature with a default that it cannot evaluate."""
    plain = re.sub(r"=[^,()]+(?=[,)])", "=...", text).replace("$", "")
    try:
        found = _parameters(eval(f"lambda {plain[1:-1]}: 0", {"__builtins__": {}}))
    except Exception:
        return None
    is_bound = text.startswith("($") and getattr(compiled, "__self__", None) is not None
    return found[is_bound:] if text else None


def _shown(default: object) -> str:
    is_plain = default is None or type(default) in (bool, int, float, str, bytes)
    return text if is_plain and len(text := repr(default)) <= 24 else "..."
