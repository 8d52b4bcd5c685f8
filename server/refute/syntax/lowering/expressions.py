"""Lowers expressions to terms, and notes each attribute and call as a claim."""

import ast
import builtins
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from refute.syntax import terms as t
from refute.syntax.lowering import reflection
from refute.syntax.lowering.builder import last_name, path_of
from refute.syntax.lowering.errors import expected_errors
from refute.syntax.lowering.flow import UNBOUND
from refute.syntax.lowering.inline_scopes import Comprehension, InlineScopes
from refute.syntax.summary import (
    DYNAMIC,
    LATER,
    NOW,
    AttributeSite,
    CallSite,
    Guard,
    NameSite,
    Place,
)
from refute.syntax.terms import UNKNOWN, Ref
from refute.syntax.text import Unreadable, parse

LONGEST_KEPT_TEXT = 2000
MAY_BE_FREE = frozenset({t.Name, t.Merge, t.Starred})
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Mod: "mod",
    ast.FloorDiv: "floordiv", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitOr: "or",
    ast.BitAnd: "and", ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift",
    ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert", ast.Eq: "eq", ast.NotEq: "ne",
    ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip
CONSUMERS = frozenset({*dir(builtins), "join", "extend", "update"})
ORDERING = ("sorted", "sort", "min", "max")


class Expressions(InlineScopes, ABC):
    @abstractmethod
    def widen(self, subject: ast.expr, classes: Ref) -> None:
        """The author allows that `subject` is an instance of `classes`."""

    def lower(self, node: ast.expr) -> Ref:
        return _LOWERERS.get(type(node), Expressions._other)(self, node)

    def condition(self, node: ast.expr) -> Ref:
        term = self.lower(node)
        last = node.values[-1] if type(node) is ast.BoolOp else node
        if type(last) is ast.Call:
            self.note_test(last, self.calls.get(last, UNKNOWN))
        return term

    def note_test(self, node: ast.expr, term: Ref) -> None:
        """Nothing but a test or a comparison gets the value."""
        if type(node) is ast.Call:
            self.use("test", node, term)

    def annotation(self, node: ast.expr | None, evaluated: bool = True) -> Ref:
        if node is None:
            return t.NOTHING
        before = self.evaluated, self.in_annotation, self.is_deferred
        self.is_deferred = self.evaluated and evaluated and self.file.lazy_annotations
        self.evaluated &= evaluated and not self.file.lazy_annotations
        self.in_annotation = True
        lowered = self.lower(node)
        self.evaluated, self.in_annotation, self.is_deferred = before
        return lowered

    def name_place(self, node: ast.expr) -> Place:
        if isinstance(node, ast.Attribute):
            end = node.end_col_offset or 0
            return (node.end_lineno or 0) - self.top, end - len(node.attr.encode())
        return node.lineno - self.top, node.col_offset

    def namespace(self, node: ast.expr, written: str | None) -> Ref:
        """Lowers `vars(x)` or `x.__dict__`, in which the key `written` is set, if any."""
        if isinstance(node, ast.Attribute):
            owner: Ref | None = self.lower(node.value)
        else:
            assert isinstance(node, ast.Call)
            owner = self.lower(node.args[0]) if node.args else None
        if written is not None:
            reflection.notice_namespace(self, node, owner, written)
        return self.add(t.Namespace(UNKNOWN if owner is None else owner))

    def only_read(self, node: ast.expr) -> Ref:
        return self.namespace(node, None) if reflection.is_namespace(node) else self.lower(node)

    def _narrowed(self, node: ast.expr, plain: Ref) -> Ref:
        if self.paths and (path := path_of(node)) in self.paths.get(path.partition(".")[0], ()):
            narrowed = self.flow.get(path)
            return plain if narrowed == UNBOUND else narrowed
        return plain

    def _name(self, node: ast.Name) -> Ref:
        name = self.mangled(node.id)
        value = self.read(name)
        if not self.file.is_judged:
            return value
        left, when = self.left_unbound.get(name), NOW
        if left and left.value == self.flow.get(name):
            is_reached = left.exits == self.exits and self.is_reached_from(left.guard)
            when = left.when if is_reached or left.value == UNBOUND else NOW
        if self.lambda_names is not None or self.in_generator or name in self.shared:
            when = LATER
        if when > LATER:
            del self.left_unbound[name]
        elif name not in self.unit.for_type_checkers:
            # A lambda reads late what the code around it has bound.
            is_closed_over = self.lambda_names is not None and self.flow.get(name) != UNBOUND
            term = self.terms[value]
            has_no_value = type(term) is t.Declared and term.value == t.NOTHING
            if is_closed_over or not (type(term) in MAY_BE_FREE or has_no_value):
                return value
        self.claim(NameSite(value, self.name_place(node), self.guard, name, when))
        return value

    def _constant(self, node: ast.Constant) -> Ref:
        value = node.value
        if isinstance(value, str) and self.in_annotation:
            try:
                [statement] = parse(f"({value})").body
            except (Unreadable, ValueError):
                return UNKNOWN
            return self.annotation(getattr(statement, "value", None), evaluated=False)
        if isinstance(value, str | bytes) and len(value) > LONGEST_KEPT_TEXT:
            return self.add(t.Display(type(value).__name__))
        return self.add(t.Constant(value, type(value).__name__))

    def _attribute(self, node: ast.Attribute) -> Ref:
        if node.attr == "__dict__":
            return self.namespace(node, None if self.kind == "function" else DYNAMIC)
        reads = node.attr in reflection.READERS
        receiver = self.only_read(node.value) if reads else self.lower(node.value)
        term = self.add(t.Attribute(receiver, self.mangled(node.attr)))
        if self.is_deferred:
            self.unit.sites.append(
                AttributeSite(term, self.name_place(node), self.guard, deferred=True)
            )
        else:
            self.claim(AttributeSite(term, self.name_place(node), self.guard))
        return self._narrowed(node, term)

    def _call(self, node: ast.Call) -> Ref:
        name = last_name(node.func)
        if name in ("vars", "globals", "locals") and reflection.is_namespace(node):
            is_of_object = bool(node.args) and self.kind == "function"
            return self.namespace(node, None if is_of_object else DYNAMIC)
        in_annotation, self.in_annotation = self.in_annotation, False
        callee, guard = self.lower(node.func), self.guard
        if len(node.args) > 1 and (errors := expected_errors(node, classes=1)):
            self.guard = self.add_guard(Guard(guard, catches=tuple(errors)))
        if name == "cast" and len(node.args) == 2:
            arguments: tuple[Ref, ...] = self._type(node.args[0]), self.lower(node.args[1])
        elif name in ("map", "filter") and len(node.args) == 2:
            items = self._argument(node.args[1], callee, node)
            arguments = self._argument(node.args[0], callee, node, items), items
        else:
            arguments = tuple([self._argument(argument, callee, node) for argument in node.args])
        keywords = tuple([self._keyword(name, each, callee, arguments) for each in node.keywords])
        if self.guard != guard:
            # A function that is handed to `assertRaises` runs under it.
            self.unit.conditional.update(dict.fromkeys(arguments[1:], self.guard))
        self.in_annotation, self.guard = in_annotation, guard
        call = t.Call(callee, arguments, keywords)
        term = self.calls[node] = self.add(call)
        places = tuple([self.place(k.lineno, k.col_offset) for k in node.keywords])
        self.claim(CallSite(term, self.name_place(node.func), self.guard, name, places))
        if name in reflection.NOTICED:
            reflection.notice_call(self, node, name, call)
        elif type(node.func) is ast.Call and last_name(node.func.func) == "wraps" and arguments:
            reflection.store(self, arguments[0], DYNAMIC, UNKNOWN)
        elif name == "isinstance" and len(arguments) == 2:
            self.widen(node.args[0], arguments[1])
        return self._narrowed(node, term)

    def _argument(self, node: ast.expr, callee: Ref, call: ast.Call, over: Ref = t.NOTHING) -> Ref:
        if type(node) is ast.Lambda:
            keywords = tuple(keyword.arg or "" for keyword in call.keywords)
            item = over if over == t.NOTHING else self.add(t.Item(over))
            return self._lambda(node, self.add(t.Handed(callee, keywords, item)), callee)
        if type(node) is ast.GeneratorExp and last_name(call.func) not in CONSUMERS:
            return self._comprehension(node, callee)
        # An object's dictionary is handed to a function to be read, `globals()` often to be filled.
        is_read = last_name(call.func) not in ("exec", "eval") and not reflection.is_scope(node)
        return self.only_read(node) if is_read else self.lower(node)

    def _keyword(
        self, name: str, node: ast.keyword, callee: Ref, arguments: tuple[Ref, ...]
    ) -> tuple[str, Ref]:
        if node.arg is None:
            return "", self._spread(node.value)
        if node.arg == "key" and type(node.value) is ast.Lambda and name in ORDERING:
            over = arguments or t.operands(self.terms[callee])
            item = self.add(t.Item(over[0])) if len(over) == 1 else t.NOTHING
            first = UNKNOWN if item == t.NOTHING else self.add(t.Handed(callee, ("key",), item))
            return node.arg, self._lambda(node.value, first)
        return node.arg, (self._type if name == "TypeVar" else self.lower)(node.value)

    def _spread(self, mapping: ast.expr) -> Ref:
        term = self.only_read(mapping)
        self.use("spread", mapping, term)
        return term

    def _type(self, node: ast.expr) -> Ref:
        is_text = isinstance(node, ast.Constant)
        return self.annotation(node, evaluated=False) if is_text else self.lower(node)

    def _subscript(self, node: ast.Subscript) -> Ref:
        receiver = self.only_read(node.value)
        in_annotation = self.in_annotation
        if in_annotation and (name := last_name(node.value)) in ("Literal", "L", "Annotated"):
            if name == "Annotated" and isinstance(node.slice, ast.Tuple) and node.slice.elts:
                annotated = self.lower(node.slice.elts[0])
                self.in_annotation = False
                for extra in node.slice.elts[1:]:
                    self.lower(extra)
                self.in_annotation = True
                return annotated
            self.in_annotation = False
        index = self.lower(node.slice)
        self.in_annotation = in_annotation
        term = self.add(t.Index(receiver, index))
        self.use("subscript", node, term)
        return self._narrowed(node, term)

    def _sequence(self, node: ast.List | ast.Tuple | ast.Set) -> Ref:
        items = tuple([self.lower(item) for item in node.elts])
        return self.add(t.Display(type(node).__name__.lower(), items))

    def _dict(self, node: ast.Dict) -> Ref:
        items: list[Ref] = []
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                self._spread(value)
            items += (UNKNOWN, UNKNOWN) if key is None else (self.lower(key), self.lower(value))
        return self.add(t.Display("dict", tuple(items)))

    def _starred(self, node: ast.Starred) -> Ref:
        items = self.lower(node.value)
        self.use("iterate", node.value, items)
        return self.add(t.Spread(items))

    def _parts(self, node: ast.AST) -> tuple[Ref, ...]:
        return tuple([self.lower(c) for c in ast.iter_child_nodes(node) if isinstance(c, ast.expr)])

    def _other(self, node: ast.expr) -> Ref:
        return self.add(t.Opaque(self._parts(node)))

    def _built_in(self, node: ast.JoinedStr | ast.Slice) -> Ref:
        kind = "slice" if isinstance(node, ast.Slice) else "str"
        return self.add(t.Display(kind, self._parts(node)))

    def _binary(self, node: ast.BinOp) -> Ref:
        left = self.lower(node.left)
        right = self.only_read(node.right)
        if self.in_annotation and self.evaluated and self.file.is_judged:
            self._union_of_text(node, left, right)
        return self._operation(node, OPERATORS[type(node.op)], left, right)

    def _union_of_text(self, node: ast.BinOp, *refs: Ref) -> None:
        """In an annotation a string stands for a class, but the interpreter gets the string."""
        texts = [getattr(each, "value", None) for each in (node.left, node.right)]
        if any(isinstance(text, str) for text in texts):
            left, right = (
                self.add(t.Constant(text, "str")) if isinstance(text, str) else ref
                for text, ref in zip(texts, refs, strict=True)
            )
            self.in_annotation = False
            self._operation(node, OPERATORS[type(node.op)], left, right)
            self.in_annotation = True

    def _operation(self, node: ast.expr, method: str, left: Ref, right: Ref) -> Ref:
        term = self.add(t.Operation(method, left, right))
        if method not in ("eq", "ne"):
            self.use("operate", node, term)
        return term

    def _unary(self, node: ast.UnaryOp) -> Ref:
        operand = self.lower(node.operand)
        if isinstance(node.op, ast.Not):
            self.note_test(node.operand, operand)
            return self.add(t.Truth((operand,)))
        return self.add(t.Operation(OPERATORS[type(node.op)], operand))

    def _compare(self, node: ast.Compare) -> Ref:
        parts = (self.lower(node.left), *map(self.only_read, node.comparators))
        if len(node.ops) > 1:
            return self.add(t.Opaque(parts))
        if isinstance(node.ops[0], ast.Eq | ast.NotEq):
            self.note_test(node.left, parts[0])
            self.note_test(node.comparators[0], parts[1])
        elif isinstance(node.ops[0], ast.In | ast.NotIn):
            self.use("search", node.comparators[0], parts[1])
        if method := OPERATORS.get(type(node.ops[0])):
            return self._operation(node, method, parts[0], parts[1])
        if isinstance(node.left, ast.Constant) and isinstance(node.left.value, str):
            [among] = node.comparators
            lists_names = isinstance(among, ast.Call) and last_name(among.func) == "dir"
            if lists_names or reflection.is_namespace(among):
                self.notes.probed.add(node.left.value)
        return self.add(t.Truth(parts, type(node.ops[0]).__name__))

    def _boolean(self, node: ast.BoolOp) -> Ref:
        goes_on_if = isinstance(node.op, ast.And)
        outer, guard, ends, options = self.flow, self.guard, [], []
        for value in node.values:
            term = self.lower(value)
            last = value is node.values[-1]
            options.append(term if goes_on_if or last else self.add(t.NotNone(term)))
            ends.append(self.flow.since(outer))
            if not last:
                self.note_test(value, term)
                self.branch()
                # What follows `getattr(x, "a", None) or` is for an `x` of another shape.
                is_probe = isinstance(value, ast.Call) and last_name(value.func) == "getattr"
                self.assume(value, goes_on_if or is_probe)
                self.guard = self.guard_by(value, term, goes_on_if)
        self.flow, self.guard = outer, guard
        outer.join(ends, self.merge)
        return self.either(*options)

    def _conditional(self, node: ast.IfExp) -> Ref:
        test, guard, ends, options = self.condition(node.test), self.guard, [], []
        for value, holds in ((node.body, True), (node.orelse, False)):
            outer = self.branch()
            self.assume(node.test, holds)
            self.guard = self.guard_by(node.test, test, holds)
            options.append(self.lower(value))
            ends.append(self.flow)
            self.flow, self.guard = outer, guard
        self.flow.join(ends, self.merge)
        either = self.either(*options)
        self.unit.conditional[either] = self.add_guard(Guard(guard, test))
        return either

    def _named(self, node: ast.NamedExpr) -> Ref:
        value = self.lower(node.value)
        if self.lambda_names is not None:
            self.lambda_names.add(node.target.id)
        self.bind(node.target.id, value)
        return value

    def _await(self, node: ast.Await) -> Ref:
        value = self.lower(node.value)
        self.use("await", node.value, value)
        return self.add(t.Awaited(value))

    def _yield(self, node: ast.Yield | ast.YieldFrom) -> Ref:
        value = self.lower(node.value) if node.value else self.add(t.Constant(None, "NoneType"))
        if self.lambda_names is None:
            self.is_generator = True
            is_each = isinstance(node, ast.YieldFrom)
            self.unit.yields.append(self.add(t.Item(value)) if is_each else value)
        return UNKNOWN


_LOWERERS: dict[type[ast.AST], Callable[[Expressions, Any], Ref]] = {
    ast.Name: Expressions._name,
    ast.Constant: Expressions._constant,
    ast.Attribute: Expressions._attribute,
    ast.Call: Expressions._call,
    ast.Subscript: Expressions._subscript,
    ast.Dict: Expressions._dict,
    ast.Starred: Expressions._starred,
    ast.BinOp: Expressions._binary,
    ast.UnaryOp: Expressions._unary,
    ast.Compare: Expressions._compare,
    ast.BoolOp: Expressions._boolean,
    ast.IfExp: Expressions._conditional,
    ast.NamedExpr: Expressions._named,
    ast.Lambda: Expressions._lambda,
    ast.Await: Expressions._await,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), Expressions._sequence),
    **dict.fromkeys((ast.JoinedStr, ast.Slice), Expressions._built_in),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), Expressions._yield),
    **dict.fromkeys(Comprehension.__args__, Expressions._comprehension),
}
