"""Notices code that sets, tests or serves names by reflection, where no plain binding shows."""

import ast
import re

from refute.syntax.lowering.builder import Builder, last_name
from refute.syntax.summary import CREATED, DYNAMIC, IN_FRAME, ITEMS, Store
from refute.syntax.terms import (
    UNKNOWN,
    Attribute,
    Call,
    Constant,
    Display,
    Imported,
    Index,
    Item,
    Name,
    Namespace,
    Operation,
    Ref,
)
from refute.syntax.terms import last_name as last_term_name

MUTATORS = frozenset(
    {"append", "appendleft", "extend", "extendleft", "insert", "add", "update", "setdefault"}
    | {"put", "put_nowait", "set", "__setitem__"}
)
READERS = frozenset({"get", "items", "keys", "values", "copy", "pop", "__contains__"})
PATCHERS = frozenset({"patch", "object", "multiple", "setattr", "spy", "stub"})
NOTICED = (
    PATCHERS
    | MUTATORS
    | {"__setattr__", "hasattr", "getattr", "exec", "update_wrapper", "_convert_"}
)
OF_FRAMES = ("f_globals", "f_locals")
IMPORT_HOOKS = frozenset({"meta_path", "path_hooks", "__path__"})
BOUND_BY_TEXT = (
    re.compile(r"""globals\(\)\[["'](\w+)["']\] *=(?!=)"""),
    re.compile(r"""globals\(\)\.update\(\W*(\w+)"""),
    re.compile(r"""exec\(f?["']+\s*(\w+) *=(?!=)"""),
)
DEFINED_BY_TEXT = re.compile(r"""[(=]\s*[fr]?["']+[\s\\]*(?:async +)?(?:def|class) +(\w+)""")


def rebound_by_text(text: str) -> set[str]:
    """The globals that a file assigns by their name in a string."""
    patterns = (*BOUND_BY_TEXT, DEFINED_BY_TEXT) if "exec(" in text else BOUND_BY_TEXT
    return {name for pattern in patterns for name in pattern.findall(text)}


def store(builder: Builder, receiver: Ref, name: str, value: Ref, key: Ref = UNKNOWN) -> None:
    if name in ("__dict__", "__class__", "__bases__"):
        name = DYNAMIC
    builder.unit.stores.append(Store(receiver, name, value, key, builder.guard))
    builder.stored.add(name)


def notice_call(builder: Builder, node: ast.Call, name: str, call: Call) -> None:
    arguments = call.arguments
    texts = [_text(builder, argument) for argument in arguments]
    callee = builder.terms[call.callee]
    if name in MUTATORS and isinstance(node.func, ast.Attribute):
        container = callee.receiver if type(callee) is Attribute else UNKNOWN
        if type(namespace := builder.terms[container]) is Namespace and not is_scope(
            node.func.value
        ):
            _notice_filling(builder, namespace.owner, name, call)
        else:
            notice_change(builder, node.func.value, container)
    elif name in ("hasattr", "getattr"):
        if len(arguments) == (2 if name == "hasattr" else 3) and texts[1]:
            builder.notes.probed.add(texts[1])
    elif name in ("exec", "_convert_"):
        builder.unit.is_dynamic |= len(arguments) == 1 or name == "_convert_"
    elif name == "update_wrapper" and arguments:
        store(builder, arguments[0], DYNAMIC, UNKNOWN)
    elif name == "__setattr__" and len(arguments) == 2 and type(callee) is Attribute:
        store(builder, callee.receiver, texts[0], arguments[1], arguments[0])
    elif len(arguments) == 3 and (name == "__setattr__" or _is_builtin(node.func, "setattr")):
        store(builder, arguments[0], texts[1], arguments[2], arguments[1])
    elif name in PATCHERS:
        _notice_patch(builder, name, call)


def _notice_filling(builder: Builder, owner: Ref, method: str, call: Call) -> None:
    """A method of an object's own dictionary puts something into it."""
    if method != "update":
        key = call.arguments[0] if call.arguments else UNKNOWN
        store(builder, owner, _text(builder, key), UNKNOWN, key)
        return
    for name, value in (*call.keywords, *((DYNAMIC, each) for each in call.arguments)):
        is_copy = type(builder.terms[value]) is Namespace
        key = builder.add(Constant(name, "str") if name else Item(value))
        store(
            builder, owner, name, value if name or is_copy else builder.add(Index(value, key)), key
        )


def _notice_patch(builder: Builder, patcher: str, call: Call) -> None:
    texts = [_end_of_text(builder, argument) for argument in call.arguments[:2]]
    names = [text.rpartition(".")[2] for text in texts if text]
    names += [keyword for keyword, _ in call.keywords if patcher == "multiple"]
    builder.notes.patched.update(names)
    if not {"create", "raising", ""}.isdisjoint(dict(call.keywords)) or len(call.arguments) > 3:
        builder.notes.patched.update(CREATED + name for name in names)


def notice_change(builder: Builder, container: ast.expr, term: Ref, index: Ref = UNKNOWN) -> None:
    """Something is put into `container`, under the key `index` if that is known."""
    name, key = last_name(container), _text(builder, index)
    if term != UNKNOWN and (name in IMPORT_HOOKS or _is_sys_modules(builder, term)):
        builder.notes.alters_imports = True
    if last_term_name(builder.terms, term) in OF_FRAMES:
        builder.unit.stores.append(Store(term, IN_FRAME, UNKNOWN, index, builder.guard))
    elif isinstance(container, ast.Name) and name in builder.namespaces:
        store(builder, builder.namespaces[name], key, UNKNOWN)
    elif type(namespace := builder.terms[term]) is Namespace and not is_scope(container):
        store(builder, namespace.owner, key, UNKNOWN)
    mark = ITEMS if isinstance(container, ast.Subscript) else ""
    while isinstance(container, ast.Subscript):
        container = container.value
    if isinstance(container, ast.Name):
        builder.unit.mutated.add(container.id + mark)


def is_namespace(node: ast.expr) -> bool:
    """Whether `node` is an object's or a scope's own dictionary."""
    if isinstance(node, ast.Call):
        return _is_builtin(node.func, "vars", "globals", "locals")
    return isinstance(node, ast.Attribute) and node.attr == "__dict__"


def is_scope(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and not node.args and is_namespace(node)


def notice_namespace(builder: Builder, node: ast.expr, owner: Ref | None, name: str) -> None:
    """The dictionary of `owner`, or of a scope, is written to or handed on."""
    if owner is not None:
        store(builder, owner, name, UNKNOWN)
    elif isinstance(node, ast.Call) and last_name(node.func) == "globals":
        builder.notes.writes_globals = True
    elif builder.kind != "function":
        builder.unit.is_dynamic = True


def _is_builtin(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Name) and node.id in names


def _is_sys_modules(builder: Builder, term: Ref) -> bool:
    match builder.terms[term]:
        case Attribute(receiver, "modules"):
            return builder.terms[receiver][0] in ("sys", "_sys")
        case Imported("sys", "modules") | Name("modules"):
            return True
    return False


def _end_of_text(builder: Builder, term: Ref) -> str:
    """All of a literal; of a text that is put together, the literal that it ends with."""
    match builder.terms[term]:
        case Display("str", (*_, last)) | Operation("add", _, last) | Operation("mod", last):
            return _text(builder, last)
    return _text(builder, term)


def _text(builder: Builder, term: Ref) -> str:
    found = builder.terms[term]
    return found.value if type(found) is Constant and isinstance(found.value, str) else DYNAMIC
