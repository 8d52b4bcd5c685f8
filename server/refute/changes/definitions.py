"""What a module defines, and which words each definition depends on. If unsure, it lists more."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cached_property

from refute.syntax.nodes import Function

BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
RESULTS = (ast.Return, ast.Yield, ast.YieldFrom)
VAGUE = {"Any", ".Any", "object"}
HEADERS = (ast.expr, ast.withitem, ast.pattern)
NAME_IN_STRING = re.compile(r"[\w.:/\[\]|,-]+")
WORD = re.compile(r"[^\W\d]\w*")


class Form(Enum):
    FUNCTION = auto()
    CLASS = auto()
    IMPORT = auto()
    VARIABLE = auto()
    ATTRIBUTE = auto()
    """Assigned on an object, as in `self.name = ...`."""


class Spread(IntEnum):
    """How far an edit matters beyond the code that names it. Each includes the ones before."""

    NONE = auto()
    CALLS = auto()
    """To what is called in its place: aliases, subclasses and wrappers."""
    VALUES = auto()
    """To what holds or returns a value that it made."""
    RUNS = auto()
    """To all that uses it."""


@dataclass(frozen=True, eq=False)
class Definition:
    form: Form
    name: str
    owner: str
    """The class that it stands in, if any."""
    line: int
    nodes: Sequence[ast.AST] = field(repr=False)
    """Its code, without its name."""
    function: Function | None = field(default=None, repr=False)
    """Itself, or the function that it stands in."""
    conditions: Sequence[ast.AST] = field(default=(), repr=False)
    """The headers of the blocks around it."""

    @property
    def is_member(self) -> bool:
        return bool(self.owner) or self.form is Form.ATTRIBUTE

    def depends_on(self, spread: Spread) -> set[str]:
        """The words whose edits spread to it. An attribute's has a dot before it."""
        if spread is Spread.RUNS:
            return self.words
        return self._value_words if spread is Spread.VALUES else self._call_words

    @cached_property
    def code(self) -> str:
        return _dump([*self.conditions, *self.nodes])

    @cached_property
    def words(self) -> set[str]:
        return _words(node for top in (*self.conditions, *self.nodes) for node in ast.walk(top))

    @cached_property
    def signature(self) -> str:
        if self.form is not Form.FUNCTION or not self.function:
            return ""
        function = self.function
        return type(function).__name__ + _dump([function.args, *function.decorator_list])

    @property
    def parameters(self) -> list[str]:
        arguments = ast.walk(self.function.args) if self.function else ()
        return [node.arg for node in arguments if isinstance(node, ast.arg)]

    @cached_property
    def value(self) -> str:
        """The part of its code that decides what it holds or returns."""
        return type(self.function).__name__ + _dump(self._sources)  # `async` changes it too

    @cached_property
    def _value_words(self) -> set[str]:
        return self._call_words | _words(_typed_parts(self._sources))

    @cached_property
    def _call_words(self) -> set[str]:
        if not (self.function and self.form is Form.FUNCTION):
            return set() if self.function else _words(_typed_parts(self.nodes))
        calls = (node for node in ast.walk(self.function) if isinstance(node, ast.Call))
        wrapped = [call.func for call in calls if any(k.arg is None for k in call.keywords)]
        is_wrapper = self.function.args.kwarg is not None
        return _words(_typed_parts([*self.function.decorator_list, *wrapped * is_wrapper]))

    @cached_property
    def _sources(self) -> list[ast.AST]:
        if not self.function:
            return list(self.nodes)
        found = _results(self.function) if self.form is Form.FUNCTION else list(self.nodes)
        assigned = _local_values(self.function)
        for source in found:
            for node in _typed_parts([source]):
                found += assigned.pop(node.id, ()) if isinstance(node, ast.Name) else ()
        return found


def definitions(tree: ast.Module) -> list[Definition]:
    return list(_in_block(tree.body, "", ()))


def _words(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        match node:
            case ast.Name(id=word) | ast.arg(arg=word):
                found.add(word)
            case ast.Attribute(attr=word):
                found.add(f".{word}")
            case ast.alias(name=text):
                found.update(text.split("."))
            case ast.Constant(value=str(text)):
                found.update(names_in_string(text))
    return found


def _typed_parts(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Without the parts that give a string or a truth value, whatever they hold."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, ast.JoinedStr | ast.Compare):
            pending += ast.iter_child_nodes(node)


def names_in_string(text: str) -> list[str]:
    """The words of a dotted path, a route or an annotation. A sentence gives none."""
    return WORD.findall(text) if NAME_IN_STRING.fullmatch(text.replace(" | ", "|")) else []


def _in_block(
    block: Iterable[ast.AST], owner: str, conditions: tuple[ast.AST, ...]
) -> Iterator[Definition]:
    for node in block:
        if isinstance(node, Function):
            code: list[ast.AST] = [node.args, *node.decorator_list, *node.body]
            code += filter(None, [node.returns])
            yield Definition(Form.FUNCTION, node.name, owner, node.lineno, code, node, conditions)
            yield from _stored(node, owner, node)
        elif isinstance(node, ast.ClassDef):
            code = [*node.bases, *node.keywords, *node.decorator_list]
            yield Definition(Form.CLASS, node.name, owner, node.lineno, code, None, conditions)
            yield from _in_block(node.body, node.name, ())
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                origin = ast.ImportFrom(getattr(node, "module", None), [alias], 0)
                yield Definition(Form.IMPORT, name, owner, alias.lineno, [origin], None, conditions)
        elif inner := [each for name in BLOCKS for each in getattr(node, name, ())]:
            header = (n for n in ast.iter_child_nodes(node) if isinstance(n, HEADERS))
            yield from _in_block(inner, owner, (*conditions, *header))
        elif isinstance(node, ast.stmt):
            for name, value in _bound(node):
                yield Definition(Form.VARIABLE, name, owner, node.lineno, value, None, conditions)
            yield from _stored(node, owner, None)


def _stored(scope: ast.stmt, owner: str, function: Function | None) -> Iterator[Definition]:
    """The attributes and globals that it assigns."""
    nodes = list(ast.walk(scope))
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    for node in nodes:
        for target, value in _assignments(node):
            if isinstance(target, ast.Attribute):
                yield Definition(Form.ATTRIBUTE, target.attr, owner, target.lineno, value, function)
            elif isinstance(target, ast.Name) and target.id in shared:
                yield Definition(Form.VARIABLE, target.id, "", target.lineno, value, function)


def _bound(node: ast.AST) -> Iterator[tuple[str, list[ast.AST]]]:
    """The variables that it assigns or fills, as `table[key] = ...` and `rows.append(...)` do."""
    for target, value in _assignments(node):
        if isinstance(target, ast.Name):
            yield target.id, value
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name))) as call):
            yield name, [call]
        case ast.Expr(ast.Call(ast.Name("setattr"), [ast.Name(name), *_]) as call):
            yield name, [call]


def _assignments(node: ast.AST) -> Iterator[tuple[ast.expr, list[ast.AST]]]:
    values: list[ast.AST | None]
    match node:
        case ast.Assign():
            targets, values = list(node.targets), [node.value]
        case ast.AnnAssign():
            targets, values = [node.target], [node.value, node.annotation]
        case ast.AugAssign() | ast.NamedExpr():
            targets, values = [node.target], [node.value]
        case ast.For() | ast.AsyncFor() | ast.comprehension():
            targets, values = [node.target], [node.iter]
        case ast.withitem(optional_vars=ast.expr() as target):
            targets, values = [target], [node.context_expr]
        case _:
            return
    for target in targets:
        if isinstance(target, ast.Tuple | ast.List):
            targets += target.elts
        elif isinstance(target, ast.Starred | ast.Subscript):
            targets.append(target.value)
        else:
            yield target, [value for value in values if value]


def _results(function: Function) -> list[ast.AST]:
    """The nodes that decide what a function returns: its annotation, or else its `return`s."""
    stated: list[ast.AST] = [*function.decorator_list, *filter(None, [function.returns])]
    if function.returns and VAGUE.isdisjoint(_words([function.returns])):
        return stated
    return stated + [node for node in ast.walk(function) if isinstance(node, RESULTS)]


def _local_values(function: Function) -> dict[str, list[ast.AST]]:
    values = defaultdict[str, list[ast.AST]](list)
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            values[node.arg].append(node)
        for name, value in _bound(node):
            values[name] += value
    return values


def _dump(nodes: Iterable[ast.AST]) -> str:
    return "\n".join(map(ast.dump, nodes))
