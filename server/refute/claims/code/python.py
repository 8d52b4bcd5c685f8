"""The outline of a Python file, from its syntax tree and the shared scopes."""

import ast
import builtins
import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from refute.claims.code.outline import (
    Address,
    Call,
    Definition,
    Files,
    Lexeme,
    Outline,
    Role,
    Token,
    Use,
)
from refute.claims.code.python_syntax import (
    Function,
    address_of,
    attributes_set_by,
    block_size,
    exports_of,
    is_docstring,
    last_name,
    lines_of,
    literal,
    module_of,
    parameters_of,
    statements_of,
    without_none,
)
from refute.syntax.scopes import Scopes
from refute.syntax.text import Source

# These leave a function's signature as it is written.
PLAIN_DECORATORS = frozenset({"staticmethod", "classmethod", "abstractmethod", "override", "final"})
PLAIN_BASES = frozenset({"object", "ABC", "Enum", "StrEnum", "IntEnum", "Exception", "Generic"})
PATCHERS = ("patch", "patch.object", "monkeypatch.setattr")
GUARDS = ("ImportError", "ModuleNotFoundError", "AttributeError", "NameError", "hasattr")


class PythonOutline(Outline):
    def __init__(self, path: str, text: str) -> None:
        self.path, self._source = path, Source(text)
        self._tree = self._source.tree
        self._nodes: dict[Definition, ast.AST] = {}
        statements = list(statements_of(self._tree.body))
        imports = [node for node in statements if isinstance(node, ast.ImportFrom)]
        self.stars = [module_of(node) for node in imports if node.names[0].name == "*"]
        self._imports = {
            alias.asname or alias.name: Address(module_of(node), alias.name)
            for node in imports
            for alias in node.names
        }
        self._exports = exports_of(statements)
        self.definitions = list(self._defined(statements, None))
        names = {found.name for found in self.definitions if not found.owner}
        self.is_open = "__getattr__" in names or "globals()" in text or "sys.modules[" in text

    @cached_property
    def _scopes(self) -> Scopes:
        return Scopes(self._tree)

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        nodes = ast.walk(self._tree)
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def _spelling(self) -> dict[str, list[ast.AST]]:
        """By name, the nodes that may be uses of it."""
        nodes: dict[str, list[ast.AST]] = defaultdict(list)
        for node in self._parents:
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    nodes[name].append(node)
                case ast.Constant(value=str(text)):
                    nodes[text.rpartition(".")[2]].append(node)
                case ast.ImportFrom():
                    for alias in node.names:
                        nodes[alias.name].append(node)
        return nodes

    def _defined(self, body: Iterable[ast.stmt], owner: Definition | None) -> Iterator[Definition]:
        for node in body:
            if isinstance(node, Function):
                yield self._function(node, owner)
                for name, stored in attributes_set_by(node) if owner else ():
                    yield self._definition(stored, name, Role.VALUE, owner)
            elif isinstance(node, ast.ClassDef):
                named = [base for base in node.bases if last_name(base) not in PLAIN_BASES]
                found = self._definition(node, node.name, Role.CLASS, owner)
                found = replace(found, bases=tuple(map(self._address, named)))
                yield found
                yield from self._defined(statements_of(node.body), found)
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
                    alias = isinstance(value, ast.Name) and not owner and value.id != target.id
                    origin = self._address(value) if value and alias else None
                    yield replace(found, value=literal(value), origin=origin)

    def _function(self, node: Function, owner: Definition | None) -> Definition:
        marks = {last_name(decorator) for decorator in node.decorator_list}
        parameters = parameters_of(node.args)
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
        decorators = getattr(node, "decorator_list", [])
        first = min(part.lineno for part in (node, *decorators))
        doc = node.body[0] if isinstance(node, Function | ast.ClassDef) else None
        return Definition(
            self.path,
            name,
            role,
            node.lineno,
            range(first, lines_of(node).stop),
            owner.name if owner else "",
            public,
            doc=lines_of(doc) if doc and is_docstring(doc) else range(0),
            decorated=bool(decorators),
        )

    def _address(self, node: ast.expr) -> Address | None:
        if isinstance(node, ast.Name):
            return self._imports.get(node.id, Address("", node.id))
        return None

    def _tokens(self) -> Iterator[Token]:
        pending: list[tuple[ast.AST, int]] = [(node, 1) for node in reversed(self._tree.body)]
        while pending:
            node, line = pending.pop()
            if is_docstring(node) or isinstance(node, ast.expr_context | ast.Pass):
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
                sizes = [block_size(value) for value in fields if isinstance(value, list)]
                yield Token(f"{type(node).__name__}{sizes}", Lexeme.SYNTAX, line)
                yield from (Token(f, Lexeme.NAME, line) for f in fields if isinstance(f, str))
            pending += [(child, line) for child in reversed(children)]

    def _prose(self) -> Iterator[int]:
        for number, line in enumerate(self._source.lines, 1):
            if line.lstrip().startswith("#"):
                yield number
        pending = list(statements_of(self._tree.body))
        for node in pending:
            if is_docstring(node):
                yield from lines_of(node)
            elif isinstance(node, Function | ast.ClassDef):
                pending += statements_of(node.body)

    def locals_of(self, definition: Definition) -> set[str]:
        if definition not in self._nodes:
            return set()
        nodes = list(ast.walk(self._nodes[definition]))
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        return stored - {parameter.name for parameter in definition.parameters or ()}

    def uses(self, name: str) -> Iterator[Use]:
        renamed = {alias for alias, address in self._imports.items() if address.name == name}
        for node in (
            node for each in (name, *sorted(renamed)) for node in self._spelling.get(each, ())
        ):
            home: Address | None
            match node:
                case ast.ImportFrom() if any(alias.name == name for alias in node.names):
                    node = next(alias for alias in node.names if alias.name == name)
                    home = Address(module_of(self._parents[node]), "")
                case ast.Name(ctx=ast.Load()) if node.id == name or node.id in renamed:
                    home = self._home_of_name(node, name)
                    if home is None:
                        continue
                case ast.Attribute(ctx=ast.Load()) if node.attr == name:
                    home = self._home_of_member(node.value)
                case ast.Constant(value=str(text)) if text.rpartition(".")[2] == name:
                    home = self._home_of_string(node, text)
                    if home is None:
                        continue
                case _:
                    continue
            if not self._is_guarded(node):
                module, owner = home or (None, "")
                receiver = (
                    last_name(node.value, calls=False) if isinstance(node, ast.Attribute) else ""
                )
                yield Use(node.lineno, module, owner, self._call(node, owner), receiver)

    def _home_of_name(self, node: ast.Name, name: str) -> Address | None:
        if dotted := self._scopes.imported(node):
            address = address_of(dotted)
            return Address(address.module, "") if address.module and address.name == name else None
        scope = self._scopes.of(node).resolve(name)
        is_global = scope is self._scopes.module or not (scope or hasattr(builtins, name))
        return Address("", "") if is_global and node.id == name else None

    def _home_of_string(self, node: ast.Constant, text: str) -> Address | None:
        """A string names code in `__all__`, and as the target of a patch."""
        parent = self._parents[node]
        match parent, self._parents.get(parent):
            case ast.List() | ast.Tuple(), ast.Assign(targets=[ast.Name(id="__all__")]):
                return Address("", "")
            case ast.Call(func=func, args=[first, *rest], keywords=keywords), _:
                is_lenient = any(keyword.arg in ("create", "raising") for keyword in keywords)
                if is_lenient or not ast.unparse(func).endswith(PATCHERS):
                    return None
                if rest[:1] == [node]:
                    return self._home_of_member(first)
                holder = address_of(text).module if first is node else ""
                is_class = address_of(holder).name[:1].isupper()
                return (address_of(holder) if is_class else Address(holder, "")) if holder else None
        return None

    def _home_of_member(self, receiver: ast.expr) -> Address | None:
        """The module, and the class in it, that an attribute of `receiver` is looked up in."""
        dotted = self._scopes.imported(receiver)
        if dotted and not address_of(dotted).name[:1].isupper():
            return Address(dotted, "")
        if isinstance(receiver, ast.Call):
            return self._class(receiver.func)
        if isinstance(receiver, ast.Attribute) and last_name(receiver.value, calls=False) == "self":
            owner = self._home_of_member(receiver.value)
            stores = [
                n for n in self._stores(receiver) if last_name(n.value, calls=False) == "self"
            ]
            is_own = all(self._home_of_member(store.value) == owner for store in stores)
            bound: list[ast.AST] = [*stores] if is_own else []
        elif isinstance(receiver, ast.Name) and not dotted:
            bound = [binding.node for binding in self._scopes.bindings(receiver)]
        else:
            return self._class(receiver)
        homes = set(map(self._class_bound_by, bound))
        return homes.pop() if len(homes) == 1 else None

    def _class_bound_by(self, node: ast.AST) -> Address | None:
        match node, self._parents.get(node):
            case ast.ClassDef(name=name), _:
                return Address("", name)
            case ast.arg(arg="self" | "cls"), ast.arguments() as arguments:
                owner = self._parents[self._parents[arguments]]
                return Address("", owner.name) if isinstance(owner, ast.ClassDef) else None
            case (ast.arg(annotation=ast.expr() as kind), _) | (_, ast.AnnAssign(annotation=kind)):
                return self._class(without_none(kind))
            case _, ast.Assign(targets=[target], value=ast.Call(func=made)) if target is node:
                return self._class(made)
            case ast.Attribute(), ast.Assign(targets=[target], value=ast.Name() as value):
                return self._home_of_member(value) if target is node else None
        return None

    def _stores(self, attribute: ast.Attribute) -> Iterator[ast.Attribute]:
        """Where this file assigns an attribute of that name."""
        for node in self._spelling[attribute.attr]:
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                yield node

    def _class(self, node: ast.expr) -> Address | None:
        if dotted := self._scopes.imported(node):
            return address_of(dotted)
        bindings = self._scopes.bindings(node) if isinstance(node, ast.Name) else []
        if len(bindings) == 1 and isinstance(bindings[0].node, ast.ClassDef | ast.FunctionDef):
            return Address("", bindings[0].node.name)
        return None

    def _call(self, node: ast.AST, owner: str) -> Call | None:
        call = self._parents.get(node)
        if not isinstance(call, ast.Call) or call.func is not node:
            return None
        keywords = tuple(keyword.arg or "" for keyword in call.keywords)
        unbound = isinstance(node, ast.Attribute) and last_name(node.value, calls=False) == owner
        if unbound or "" in keywords or any(isinstance(a, ast.Starred) for a in call.args):
            return None
        return Call(len(call.args), keywords)

    def _is_guarded(self, node: ast.AST) -> bool:
        """Whether the author expects that it may fail."""
        while parent := self._parents.get(node):
            guards: list[ast.AST | None] = []
            if isinstance(parent, ast.Try) and node in parent.body:
                guards += [handler.type for handler in parent.handlers]
            elif isinstance(parent, ast.If | ast.IfExp):
                guards.append(parent.test)
            elif isinstance(parent, ast.With) and node in parent.body:
                guards += parent.items
            elif isinstance(parent, ast.ExceptHandler):
                guards.append(parent.type)
            written = " ".join(ast.unparse(guard) for guard in guards if guard)
            if any(word in written for word in (*GUARDS, "raises(TypeError", "Raises(TypeError")):
                return True
            node = parent
        return False

    def locate(self, module: str, files: Files) -> list[str]:
        if not module:
            return [self.path]
        parts = module.lstrip(".").split(".")
        if dots := len(module) - len(module.lstrip(".")):
            stem = posixpath.normpath(posixpath.join(self.path, *[".."] * dots, *parts))
            options = (posixpath.normpath(f"{stem}/__init__.py"), f"{stem}.py")
            return [path for path in options if path in files.files][:1]
        if parts[0] in sys.stdlib_module_names:
            return []
        roots = {}
        for ending in (f"{'/'.join(parts)}.py", f"{'/'.join(parts)}/__init__.py"):
            for path in files.named(posixpath.basename(ending)):
                root = path.removesuffix(ending)
                if f"/{path}".endswith(f"/{ending}") and f"{root}__init__.py" not in files.files:
                    roots[root] = path
        above = [root for root in roots if self.path.startswith(root)]
        # A lone module in some other folder may only share its name with an installed package.
        apart = [root for root in roots if root.endswith(("src/", "lib/")) or len(parts) > 1]
        chosen = sorted(above, key=len)[-1:] or apart
        return [roots[chosen[0]]] if len(chosen) == 1 else []
