"""A file's functions, and which of them can be probed, without running them."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from refute.finding import Span
from refute.probe.executor import End, Outcome
from refute.probe.purity import IO, impurity
from refute.semantic import Attribute, Call, FunctionDefinition, Subscript, model_of_tree
from refute.syntax.nodes import Function, last_name, name_span
from refute.syntax.text import Source, falling_back_on

MODULE = "_probed"
"""The file's name in its model."""
# These leave a function's arguments and results as its own signature describes them.
TRANSPARENT_DECORATORS = frozenset(
    {"staticmethod", "classmethod", "property", "cached_property"}
    | {"cache", "lru_cache", "final", "override"}
)
# Click and pydantic know the types that they pass.
TYPING_DECORATORS = frozenset({"option", "argument", "field_validator", "validator"})
NO_BODY_DECORATORS = frozenset({"overload", "abstractmethod", "setter", "deleter"})


@dataclass(frozen=True, eq=False)
class Target:
    """A function at the top of a module, or a method of a class there."""

    name: str
    node: Function
    owner: ast.ClassDef | None
    file: "_File"

    @property
    def source(self) -> Source:
        return self.file.source

    @cached_property
    def definition(self) -> FunctionDefinition | None:
        """None in a branch that the model knows never to run."""
        found = self.file.definitions.get(f"{MODULE}.{self.name}", [])
        return found[0 if "property" in self.decorators else -1] if found else None

    @property
    def span(self) -> Span:
        return name_span(self.node, self.source)

    @property
    def docstring(self) -> str:
        return ast.get_docstring(self.node) or ""

    @cached_property
    def decorators(self) -> set[str]:
        return {last_name(mark) or ast.unparse(mark) for mark in self.node.decorator_list}

    @cached_property
    def _used(self) -> "list[Target]":
        """Itself, and the functions of this file that it uses, however indirectly."""
        found = [self]
        for target in found:
            found += (each for each in target._callees if each not in found)
        return found

    @cached_property
    def _callees(self) -> "list[Target]":
        names = {self.dotted(node) for node in self._body if isinstance(node, ast.Name)}
        for node in self._body:
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("self", "cls"):
                names.add(f"{MODULE}.{self.name.rpartition('.')[0]}.{node.attr}")
        return [each for each in self.file.targets if f"{MODULE}.{each.name}" in names]

    @cached_property
    def _body(self) -> list[ast.AST]:
        return [node for statement in self.node.body for node in ast.walk(statement)]

    @cached_property
    def reach(self) -> list[ast.AST]:
        """Every node of its body, and of the functions of this file that it uses."""
        return [node for each in self._used for node in each._body]

    @property
    def helpers(self) -> list[Function]:
        """The other functions of this file that it uses."""
        return [each.node for each in self._used[1:]]

    @cached_property
    def _meanings(self) -> dict[str, str]:
        """The full name of what each name in it stands for, where the model knows one."""
        found = {}
        for scope in self.definition.walk() if self.definition else ():
            for each in scope.expressions:
                if each.name and not isinstance(each, Attribute | Call | Subscript):
                    defined = scope.model.defined_by(each)
                    found[each.name] = defined.qualified if defined else each.dotted
            for name, values in scope.bindings.items():
                is_import = len(values) == 1 and not isinstance(values[0], Attribute)
                found[name] = values[0].dotted if is_import else ""
        return found

    def dotted(self, node: ast.AST) -> str:
        """The full name behind `np.linalg.norm` in its body; empty if there is none."""
        if isinstance(node, ast.Attribute):
            return (owner := self.dotted(node.value)) and f"{owner}.{node.attr}"
        return self._meanings.get(node.id, "") if isinstance(node, ast.Name) else ""

    def does_io(self, node: ast.AST) -> bool:
        return impurity([node], self.dotted).startswith(IO)

    @property
    def is_generator(self) -> bool:
        return bool(self.definition and self.definition.yields)

    @cached_property
    def statements(self) -> dict[range, ast.stmt]:
        """Those that do work, by their lines."""
        return {range(s.lineno, (s.end_lineno or 0) + 1): s for s in _statements(self.node)}

    def statements_run(self, *outcomes: Outcome) -> set[range]:
        """Not one that raised, even if the function caught that."""
        ways = {(frozenset(each.reached), each.first_raised) for each in outcomes}
        return {
            lines
            for lines in self.statements
            if any(raised not in lines and not ran.isdisjoint(lines) for ran, raised in ways)
        }

    @cached_property
    def counters(self) -> set[str]:
        """The attributes that the methods of its class add to, or take from."""
        nodes = ast.walk(self.owner) if self.owner else ()
        changed = (ast.unparse(each.target) for each in nodes if isinstance(each, ast.AugAssign))
        return {each.removeprefix("self.") for each in changed if each.startswith("self.")}

    @property
    def header_end(self) -> int:
        return (self.node.returns or self.node).lineno

    @cached_property
    def impurity(self) -> str:
        return next(filter(None, (impurity(each._body, each.dotted) for each in self._used)), "")

    def holds(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.end_lineno or 0)

    def returned(self, outcome: Outcome) -> bool:
        """Whether a call ran its own code to the end, which a wrapper may not."""
        return outcome.end == End.RETURNED and any(map(self.holds, outcome.reached))

    def sibling(self, name: str) -> "Target | None":
        """Another function of the file, by its name in any case."""
        others = (each for each in self.file.targets if each.name != self.name)
        return next((each for each in others if each.name.lower() == name.lower()), None)

    def is_named(self, name: str) -> bool:
        return f".{self.name}".endswith(f".{name}")

    @property
    def obstacle(self) -> str:
        """Why it cannot be probed even when it is named; empty if it can."""
        if self.decorators & NO_BODY_DECORATORS or all(map(_is_placeholder, self.node.body)):
            return "has no body to call"
        if self.node.name in ("__init__", "__new__", "__post_init__", "__init_subclass__"):
            return "is a constructor"
        return ""

    @property
    def unhinted(self) -> str:
        """The first required parameter that has no type hint."""
        if self.decorators & TYPING_DECORATORS:
            return ""
        spec = self.node.args
        positional = [*spec.posonlyargs, *spec.args]
        required = positional[self.has_receiver : len(positional) - len(spec.defaults)]
        required += [a for a, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if not d]
        return next((argument.arg for argument in required if not argument.annotation), "")

    @property
    def reluctance(self) -> str:
        """Why it is probed only when it is named; empty if it is probed unasked."""
        if self.node.name.startswith("__") and self.node.name.endswith("__"):
            return "is a special method"
        if any(part.startswith("_") for part in self.name.split(".")):
            return "is private, so its callers decide what it is given"
        is_test = self.node.name.startswith("test_") or self.name.startswith("Test")
        return "is a test" if is_test or "fixture" in self.decorators else ""

    @property
    def is_wrapped(self) -> bool:
        return not self.decorators <= TRANSPARENT_DECORATORS

    @property
    def has_receiver(self) -> bool:
        return self.owner is not None and "staticmethod" not in self.decorators

    @property
    def takes_instance(self) -> bool:
        return self.has_receiver and "classmethod" not in self.decorators

    @property
    def places(self) -> dict[str, int]:
        """The position at which a call passes each named parameter; -1 if only by keyword."""
        spec = self.node.args
        positional = [*spec.posonlyargs, *spec.args][self.has_receiver :]
        return {a.arg: n for n, a in enumerate(positional)} | {a.arg: -1 for a in spec.kwonlyargs}

    @property
    def parameters(self) -> list[ast.arg]:
        declared = ast.iter_child_nodes(self.node.args)
        return [node for node in declared if isinstance(node, ast.arg)][self.has_receiver :]


class _File:
    def __init__(self, source: Source) -> None:
        self.source = source
        found: dict[str, Target] = {}
        for name, node, owner in _functions(source.tree):
            # A property's setter comes after its getter, under the same name.
            if name not in found or "property" not in found[name].decorators:
                found[name] = Target(name, node, owner, self)
        self.targets = sorted(found.values(), key=lambda target: target.node.lineno)

    @cached_property
    def definitions(self) -> dict[str, list[FunctionDefinition]]:
        path, found = f"{MODULE}.py", defaultdict(list)
        with falling_back_on(self.source.fallback):
            module = model_of_tree([path], lambda _: self.source.text).module(path)
            definitions = list(module.walk())
        for each in definitions:
            if isinstance(each, FunctionDefinition):
                found[each.qualified].append(each)
        return found


def _functions(
    node: ast.AST, prefix: str = "", owner: ast.ClassDef | None = None
) -> Iterator[tuple[str, Function, ast.ClassDef | None]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child, owner
        elif isinstance(child, ast.ClassDef):
            yield from _functions(child, f"{prefix}{child.name}.", child)
        elif not isinstance(child, ast.expr):
            yield from _functions(child, prefix, owner)


def targets(source: Source) -> list[Target]:
    """In the order of the file. Of several definitions of one name, the last."""
    return _File(source).targets


def probeable(source: Source) -> list[Target]:
    """The functions that get a lens: public, pure, and with hints to draw their input from."""
    return [
        each
        for each in targets(source)
        if not (each.obstacle or each.reluctance or each.unhinted or each.impurity)
        and (each.node.returns or any(parameter.annotation for parameter in each.parameters))
        and (each.parameters or each.has_receiver)
    ]


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    """A guard's `raise` is left out, since it may be out of reach of any meant input."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return | ast.Assign | ast.AugAssign | Function) or (
            isinstance(child, ast.Expr) and not isinstance(child.value, ast.Constant)
        ):
            yield child
        elif not isinstance(child, ast.expr | ast.ExceptHandler):
            yield from _statements(child)


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Raise():
            return True
    return False
