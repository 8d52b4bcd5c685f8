"""Compiles the project's code again, with mocks where its surroundings would stop it."""

from __future__ import annotations
import __future__

import ast
import contextlib
import copy
import functools
import inspect
import linecache
from collections.abc import Iterator
from types import CodeType
from typing import Any

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
EXCUSED, MOCK, ANSWER = "__refute_excused__", "__refute_mock__", "__refute_answer__"
"""The built-ins that rewritten code calls."""
Answers = tuple[tuple[Any, ...], ...]
"""Each holds an expression's line, column, end line and end column, and the code for its value."""


def tolerant(body: list[ast.stmt], imports_only: bool = False) -> list[ast.stmt]:
    """A statement that fails, and is excused, binds mocks instead."""
    for statement in body:
        if isinstance(statement, (ast.If, ast.With)) or imports_only:
            for part in ("body", "orelse") * (not isinstance(statement, ast.ClassDef)):
                setattr(statement, part, tolerant(getattr(statement, part, []), imports_only))
    wanted = IMPORTS if imports_only else ast.stmt
    return [_guarded(each) if isinstance(each, wanted) else each for each in body]


def _guarded(statement: ast.stmt) -> ast.stmt:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    if is_text or getattr(statement, "module", "") == "__future__":
        return statement
    lines = ["try: pass", "except BaseException:", f" if not {EXCUSED}(): raise"]
    lines += [f" {target} = {MOCK}()" for target in _targets(statement)]
    lines += [f" return {MOCK}()"] * isinstance(statement, ast.Return)
    guard: Any = _placed(ast.parse("\n".join(lines)).body[0], statement)
    guard.body = [statement]
    if isinstance(statement, FUNCTIONS) and statement.decorator_list:
        bare = copy.copy(statement)
        bare.decorator_list = []
        guard.handlers[0].body.append(bare)
    return guard  # type: ignore[no-any-return]


def _targets(node: ast.AST) -> Iterator[str]:
    """The names that a statement binds, and the attributes of `self`."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        yield node.name
    elif isinstance(node, ast.alias):
        yield from {node.asname or node.name.partition(".")[0]} - {"*"}
    elif isinstance(node, ast.Name):
        yield from [node.id] * isinstance(node.ctx, ast.Store)
    elif isinstance(node, ast.Attribute):
        is_own = isinstance(node.ctx, ast.Store) and getattr(node.value, "id", "") == "self"
        yield from [f"self.{node.attr}"] * is_own
    elif not isinstance(node, ast.expr) or isinstance(node, (ast.Tuple, ast.List)):
        for child in ast.iter_child_nodes(node):
            yield from _targets(child)


def _placed(new: ast.AST, old: ast.AST) -> ast.AST:
    for node in ast.walk(new):
        ast.copy_location(node, old)
    return new


class _Answering(ast.NodeTransformer):
    def __init__(self, answers: Answers) -> None:
        self._answers = {each[:4]: each[4] for each in answers}

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr):
            return node
        value = self._answers.get(
            (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)
        )
        if value is None:
            return node
        answer: Any = _placed(ast.parse(f"{ANSWER}({value})", mode="eval").body, node)
        call = node.value if isinstance(node, ast.Await) else node
        if isinstance(call, ast.Call):  # Its arguments are still worked out.
            answer.args, answer.keywords = answer.args + call.args, call.keywords
        return answer


@contextlib.contextmanager
def rewritten(functions: dict[Any, Answers | None]) -> Iterator[None]:
    """One with answers goes on past a failed import. One with None goes on past any statement."""
    originals = {function: function.__code__ for function in functions}
    try:
        for function, code in originals.items():
            function.__code__ = _recompiled(code, code.co_filename, functions[function])
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code


@functools.lru_cache(maxsize=16)
def _recompiled(code: CodeType, file: str, answers: Answers | None) -> CodeType:
    start = code.co_firstlineno - 1
    text = "".join(inspect.getblock(linecache.getlines(file)[start:]))
    # It keeps its place in the file, and its class, which private names and `super()` need.
    owners = (each.name for each in _classes(file) if each.lineno <= start <= each.end_lineno)
    head = f"class {next(owners, '_')}:" * text[:1].isspace()
    tree = ast.parse(head + "\n" * start + text)
    node = next(each for each in ast.walk(tree) if isinstance(each, FUNCTIONS))
    node.body = tolerant(node.body, imports_only=answers is not None)
    flags = code.co_flags & __future__.annotations.compiler_flag
    codes = [compile(_Answering(answers or ()).visit(tree), file, "exec", flags, dont_inherit=True)]
    for each in codes:
        codes += filter(inspect.iscode, each.co_consts)
    fitting = (c for c in codes if (c.co_name, c.co_freevars) == (code.co_name, code.co_freevars))
    return next(fitting, code)


@functools.cache
def _classes(file: str) -> list[Any]:
    """Inner ones first."""
    tree = ast.parse("".join(linecache.getlines(file)))
    return [each for each in ast.walk(tree) if isinstance(each, ast.ClassDef)][::-1]
