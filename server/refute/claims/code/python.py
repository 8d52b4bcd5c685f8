"""The outline of a Python file, from its syntax tree. What its names mean is left to the model."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace

from refute.claims.code.outline import Address, Definition, Lexeme, Outline, Parameter, Role, Token
from refute.syntax import terms
from refute.syntax.lowering.builder import parameters_of
from refute.syntax.nodes import (
    Function,
    exported_names,
    first_line,
    is_main_block,
    last_name,
    statements,
)
from refute.syntax.text import Source

# These leave a function's signature as it is written.
PLAIN_DECORATORS = frozenset({"staticmethod", "classmethod", "abstractmethod", "override", "final"})
PLAIN_BASES = frozenset({"object", "ABC", "Enum", "StrEnum", "IntEnum", "Exception", "Generic"})


class PythonOutline(Outline):
    def __init__(self, path: str, text: str) -> None:
        self.path, self._source = path, Source(text)
        self._tree = self._source.tree
        self._nodes: dict[Definition, ast.AST] = {}
        body = list(_statements_of(self._tree.body))
        imports = [node for node in body if isinstance(node, ast.ImportFrom)]
        self._imports = {
            alias.asname or alias.name: Address("." * node.level + (node.module or ""), alias.name)
            for node in imports
            for alias in node.names
        }
        self._exports = exported_names(body)
        self.definitions = list(self._defined(body, None))

    def _defined(self, body: Iterable[ast.stmt], owner: Definition | None) -> Iterator[Definition]:
        for node in body:
            if isinstance(node, Function):
                yield self._function(node, owner)
                for name, stored in _attributes_set_by(node) if owner else ():
                    yield self._definition(stored, name, Role.VALUE, owner)
            elif isinstance(node, ast.ClassDef):
                named = [
                    base
                    for base in node.bases
                    if last_name(base.value if isinstance(base, ast.Subscript) else base)
                    not in PLAIN_BASES
                ]
                found = self._definition(node, node.name, Role.CLASS, owner)
                found = replace(found, bases=(None,) * len(named))
                yield found
                yield from self._defined(_statements_of(node.body), found)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = alias.asname or alias.name.partition(".")[0]
                    found = self._definition(node, name, Role.IMPORT, owner)
                    offered = self.path.endswith("__init__.py") and name in self._imports
                    public = found.public and (offered or self._exports is not None)
                    yield replace(found, origin=self._imports.get(name), public=public)
            else:
                yield from self._values(node, owner)

    def _values(self, node: ast.stmt, owner: Definition | None) -> Iterator[Definition]:
        value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
        for part in ast.iter_child_nodes(node):
            for target in ast.walk(part) if isinstance(part, ast.expr | ast.withitem) else ():
                if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
                    found = self._definition(node, target.id, Role.VALUE, owner)
                    if isinstance(value, ast.Name) and not owner and value.id != target.id:
                        origin = self._imports.get(value.id, Address("", value.id))
                        found = replace(found, origin=origin)
                    yield replace(found, value=_literal(value))

    def _function(self, node: Function, owner: Definition | None) -> Definition:
        marks = {last_name(decorator) for decorator in node.decorator_list}
        parameters = tuple(_parameter(*each) for each in parameters_of(node.args))
        if owner and "staticmethod" not in marks and parameters and not parameters[0].variadic:
            parameters = parameters[1:]
        found = replace(
            self._definition(node, node.name, Role.FUNCTION, owner),
            parameters=parameters,
            is_async=isinstance(node, ast.AsyncFunctionDef),
            decorated=bool(marks - PLAIN_DECORATORS),
            returns=ast.unparse(node.returns) if node.returns else "",
        )
        self._nodes[found] = node
        return found

    def _definition(
        self, node: ast.stmt | ast.expr, name: str, role: Role, owner: Definition | None
    ) -> Definition:
        public = not name.startswith("_") or (name.endswith("__") and owner is not None)
        if owner:
            public = public and owner.public
        elif self._exports is not None:
            public = name in self._exports
        doc = node.body[0] if isinstance(node, Function | ast.ClassDef) else None
        return Definition(
            self.path,
            name,
            role,
            node.lineno,
            range(first_line(node), _lines_of(node).stop),
            owner.name if owner else "",
            public,
            doc=_lines_of(doc) if doc and _is_docstring(doc) else range(0),
            decorated=bool(getattr(node, "decorator_list", None)),
        )

    def _tokens(self) -> Iterator[Token]:
        pending: list[tuple[ast.AST, int]] = [(node, 1) for node in reversed(self._tree.body)]
        while pending:
            node, line = pending.pop()
            if _is_docstring(node) or isinstance(node, ast.expr_context | ast.Pass):
                continue
            line = getattr(node, "lineno", line)
            children = list(ast.iter_child_nodes(node))
            if isinstance(node, ast.Constant):
                is_text = isinstance(node.value, str | bytes)
                yield Token(repr(node.value), Lexeme.STRING if is_text else Lexeme.CONSTANT, line)
            elif isinstance(node, ast.operator | ast.cmpop | ast.boolop | ast.unaryop):
                yield Token(type(node).__name__, Lexeme.OPERATOR, line)
            else:
                # The sizes tell where a block ends, as indentation does in the text.
                fields = [value for _, value in ast.iter_fields(node)]
                sizes = [_block_size(value) for value in fields if isinstance(value, list)]
                yield Token(f"{type(node).__name__}{sizes}", Lexeme.SYNTAX, line)
                yield from (Token(f, Lexeme.NAME, line) for f in fields if isinstance(f, str))
            pending += [(child, line) for child in reversed(children)]

    def _prose(self) -> Iterator[int]:
        for number, line in enumerate(self._source.lines, 1):
            if line.lstrip().startswith("#"):
                yield number
        pending = list(_statements_of(self._tree.body))
        for node in pending:
            if _is_docstring(node):
                yield from _lines_of(node)
            elif isinstance(node, Function | ast.ClassDef):
                pending += _statements_of(node.body)

    def locals_of(self, definition: Definition) -> set[str]:
        if definition not in self._nodes:
            return set()
        nodes = list(ast.walk(self._nodes[definition]))
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        return stored - {parameter.name for parameter in definition.parameters or ()}


def _statements_of(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope, without a script's main block."""
    return statements(node for node in body if not is_main_block(node))


def _attributes_set_by(method: Function) -> Iterator[tuple[str, ast.stmt]]:
    for statement in _statements_of(method.body):
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            for node in (node for target in targets for node in getattr(target, "elts", [target])):
                match node:
                    case ast.Attribute(value=ast.Name(id="self" | "cls"), ctx=ast.Store()):
                        yield node.attr, statement


def _parameter(arg: ast.arg, kind: int, default: ast.expr | None) -> Parameter:
    variadic = kind in (terms.STAR, terms.DOUBLE_STAR)
    return Parameter(
        arg.arg,
        required=default is None and not variadic,
        by_position=kind <= terms.STAR,
        by_name=kind not in (terms.POSITIONAL_ONLY, terms.STAR),
        variadic=variadic,
        default=ast.unparse(default) if default else "",
        type=ast.unparse(arg.annotation) if arg.annotation else "",
    )


def _literal(node: ast.expr | None) -> str:
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    return ast.unparse(node) if node and isinstance(inner, ast.Constant) else ""


def _lines_of(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def _block_size(nodes: list[ast.AST]) -> int:
    return sum(not (_is_docstring(node) or isinstance(node, ast.Pass)) for node in nodes)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)
