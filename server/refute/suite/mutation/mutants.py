"""The small changes that can be made to a Python file, as edits of its text."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from refute.finding import Span
from refute.suite.verdicts import quoted
from refute.syntax.ignores import is_silenced
from refute.syntax.nodes import Function, last_name
from refute.syntax.text import LINE_BREAK, Source

# An order comparison moves its boundary: that is the mistake which a thin test misses.
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "-",
    ast.Sub: "+",
    ast.Mult: "/",
    ast.Div: "*",
    ast.FloorDiv: "/",
    ast.Mod: "//",
    ast.Pow: "*",
    ast.LShift: ">>",
    ast.RShift: "<<",
    ast.BitAnd: "|",
    ast.BitOr: "&",
    ast.BitXor: "&",
    ast.And: "or",
    ast.Or: "and",
    ast.Eq: "!=",
    ast.NotEq: "==",
    ast.Lt: "<=",
    ast.LtE: "<",
    ast.Gt: ">=",
    ast.GtE: ">",
    ast.Is: "is not",
    ast.IsNot: "is",
    ast.In: "not in",
    ast.NotIn: "in",
}
# Between two operands there is only the operator, with brackets, space and comments around it.
BETWEEN = re.compile(
    r"(?:[\s)\\]|#[^\r\n]*)*+(is[ \t]+not\b|not[ \t]+in\b|[a-z]+|(?:\*\*|//|<<|>>|.)=?)"
)
NOT = re.compile(r"not[ \t]*")
TYPE_FIELDS = frozenset({"annotation", "returns", "type_params"})
PRAGMA = re.compile(r"#\s*pragma:\s*no (mutate|cover)\b")
# Such a decorator keeps the function's results, or runs something made from its source.
HIDES_CALLS = re.compile(r"cache(?!d_property)|memo|jit|vectorize|kernel|script")


@dataclass(frozen=True)
class Mutant:
    path: str
    span: Span
    original: str
    replacement: str
    description: str
    source: Source = field(compare=False, repr=False)
    statement: int = field(compare=False, repr=False)
    """The line on which the mutated statement starts."""
    context: range = field(compare=False, repr=False)
    """The lines of the enclosing function or class."""
    hidden: bool = field(compare=False, repr=False)
    """A test can depend on it without running its lines."""

    @property
    def before(self) -> list[str]:
        return self.source.lines[self.span.line - 1 : self.span.end_line]

    @property
    def after(self) -> list[str]:
        head, tail = self.before[0], self.before[-1]
        return [head[: self.span.column - 1] + self.replacement + tail[self.span.end_column - 1 :]]

    @property
    def text(self) -> str:
        """The whole mutated file."""
        start = _line_starts(self.source.text)[self.span.line - 1] + self.span.column - 1
        text = self.source.text
        return text[:start] + self.replacement + text[start + len(self.original) :]


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in LINE_BREAK.finditer(text))]


@dataclass(frozen=True)
class _Place:
    statement: int
    context: range
    hidden: bool = False


def mutants_of(path: str, text: str) -> list[Mutant]:
    """The file's mutants, in the order of its text. Raises Unreadable."""
    return sorted(_Mutator(path, Source(text)).mutants(), key=lambda mutant: mutant.span)


class _Mutator:
    def __init__(self, path: str, source: Source) -> None:
        self.path, self.source, self.text = path, source, source.text
        self.starts = _line_starts(self.text)

    def mutants(self) -> Iterator[Mutant]:
        whole = range(1, len(self.starts) + 1)
        pending: list[tuple[ast.AST, _Place]] = [(self.source.tree, _Place(1, whole))]
        while pending:
            node, place = pending.pop()
            if isinstance(node, ast.stmt):
                place = _entering(node, place)
            if not self._is_left_alone(node):
                for start, end, replacement, description in self._edits(node):
                    yield from self._mutant(start, end, replacement, description, place)
                pending += ((child, place) for child in self._running_parts(node))

    def _running_parts(self, node: ast.AST) -> list[ast.AST]:
        match node:
            case ast.If(test=test) if self._has_pragma(node) or _is_never_tested(test):
                return [*node.orelse]
            case ast.Call(func=callee, args=[_, value]) if last_name(callee) == "cast":
                return [value]
        fields = (value for name, value in ast.iter_fields(node) if name not in TYPE_FIELDS)
        parts = (part for value in fields for part in (value if type(value) is list else [value]))
        return [part for part in parts if isinstance(part, ast.AST)]

    def _has_pragma(self, node: ast.stmt | ast.ExceptHandler) -> bool:
        return bool(PRAGMA.search(self.source.lines[node.lineno - 1]))

    def _is_left_alone(self, node: ast.AST) -> bool:
        match node:
            case ast.stmt() | ast.ExceptHandler() if self._has_pragma(node):
                return not isinstance(node, ast.If)
            case ast.FunctionDef(decorator_list=marks) | ast.AsyncFunctionDef(decorator_list=marks):
                return any(last_name(mark) == "overload" for mark in marks)
            case ast.AnnAssign(annotation=annotation):
                return last_name(annotation) == "TypeAlias"
            case ast.Assign(targets=[ast.Name(id="TYPE_CHECKING")]):
                return True
            case ast.Call(func=callee):
                return last_name(callee) in ("TypeVar", "ParamSpec")
        return isinstance(node, ast.JoinedStr) or type(node).__name__ == "TypeAlias"

    def _edits(self, node: ast.AST) -> Iterator[tuple[int, int, str, str]]:
        """Each as the offsets to replace, the new text, and a description if it needs its own."""
        match node:
            case ast.BinOp(left=left, op=operator):
                yield from self._operator(left, operator)
            case ast.AugAssign(target=left, op=operator):
                yield from self._operator(left, operator, "=")
            case ast.BoolOp(values=operands, op=joint):
                for left in operands[:-1]:
                    yield from self._operator(left, joint)
            case ast.Compare(left=first, ops=signs, comparators=others):
                for left, sign in zip([first, *others], signs, strict=False):
                    yield from self._operator(left, sign)
            case ast.UnaryOp(op=ast.Not()) if word := NOT.match(self.text, self._offsets(node)[0]):
                yield *word.span(), "", "`not` dropped"
            case ast.Constant(value=bool(value)):
                yield *self._offsets(node), str(not value), ""
            case ast.Constant(value=int(value) | float(value)) if abs(value) < 2**64:
                if value + 1 != value:
                    yield *self._offsets(node), repr(value + 1), ""
            case ast.Return(value=ast.Constant(value=None | bool())):
                pass
            case ast.Return(value=ast.expr()):
                yield *self._offsets(node), "return None", "return value dropped"

    def _operator(
        self, left: ast.expr, operator: ast.AST, suffix: str = ""
    ) -> Iterator[tuple[int, int, str, str]]:
        found = BETWEEN.match(self.text, self._offsets(left)[1])
        is_two_words = isinstance(operator, ast.IsNot | ast.NotIn)
        if found and type(operator) in OPERATORS and len(found[1].split()) == 1 + is_two_words:
            yield *found.span(1), OPERATORS[type(operator)] + suffix, ""

    def _offsets(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        span = self.source.span(node)
        start = self.starts[span.line - 1] + span.column - 1
        return start, self.starts[span.end_line - 1] + span.end_column - 1

    def _mutant(
        self, start: int, end: int, new: str, description: str, place: _Place
    ) -> Iterator[Mutant]:
        first, last = (bisect_right(self.starts, offset) for offset in (start, end))
        line, old = self.source.lines[first - 1], self.text[start:end]
        if not (PRAGMA.search(line) or is_silenced("survived", line)):
            columns = start - self.starts[first - 1] + 1, end - self.starts[last - 1] + 1
            span = Span(first, columns[0], last, columns[1])
            said = description or f"{quoted(old)} → {quoted(new)}"
            where = place.statement, place.context, place.hidden
            yield Mutant(self.path, span, old, new, said, self.source, *where)


def _entering(node: ast.stmt, place: _Place) -> _Place:
    if not isinstance(node, Function | ast.ClassDef):
        return replace(place, statement=node.lineno)
    hides = any(HIDES_CALLS.search(last_name(mark)) for mark in node.decorator_list)
    lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    return _Place(node.lineno, lines, place.hidden or hides)


def _is_never_tested(condition: ast.expr) -> bool:
    match condition:
        case ast.Compare(ast.Name(id="__name__"), [ast.Eq()], [ast.Constant(value="__main__")]):
            return True
    return last_name(condition) == "TYPE_CHECKING"
