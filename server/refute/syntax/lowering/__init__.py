"""Turns a syntax tree into a summary, in one pass that follows scopes and control flow."""

import ast

from refute.syntax.lowering import reflection
from refute.syntax.lowering.builder import File, Lowered
from refute.syntax.lowering.definitions import Scope, rebound_by_others
from refute.syntax.summary import Summary, Target
from refute.syntax.text import Source, Unreadable

Functions = dict[object, Lowered]
LAZY_ANNOTATIONS_SINCE = (3, 14)


def summarise(
    source: Source, target: Target, is_stub: bool, is_library: bool, functions: Functions | None
) -> Summary:
    """`functions` carries lowered functions from one version of a text to the next."""
    tree = source.tree
    lazy = is_stub or target.version >= LAZY_ANNOTATIONS_SINCE or _asks_for_lazy_annotations(tree)
    file = File(source.lines, target, is_stub, lazy, is_library, earlier=functions or {})
    scope = Scope(file, "module", 0)
    scope.evaluated = not is_stub and not is_library
    text = "\n".join(source.lines)
    scope.shared = rebound_by_others(text, "global")
    scope.unfollowed = set() if is_library else reflection.rebound_by_text(text)
    try:
        scope.run(tree.body)
    except RecursionError as error:
        raise Unreadable("nested too deeply to check") from error
    if functions is not None:
        functions.clear()
        functions.update(file.functions)
    unit = scope.finish().unit
    unit.rebound = frozenset(scope.shared)
    unit.is_dynamic |= scope.notes.writes_globals
    return Summary(unit, scope.notes, is_stub, lazy)


def _asks_for_lazy_annotations(tree: ast.Module) -> bool:
    futures = [
        s for s in tree.body[:8] if isinstance(s, ast.ImportFrom) and s.module == "__future__"
    ]
    return any(alias.name == "annotations" for statement in futures for alias in statement.names)
