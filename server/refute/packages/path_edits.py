"""Whether a file's edits of `sys.path` may lead imports to somewhere that refute has not looked."""

import ast
import os
import re
from pathlib import Path

from refute.syntax.nodes import dotted_name, imported_names
from refute.syntax.text import Source, Unreadable

# It starts with plain text, which is many times quicker to find than a choice.
MAY_EDIT = re.compile(r"path(?:(?<=sys\.path)|(?<=meta_path)|\b.*\b(?:insert|append|extend)\b)")
SAME_PATH = {"str", "fspath", "abspath", "realpath", "normpath", "resolve", "absolute", "as_posix"}
JOINED = {"Path", "PurePath", "join", "joinpath"}
DEEPEST = 40


def may_lead_outside(source: Source, path: Path, top: Path) -> bool:
    """False if each folder that the file adds can be worked out, and exists below `top`."""
    return not all(
        any(os.path.isdir(folder) and folder.is_relative_to(top) for folder in folders or ())
        for folders in added_folders(source, path, top)
    )


def added_folders(source: Source, path: Path, top: Path) -> list[list[Path] | None]:
    """For each edit, the folders that it may add; None if it cannot be followed."""
    if "addsitedir" not in source.text and not MAY_EDIT.search(source.text):
        return []
    try:
        edits = _Edits(list(ast.walk(source.tree)), path)
    except Unreadable:
        return [None]
    starts = (path.parent, top)  # a relative path starts from wherever the file is run
    return [
        None if added is None else [Path(os.path.normpath(start / added)) for start in starts]
        for added in edits.added()
    ]


class _Edits:
    def __init__(self, nodes: list[ast.AST], path: Path) -> None:
        self._nodes, self._path = nodes, path
        self._imports = imported_names(nodes)
        self._values: dict[str, ast.expr | None] = {}
        """Of each name that is assigned just once."""
        assigned = {
            target: node.value
            for node in nodes
            if isinstance(node, ast.Assign | ast.AnnAssign)
            for target in getattr(node, "targets", None) or [getattr(node, "target", None)]
        }
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._values[node.id] = None if node.id in self._values else assigned.get(node)

    def added(self) -> list[str | None]:
        """None stands for an edit that cannot be followed."""
        found: list[str | None] = []
        for node in self._nodes:
            match node:
                case ast.Call(func=callee, args=[*_, last]):
                    name = dotted_name(callee, self._imports)
                    if name.endswith(("sys.path.insert", "sys.path.append")):
                        found.append(self._value(last, 0))
                    elif name.startswith("sys.meta_path.") or name.endswith(
                        ("sys.path.extend", "addsitedir")
                    ):
                        found.append(None)
                case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                    target = node.value if isinstance(node, ast.Subscript) else node
                    if dotted_name(target, self._imports) in ("sys.path", "sys.meta_path"):
                        found.append(None)
        return found

    def _value(self, node: ast.expr | None, depth: int) -> str | None:
        def joined(*parts: ast.expr) -> str | None:
            values = [self._value(part, depth + 1) for part in parts]
            return None if None in values else os.path.join("", *map(str, values))

        def above(inner: ast.expr, steps: int) -> str | None:
            value = joined(inner)
            return value and os.path.normpath(os.path.join(value, *[os.pardir] * steps))

        match node if depth < DEEPEST else None:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name):
                own = str(self._path)
                return own if name == "__file__" else self._value(self._values.get(name), depth + 1)
            case ast.BinOp(left, ast.Div(), right):
                return joined(left, right)
            case ast.Attribute(inner, "parent"):
                return above(inner, 1)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(value=int(number))):
                return above(inner, min(number + 1, DEEPEST))
            case ast.Call(func=callee, args=arguments):
                name = getattr(callee, "attr", None) or getattr(callee, "id", "")
                if isinstance(callee, ast.Attribute) and (name == "joinpath" or not arguments):
                    arguments = [callee.value, *arguments]
                if name in ("getcwd", "cwd"):
                    return os.curdir
                if name == "dirname" and arguments:
                    return above(arguments[0], 1)
                return joined(*arguments) if name in SAME_PATH | JOINED else None
        return None
