"""Small questions about Python syntax trees."""

import ast
import re
from collections.abc import Iterable, Iterator

from refute.finding import Span
from refute.syntax.text import Source

Function = ast.FunctionDef | ast.AsyncFunctionDef
BEFORE_NAME = re.compile(r"\b(def|class)\s+")


def statements(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope, those under `if`, `try` and the like included."""
    for node in body:
        yield node
        if not isinstance(node, Function | ast.ClassDef):
            for block in blocks(node):
                yield from statements(block)


def blocks(node: ast.stmt) -> list[list[ast.stmt]]:
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    own = [getattr(node, name) for name in ("body", "orelse", "finalbody") if hasattr(node, name)]
    return own + [clause.body for clause in clauses]


def first_line(node: ast.stmt | ast.expr) -> int:
    """Where it starts, which for a definition is at its first decorator."""
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return (decorators[0] if decorators else node).lineno


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and last_name(getattr(node.test, "left", node)) == "__name__"


def exported_names(nodes: Iterable[ast.stmt]) -> set[str] | None:
    """The strings that these statements assign or add to `__all__`; None if they have none."""
    assignments = (n for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign | ast.AugAssign))
    lists = [
        node
        for node in assignments
        if last_name(node.targets[0] if isinstance(node, ast.Assign) else node.target) == "__all__"
    ]
    return {name for node in lists for name in strings(node)} if lists else None


def imported_names(nodes: Iterable[ast.AST]) -> dict[str, str]:
    """Each name that these nodes import, with its full name; a relative one starts with dots."""
    names = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                names[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            names |= {a.asname or a.name: joined_name(origin, a.name) for a in node.names}
    return names


def joined_name(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"


def definitions(nodes: Iterable[ast.stmt]) -> dict[str, ast.stmt]:
    names: dict[str, ast.stmt] = {}
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names[node.name] = node
            case ast.Assign(targets=targets):
                stored = (name for target in targets for name in ast.walk(target))
                names |= {
                    name.id: node
                    for name in stored
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
                }
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr()):
                names[name] = node
    return names


def dotted_name(node: ast.expr, imports: dict[str, str]) -> str:
    """`a.b.c` with its first name spelled out as imported; empty for other expressions."""
    if isinstance(node, ast.Name):
        return imports.get(node.id, node.id)
    if isinstance(node, ast.Attribute) and (owner := dotted_name(node.value, imports)):
        return f"{owner}.{node.attr}"
    return ""


def last_name(node: ast.AST) -> str:
    """The final name of a callee or decorator: `skip` for `pytest.mark.skip(reason=...)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def keyword(node: ast.expr, name: str) -> ast.expr | None:
    keywords = node.keywords if isinstance(node, ast.Call) else []
    return next((given.value for given in keywords if given.arg == name), None)


def strings(node: ast.AST) -> list[str]:
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


def name_span(node: Function | ast.ClassDef, source: Source) -> Span:
    before = BEFORE_NAME.search(source.lines[node.lineno - 1])
    start = before.end() + 1 if before else 1
    return Span(node.lineno, start, node.lineno, start + len(node.name))


def mangled(name: str, class_name: str) -> str:
    """A private name as Python stores it, when it is written inside that class."""
    is_private = name[:2] == "__" and name[-2:] != "__" and class_name.strip("_")
    return f"_{class_name.lstrip('_')}{name}" if is_private else name
