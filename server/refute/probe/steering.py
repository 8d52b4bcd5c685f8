"""Takes a call past the tests that its surroundings decide: a row that exists, a token that holds.

As a unit test would, it puts a mock or a constant in the place of one expression after another.
The function's plain arguments stay as they are.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from refute.probe.executor import Answers, Outcome
from refute.probe.shapes import Signature
from refute.probe.targets import Target

MOCK = "__refute_mock__()"  # See `guest/prober/rewriting.py`.
ASKS_OF_OBJECTS = frozenset({"builtins.isinstance", "builtins.hasattr", "builtins.getattr"})
OF_PLAIN_VALUES = frozenset(dir(str) + dir(list))
COLLABORATORS = frozenset({"object", "mock", "any"})
LEFT_ALONE = ast.Raise | ast.ExceptHandler | ast.JoinedStr | ast.Lambda


class _Site(NamedTuple):
    place: tuple[int, int, int, int]
    values: list[str]
    test: ast.AST | None
    """The condition that it is part of."""
    needs_mock: bool
    """It may be computed from the arguments, unless its line used a mock."""


def steered(
    target: Target, signature: Signature, run: Callable[[Answers], Outcome]
) -> Iterator[tuple[Answers, Outcome]]:
    """Each set of answers that takes the call further than those before it."""
    plain = {p.name for p in signature.parameters if p.shape.kinds.isdisjoint(COLLABORATORS)}
    sites = sorted(_sites(target, plain), key=lambda site: site.place[2:], reverse=True)
    seen: set[object] = set()

    def onwards(answers: Answers, latest: _Site | None = None) -> Iterator[tuple[Answers, Outcome]]:
        outcome = run(answers)
        last = outcome.first_raised or next(filter(target.holds, reversed(outcome.lines)), 0)
        news = {(each, outcome.end) for each in (*target.statements_run(outcome), last)}
        if news <= seen:
            # In `a and b`, nothing comes of one answer without the other.
            nexts = (
                [s for s in sites if s.test is latest.test and s.place[:2] > latest.place[2:]]
                if latest and latest.test
                else []
            )
        else:
            seen.update(news)
            yield answers, outcome
            # First where it failed, and then from the last test backwards.
            failed = 0 if target.returned(outcome) and not outcome.first_raised else last
            nexts = sorted(
                sites, key=lambda s: (not s.place[0] <= failed <= s.place[2], not s.test)
            )
        taken = {each[:4] for each in answers}
        for site in nexts:
            lines = outcome.on_mocks if site.needs_mock else outcome.reached
            for value in site.values if site.place[0] in lines and site.place not in taken else ():
                yield from onwards((*answers, (*site.place, value)), site)

    return onwards(())


def _sites(target: Target, plain: set[str]) -> Iterator[_Site]:
    own = target.definition.bindings if target.definition else {}
    pending: list[tuple[ast.AST, ast.AST, ast.AST | None]] = [
        (s, target.node, None) for s in target.node.body
    ]
    for node, parent, within in pending:
        if isinstance(node, LEFT_ALONE):
            continue
        test = getattr(node, "test", None) or getattr(node, "iter", None)
        pending += (
            (each, node, each if each is test else within) for each in ast.iter_child_nodes(node)
        )
        if isinstance(node, ast.expr) and (read := _read_by(node, parent)):
            dotted, root = target.dotted(read), _root(read)
            is_standard = dotted.partition(".")[0] in sys.stdlib_module_names
            is_pure = is_standard and dotted not in ASKS_OF_OBJECTS and not target.does_io(read)
            is_local = isinstance(node, ast.Name) and root in own
            if root and root not in plain and (within or not is_local):
                place = node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0
                needs_mock = is_pure or is_local or getattr(read, "attr", "") in OF_PLAIN_VALUES
                yield _Site(place, _values(node, parent), within, needs_mock)


def _read_by(node: ast.expr, parent: ast.AST) -> ast.expr | None:
    """What a call calls, or the whole of a read of some state."""
    match node:
        case ast.Await(value=ast.Call(func=callee)) | ast.Call(func=callee):
            return None if isinstance(parent, ast.Await) else callee
        case ast.Attribute() | ast.Subscript() | ast.Name() if isinstance(node.ctx, ast.Load):
            return None if isinstance(parent, ast.Attribute | ast.Call | ast.Return) else node
    return None


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _values(node: ast.expr, parent: ast.AST) -> list[str]:
    match parent:
        case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            return [MOCK, "None"]
        case ast.Compare(ops=[ast.In() | ast.NotIn()], left=left, comparators=[among]):
            listed = getattr(among, "elts", [])[:1]
            return list(map(ast.unparse, listed)) if node is left else [MOCK, "()"]
        case ast.Compare(ops=[operator], left=left, comparators=[right]):
            other = ast.unparse(right if node is left else left)
            is_equation = isinstance(operator, ast.Eq | ast.NotEq)
            return [other, "None"] if is_equation else [f"({other}) + 1", f"({other}) - 1"]
        case ast.Assign() | ast.AnnAssign() | ast.If() | ast.BoolOp() | ast.UnaryOp() | ast.While():
            return [MOCK, "None"]
    return [MOCK]
