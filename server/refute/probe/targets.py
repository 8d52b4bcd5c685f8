"""A file's functions, and which of them can be probed, by parsing alone."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from refute.finding import Span
from refute.probe.executor import End, Outcome
from refute.probe.purity import impurity
from refute.syntax.nodes import Function, last_name, name_span
from refute.syntax.scopes import Scope, Scopes
from refute.syntax.text import Source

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
    source: Source
    scopes: Scopes

    @property
    def span(self) -> Span:
        return name_span(self.node, self.source)

    @property
    def docstring(self) -> str:
        return ast.get_docstring(self.node) or ""

    @property
    def owner(self) -> ast.ClassDef | None:
        around = self.scopes.of(self.node).node
        return around if isinstance(around, ast.ClassDef) else None

    @cached_property
    def decorators(self) -> set[str]:
        return {last_name(mark) or ast.unparse(mark) for mark in self.node.decorator_list}

    @cached_property
    def reach(self) -> list[ast.AST]:
        """Every node of its body, and of the functions of this file that it uses."""
        functions = [self.node]
        nodes: list[ast.AST] = []
        for function in functions:
            inside = [node for statement in function.body for node in ast.walk(statement)]
            nodes += inside
            for node in inside:
                functions += (used for used in self._functions_at(node) if used not in functions)
        return nodes

    @property
    def helpers(self) -> list[Function]:
        """The other functions of this file that it uses."""
        used = (function for node in self.reach for function in self._functions_at(node))
        return [function for function in dict.fromkeys(used) if function is not self.node]

    @cached_property
    def is_generator(self) -> bool:
        own = self.scopes.inside(self.node)
        yields = (n for n in ast.walk(self.node) if isinstance(n, ast.Yield | ast.YieldFrom))
        return any(self.scopes.of(node) is own for node in yields)

    @property
    def header_end(self) -> int:
        return (self.node.returns or self.node).lineno

    @cached_property
    def impurity(self) -> str:
        return impurity(self.reach, self.scopes)

    def holds(self, line: int) -> bool:
        return self.node.lineno <= line <= (self.node.end_lineno or 0)

    def returned(self, outcome: Outcome) -> bool:
        """Whether a call ran its own code to the end, which a wrapper may not."""
        return outcome.end == End.RETURNED and any(map(self.holds, outcome.reached))

    def sibling(self, name: str) -> "Target | None":
        """Another function of the file, by its name in any case."""
        others = (each for each in _targets(self.source, self.scopes) if each.name != self.name)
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
    def parameters(self) -> list[ast.arg]:
        declared = ast.iter_child_nodes(self.node.args)
        return [node for node in declared if isinstance(node, ast.arg)][self.has_receiver :]

    def _functions_at(self, node: ast.AST) -> list[Function]:
        match node:
            case ast.Name(ctx=ast.Load()):
                bindings = self.scopes.bindings(node)
            case ast.Attribute(value=ast.Name(id="self" | "cls")) if self.owner:
                bindings = self.scopes.inside(self.owner).bindings.get(node.attr, [])
            case _:
                return []
        return [binding.node for binding in bindings if isinstance(binding.node, Function)]


def targets(source: Source) -> list[Target]:
    """In the order of the file. Of several definitions of one name, the last."""
    return _targets(source, Scopes(source.tree))


def _targets(source: Source, scopes: Scopes) -> list[Target]:
    def below(scope: Scope) -> Iterator[Target]:
        for bindings in scope.bindings.values():
            defined = [b.node for b in bindings if isinstance(b.node, Function | ast.ClassDef)]
            # A property's setter comes after its getter, under the same name.
            getters = [d for d in defined if "property" in map(last_name, d.decorator_list)]
            for node in (getters or defined)[-1:]:
                if isinstance(node, ast.ClassDef):
                    yield from below(scopes.inside(node))
                else:
                    yield Target(scopes.inside(node).qualname, node, source, scopes)

    return sorted(below(scopes.module), key=lambda target: target.node.lineno)


def probeable(source: Source) -> list[Target]:
    """The functions that get a lens: public, pure, and with hints to draw their input from."""
    return [
        each
        for each in targets(source)
        if not (each.obstacle or each.reluctance or each.unhinted or each.impurity)
        and (each.node.returns or any(parameter.annotation for parameter in each.parameters))
        and (each.parameters or each.has_receiver)
    ]


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Raise():
            return True
    return False
