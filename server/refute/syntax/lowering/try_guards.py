"""What the handlers of a `try` are there for: to allow for an error, or only to hide it."""

import ast
from collections.abc import Iterator, Sequence

from refute.syntax.lowering.builder import last_name
from refute.syntax.lowering.errors import error_names
from refute.syntax.lowering.reflection import MUTATORS
from refute.syntax.summary import ANY_ERROR, Guard

LEAVES = frozenset({"exit", "_exit", "quit", "abort", "skip", "skipTest", "fail", "xfail"})
CATCH_ALLS = ("Exception", "BaseException")
ALARMS = ("warning", "error", "exception", "critical")
LOOKED_AHEAD = 3


def leaves(statements: list[ast.stmt]) -> bool:
    """Whether they end in a call that never returns."""
    call = last.value if type(last := statements[-1]) is ast.Expr else None
    return type(call) is ast.Call and last_name(call.func) in LEAVES


def guard_of(node: ast.Try | ast.TryStar, outer: int, following: Sequence[ast.stmt]) -> Guard:
    """`following` are the statements after the `try`, where a second way may stand."""
    catches: list[str] = []
    tolerates: list[str] = []
    hides = False
    for handler in node.handlers:
        names = error_names(handler.type)
        gives_up = isinstance(handler.body[-1], ast.Raise) or leaves(handler.body)
        if not _is_catch_all(handler.type):
            # One that gives up does not make the code work, but may be right for another version.
            (tolerates if gives_up else catches).extend(names)
        elif gives_up:
            tolerates += ["ImportError"] * _is_import_probe(node.body)
        elif _tries_another_way(node.body, handler, following):
            # Who logs a warning counts on the first way, so only another library excuses it.
            is_alarmed = _logs_an_alarm(handler)
            (tolerates if is_alarmed else catches).append(ANY_ERROR)
            catches += ["ImportError"] * is_alarmed
            hides |= is_alarmed
        else:
            hides = True
            catches += ["ImportError"] * _stands_in_for_import(node.body, handler)
            tolerates += [ANY_ERROR] * _is_mere_attempt(node.body, handler)
    return Guard(
        outer, catches=tuple(catches), tolerates=tuple(tolerates), hides=hides, is_try=True
    )


def suppressing(guard: Guard, body: list[ast.stmt]) -> Guard:
    """`with suppress(Exception)` is a catch-all whose handler is `pass`."""
    if ANY_ERROR not in guard.catches:
        return guard
    silent = ast.ExceptHandler(body=[ast.Pass()], type=None, name=None)
    return guard_of(ast.Try(body, [silent], [], []), guard.outer, [])


def _is_catch_all(classes: ast.expr | None) -> bool:
    parts = classes.elts if isinstance(classes, ast.Tuple) else [classes]
    return any(part is None or last_name(part) in CATCH_ALLS for part in parts)


def has_imports(statements: list[ast.stmt]) -> bool:
    return any(isinstance(statement, ast.Import | ast.ImportFrom) for statement in statements)


def _is_import_probe(body: list[ast.stmt]) -> bool:
    """Whether it does nothing but import, and set flags."""
    rest = [each for each in body if not isinstance(each, ast.Import | ast.ImportFrom)]
    is_flag = [
        isinstance(each, ast.Assign) and not isinstance(each.value, ast.Call) for each in rest
    ]
    return len(rest) < len(body) and all(is_flag)


def _stands_in_for_import(body: list[ast.stmt], handler: ast.ExceptHandler) -> bool:
    imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
    imported = {alias.asname or alias.name for each in imports for alias in each.names}
    return _is_import_probe(body) or not imported.isdisjoint(_bound(handler.body))


def _logs_an_alarm(handler: ast.ExceptHandler) -> bool:
    calls = [_call(each.value) for each in handler.body if isinstance(each, ast.Expr)]
    return any(call and last_name(call.func) in ALARMS for call in calls)


def _is_mere_attempt(body: list[ast.stmt], handler: ast.ExceptHandler) -> bool:
    """Whether one step is tried, and nothing at all is made of its failure."""
    if any(_has(each, ast.Call) or _mentions(each, {handler.name or ""}) for each in handler.body):
        return False
    return _steps(body) <= 1


def _steps(body: list[ast.stmt]) -> int:
    simple = (each for each in _flattened(body) if not hasattr(each, "body"))
    return sum(_has(each, ast.Call, ast.Attribute) for each in simple)


def _tries_another_way(
    body: list[ast.stmt], handler: ast.ExceptHandler, following: Sequence[ast.stmt]
) -> bool:
    """Whether the handler works on the same inputs to give what the `try` would have given."""
    statements = list(_flattened(handler.body))
    returns = any(isinstance(each, ast.Return) for each in _flattened(body))
    if returns and not isinstance(handler.body[-1], ast.Return | ast.Continue | ast.Break):
        statements += _flattened(following[:LOOKED_AHEAD])
    for statement in statements:
        value = getattr(statement, "value", None)
        if value is None or _mentions(value, {handler.name or ""}):
            continue
        if isinstance(statement, ast.Expr):
            is_second = _repeats_effect(body, value)
        else:
            is_second = _computes(value, body) and (
                returns if isinstance(statement, ast.Return) else _bind_alike(body, [statement])
            )
        if is_second and not _is_retry(statement, body, handler):
            return True
    return has_imports(body) and has_imports(handler.body) and _bind_alike(body, handler.body)


def _is_retry(statement: ast.stmt, body: list[ast.stmt], handler: ast.ExceptHandler) -> bool:
    """Whether it repeats one of the `try`'s statements, with inputs that have not changed."""
    written = ast.dump(statement)
    is_repeated = any(
        ast.dump(e) == written for e in _flattened(body) if type(e) is type(statement)
    )
    earlier = [each for each in _flattened(handler.body) if not hasattr(each, "body")]
    changed = _bound([each for each in earlier if each.lineno < statement.lineno])
    return is_repeated and set(changed).isdisjoint(_inputs([statement]))


def _bind_alike(some: list[ast.stmt], others: list[ast.stmt]) -> bool:
    return not set(_bound(some)).isdisjoint(_bound(others))


def _computes(value: ast.expr, body: list[ast.stmt]) -> bool:
    """Whether it works on an input of `body`, as opposed to giving a default or a message."""
    while isinstance(value, ast.Await):
        value = value.value
    if isinstance(value, ast.Constant | ast.Name | ast.Dict | ast.JoinedStr) or _has_message(value):
        return False
    works = [
        n
        for n in ast.walk(value)
        if isinstance(n, ast.Call | ast.Attribute | ast.Subscript | ast.BinOp)
    ]
    used = {name for each in works for name in _inputs([each])}
    return bool(used) and not used.isdisjoint(_inputs(body))


def _repeats_effect(body: list[ast.stmt], value: ast.expr) -> bool:
    """Whether a call is made for its effect with what one in the `try` was given."""
    call = _call(value)
    if call is None or _has_message(call) or last_name(call.func) in MUTATORS:
        return False
    tried = [c for each in body if isinstance(each, ast.Expr) and (c := _call(each.value))]
    for first in tried:
        given = [set(_inputs([*each.args, *each.keywords])) for each in (first, call)]
        is_same_owner = set(_inputs([first.func])) & set(_inputs([call.func]))
        if given[0] & given[1] or (len(body) == 1 and is_same_owner):
            return True
    return False


def _call(value: ast.expr) -> ast.Call | None:
    value = value.value if isinstance(value, ast.Await) else value
    return value if isinstance(value, ast.Call) else None


def _has_message(node: ast.expr) -> bool:
    texts = [each.value for each in ast.walk(node) if isinstance(each, ast.Constant)]
    return any(isinstance(text, str) and len(text.split()) > 1 for text in texts)


def _inputs(nodes: Sequence[ast.AST]) -> Iterator[str]:
    """The names that are read, apart from those of functions and classes that are called."""
    every = [each for node in nodes for each in ast.walk(node)]
    called = {each.func for each in every if isinstance(each, ast.Call)}
    return (each.id for each in every if isinstance(each, ast.Name) and each not in called)


def _has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def _mentions(node: ast.AST, names: set[str]) -> bool:
    return any(isinstance(each, ast.Name) and each.id in names for each in ast.walk(node))


def _flattened(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    pending: list[ast.AST] = list(statements)
    for node in pending:
        pending += [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
        if isinstance(node, ast.stmt):
            yield node


def _bound(statements: list[ast.stmt]) -> Iterator[str]:
    for node in (each for statement in statements for each in ast.walk(statement)):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield last_name(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
