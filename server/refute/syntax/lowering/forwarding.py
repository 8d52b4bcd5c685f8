"""Tells whether a function does nothing with its `**kwargs` but hand them on."""

import ast
from collections.abc import Mapping

from refute.syntax.summary import Forwarding
from refute.syntax.terms import Ref

LOOKUPS = frozenset({"pop", "get", "setdefault"})
READS = frozenset({"keys", "items", "values", "get", "len", "set", "list", "sorted", "bool"})
Function = ast.FunctionDef | ast.AsyncFunctionDef


def forwarding(
    function: Function, lines: list[str], terms: Mapping[ast.Call, Ref]
) -> Forwarding | None:
    assert function.args.kwarg
    name = function.args.kwarg.arg
    star = function.args.vararg.arg if function.args.vararg else None
    calls: list[ast.Call] = []
    taken: set[str] = set()
    adds, keeps_positions = False, True
    parents = _parents(function, lines, name, star or name)
    returned = _returned_function(function)
    inner_nodes = set(ast.walk(returned)) if returned else set()
    refusals = [n for n in parents if isinstance(n, ast.If) and _refuses_rest(n, name)]
    for node in [inner for refusal in refusals for s in refusal.body for inner in ast.walk(s)]:
        parents.pop(node, None)
    for node, parent in parents.items():
        if not isinstance(node, ast.Name) or node.id not in (name, star):
            continue
        above = parents.get(parent)
        if node.id == name and not isinstance(node.ctx, ast.Load):
            return None
        if node.id == star:
            keeps_positions &= _leaves_positions(node, parent)
            continue
        match parent, above:
            case ast.keyword(None), ast.Call() if above in terms or above in inner_nodes:
                calls += [] if _only_describes(above) else [above]
            case ast.Attribute(_, method), ast.Call(_, [ast.Constant(str(key)), *_]) if (
                method in LOOKUPS
            ):
                adds |= method == "setdefault"
                # Reading a key leaves it in, but shows that the author expects it.
                taken.add(key)
            case ast.Subscript(_, ast.Constant(str(key)), context), _:
                adds |= isinstance(context, ast.Store)
                taken.add(key)
            case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()]), _:
                taken.add(key)
            case ast.Attribute(_, "update"), ast.Call():
                adds = True
            case ast.If() | ast.UnaryOp(ast.Not()) | ast.FormattedValue(), _:
                pass
            case (ast.BoolOp(), ast.If()) | (ast.For() | ast.comprehension() | ast.Compare(), _):
                pass
            case (ast.Attribute(_, word), _) | (ast.Call(ast.Name(word)), _) if word in READS:
                pass
            case ast.Subscript(_, _, ast.Load() | ast.Store() as context), _:
                adds |= isinstance(context, ast.Store)
            case _:
                return None
    if returned and calls and inner_nodes.issuperset(calls):
        is_sure = _Paths(calls, name).always_forward(returned.body)
        return (
            Forwarding((), frozenset(taken), adds, False, False, returned.name) if is_sure else None
        )
    if not inner_nodes.isdisjoint(calls) or not _Paths(calls, name).always_forward(function.body):
        return None
    forwards = tuple(terms[call] for call in calls)
    return Forwarding(forwards, frozenset(taken), adds, keeps_positions, bool(refusals))


def _returned_function(function: Function) -> Function | None:
    """The inner function that the body defines and returns, if that is its only way out."""
    match function.body:
        case [
            *before,
            ast.FunctionDef(name, decorator_list=[]) as inner,
            ast.Return(ast.Name(given)),
        ]:
            leaves = any(isinstance(n, ast.Return) for each in before for n in ast.walk(each))
            return inner if name == given and not leaves and not inner.args.kwarg else None
    return None


def _parents(function: Function, lines: list[str], *words: str) -> dict[ast.AST, ast.AST]:
    """Of the nodes in the statements that have one of `words`."""
    numbers = range(function.lineno, (function.end_lineno or 0) + 1)
    having = {number for number in numbers for word in words if word in lines[number - 1]}
    parents: dict[ast.AST, ast.AST] = {}
    pending: list[ast.AST] = [function]
    for node in pending:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                decorators = getattr(child, "decorator_list", None) or [child]
                if having.isdisjoint(range(decorators[0].lineno, (child.end_lineno or 0) + 1)):
                    continue
            parents[child] = node
            pending.append(child)
    return parents


def _refuses_rest(branch: ast.If, name: str) -> bool:
    """Whether it is `if kwargs: raise …`."""
    is_test = isinstance(branch.test, ast.Name) and branch.test.id == name
    is_straight = all(isinstance(s, ast.Assign | ast.Raise) for s in branch.body)
    return is_test and is_straight and isinstance(branch.body[-1], ast.Raise)


def _leaves_positions(node: ast.Name, parent: ast.AST) -> bool:
    return isinstance(node.ctx, ast.Load) and not isinstance(parent, ast.Attribute)


def _only_describes(call: ast.Call) -> bool:
    """`signature.bind(*args, **kwargs)` refuses no more than the function itself would."""
    return isinstance(call.func, ast.Attribute) and call.func.attr in ("bind", "bind_partial")


class _Paths:
    def __init__(self, calls: list[ast.Call], name: str) -> None:
        self.calls = calls
        self.name = name

    def always_forward(self, statements: list[ast.stmt]) -> bool:
        is_used = self.calls or any(map(self._refuses, statements))
        return bool(is_used) and self._block(statements) is True

    def _refuses(self, statement: ast.stmt) -> bool:
        return isinstance(statement, ast.If) and _refuses_rest(statement, self.name)

    def _block(self, statements: list[ast.stmt]) -> bool | None:
        """True if every way out forwards or raises, False if one does not, None if it goes on."""
        for statement in statements:
            if (outcome := self._statement(statement)) is not None:
                return outcome
        return None

    def _statement(self, statement: ast.stmt) -> bool | None:
        match statement:
            case ast.Raise():
                return True
            case ast.If(test, body, orelse):
                if self._forwards(test) or self._refuses(statement):
                    return True
                # A branch for the case of no keywords at all does not concern us.
                outcomes = {
                    self._block(orelse),
                    True if self._needs_none(test) else self._block(body),
                }
                return False if False in outcomes else None if None in outcomes else True
            case ast.With(items, body) | ast.AsyncWith(items, body):
                return any(map(self._forwards, items)) or self._block(body)
            case ast.Try(body, _, orelse):
                return self._block(body + orelse)
            case ast.For(_, head, body) | ast.AsyncFor(_, head, body) | ast.While(head, body):
                # A retry loop runs at least once.
                return self._forwards(head) or self._block(body)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return None
        if self._forwards(statement):
            return True
        return False if any(isinstance(n, ast.Return) for n in ast.walk(statement)) else None

    def _forwards(self, node: ast.AST) -> bool:
        match node:
            case ast.Lambda():
                return False
            case ast.IfExp(test, body, orelse):
                return self._forwards(test) or (self._forwards(body) and self._forwards(orelse))
            case ast.BoolOp(_, values):
                return self._forwards(values[0])
        return node in self.calls or any(map(self._forwards, ast.iter_child_nodes(node)))

    def _needs_none(self, test: ast.expr) -> bool:
        match test:
            case ast.UnaryOp(ast.Not(), ast.Name(name)):
                return name == self.name
            case ast.BoolOp(ast.And(), values):
                return any(map(self._needs_none, values))
        return False
