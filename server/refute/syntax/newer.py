"""Reads syntax that is newer than refute's own Python, by asking the project's interpreter.

An engine needs one line: inside `with parsing_for(root):`, every `Source` and `parse` of
`syntax/text.py` reads the project's Python. Nothing is started until a text needs it.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import sys
import token
import tokenize
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from refute.finding import RefuteError
from refute.project.interpreters import NO_INTERPRETER
from refute.syntax.text import Unreadable, falling_back_on, syntax_error

if TYPE_CHECKING:
    from refute.environment.oracle import Oracle
    from refute.project.interpreters import Interpreter

NOT_FIELDS = ("lineno", "col_offset", "end_lineno", "end_col_offset", "code")
NEWER_BASES: dict[str, type[ast.AST]] = {
    "TypeAlias": ast.stmt,
    "TemplateStr": ast.expr,
    "Interpolation": ast.expr,
}


class NewerParser:
    """Each method is given what refute's own Python objected, and raises it if none knows more."""

    def __init__(self, oracle: Callable[[], Oracle]) -> None:
        self._oracle = oracle

    def parse(self, text: str, objection: Unreadable) -> ast.Module:
        tree: ast.Module = _node(self._ask("parse", text, objection)["tree"])
        _teach_unparse()
        return tree

    def tokens(self, lines: list[str], objection: Unreadable) -> list[tokenize.TokenInfo]:
        return [
            tokenize.TokenInfo(getattr(token, kind), text, tuple(start), tuple(end), "")
            for kind, text, start, end in self._ask("tokens", lines, objection)["tokens"]
        ]

    def _ask(self, job: str, text: object, objection: Unreadable) -> Any:
        try:
            oracle = self._oracle()
        except RefuteError as error:
            own = f"Python {sys.version_info.major}.{sys.version_info.minor}"
            reason = f"{objection}, to refute's own {own}; the project's was not asked: {error}"
            raise Unreadable(reason, objection.span) from error
        interpreter = oracle.installed.interpreter
        if interpreter.problem:
            reason = f"refute's own Python cannot parse it, and {NO_INTERPRETER} ({objection})"
            raise Unreadable(reason, objection.span)
        if interpreter.version[:2] <= sys.version_info[:2]:
            raise objection
        answer = oracle.ask_once(f"syntax.{job}", text)
        if "error" in answer:
            raise syntax_error(*answer["error"])
        if "failure" in answer:
            raise Unreadable(f"it needs {interpreter.label} to parse it: {answer['failure']}")
        return answer


@contextlib.contextmanager
def parsing_for(root: Path, python: str | Interpreter | None = None) -> Iterator[None]:
    """`python` is the interpreter or the user's name for it; by default the project decides."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def oracle() -> Oracle:
            from refute.environment.installed import Installed
            from refute.environment.oracle import Oracle

            return stack.enter_context(contextlib.closing(Oracle(Installed(_chosen(root, python)))))

        with falling_back_on(NewerParser(oracle)):
            yield


def _chosen(root: Path, python: str | Interpreter | None) -> Interpreter:
    from refute.environment.discovery import Interpreters
    from refute.project.interpreters import Interpreter
    from refute.project.settings import load_settings

    if isinstance(python, Interpreter):
        return python
    named, base = (python, None) if python else (load_settings(root).python, root)
    return Interpreters().choose(root, named, base, typed=bool(python))


def _node(plain: Any) -> Any:
    """The tree that `guest/oracle/syntax.py` sent."""
    if isinstance(plain, list):
        return [_node(item) for item in plain]
    if not isinstance(plain, dict):
        return plain
    name = plain.pop("")
    if name == "literal":
        return ast.literal_eval(plain["text"])
    kind = _node_class(name)
    node = kind.__new__(kind)
    vars(node).update({key: _node(value) for key, value in plain.items()})
    # So that `ast.walk` and `ast.dump` see the fields that this Python lacks, as `type_params`.
    if (fields := tuple(key for key in plain if key not in NOT_FIELDS)) != kind._fields:
        vars(node)["_fields"] = fields
    return node


@functools.cache
def _node_class(name: str) -> type[ast.AST]:
    return getattr(ast, name, None) or type(name, (NEWER_BASES.get(name, ast.AST),), {})


@functools.cache
def _teach_unparse() -> None:
    """`ast.unparse` has no public hook, and raises on an f-string that holds a backslash."""
    unparser: Any = getattr(ast, "_Unparser", None)
    if unparser is None:  # since 3.14, which can write all three
        return
    own_way = unparser.visit_JoinedStr
    unparser.visit_JoinedStr = lambda self, node: (
        self.write(node.code) if hasattr(node, "code") else own_way(self, node)
    )
    unparser.visit_TemplateStr = lambda self, node: self.write(node.code)
    if not hasattr(unparser, "visit_TypeAlias"):
        unparser.visit_TypeAlias = lambda self, node: self.fill(node.code)
