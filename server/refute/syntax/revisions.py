"""Which parts of a file an edit has changed, as far as other files can tell."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field

from refute.syntax.bodies import unit_of
from refute.syntax.lowering import Functions, summarise
from refute.syntax.summary import Summary, Target, Unit
from refute.syntax.terms import ClassDef, FunctionDef
from refute.syntax.text import Source, Unreadable
from refute.syntax.word_roles import words_of


@dataclass
class Revision:
    scopes: set[str] = field(default_factory=set)
    """The changed functions and classes, as `Class.method.`."""
    added: set[str] = field(default_factory=set)
    """The new functions of the module."""
    words: set[str] | None = field(default_factory=set)
    """Those in the changed and new functions; None if there are changes elsewhere too."""
    changes_notes: bool = False


def revision(
    old: Source, new: Source, target: Target, summary: Callable[[Source, Functions], Summary]
) -> Revision | None:
    """None if the module's own code has changed, apart from getting plain new functions."""
    functions: Functions = {}
    try:
        before = summary(old, functions)
        after = rest = summary(new, functions)
        known = _words(old.text)
        added = [n for n in new.tree.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
        added = [node for node in added if node.name not in known and _is_plain(node)]
        if added:
            new.tree.body = [node for node in new.tree.body if node not in added]
            rest = summarise(new, target, False, False, functions)
    except Unreadable:
        return None
    if not before.unit.means_the_same(rest.unit) or _effects(before) != _effects(after):
        return None
    versions = _Version(old), _Version(new)
    found = Revision(added={n.name for n in added}, changes_notes=before.notes != after.notes)
    words = set[str]()
    for node in added:
        words |= _words(versions[1].take(node.lineno, (node.end_lineno or 0) - node.lineno))
    pending = [("", before.unit, 0, rest.unit, 0)]
    for outer, was, old_top, now, new_top in pending:
        for number, (first, second) in enumerate(zip(was.bodies, now.bodies, strict=True)):
            term = was.terms[first.definition]
            assert isinstance(term, FunctionDef | ClassDef)
            name = f"{outer}{term.name}."
            tops = old_top + was.lines[number], new_top + now.lines[number]
            if type(term) is ClassDef and unit_of(first).means_the_same(unit_of(second)):
                pending.append((name, unit_of(first), tops[0], unit_of(second), tops[1]))
                continue
            texts = {
                versions[0].take(tops[0], first.length),
                versions[1].take(tops[1], second.length),
            }
            if len(texts) > 1 or type(term) is ClassDef:
                found.scopes.add(name)
                words = words.union(first.stored, *map(_words, texts))
    found.words = words if versions[0].rest() == versions[1].rest() else None
    return found


def _is_plain(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether defining it does no more than bind a name that Python gives no meaning."""
    defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
    reads = any(isinstance(each, ast.Name) for default in defaults for each in ast.walk(default))
    return not (node.decorator_list or node.name.startswith("__") or reads)


def _effects(summary: Summary) -> object:
    """What the functions of a module show outside themselves."""
    unit: Unit = summary.unit
    return unit.mutated, unit.is_dynamic, [body.stored for body in unit.bodies if body.stored]


def _words(text: str) -> set[str]:
    return set(map(bytes.decode, words_of(text.encode(errors="replace"))))


class _Version:
    def __init__(self, source: Source) -> None:
        self._lines = source.lines
        self._left = list(source.lines)

    def take(self, top: int, length: int) -> str:
        self._left[top - 1 : top + length] = [""] * (length + 1)
        return "\n".join(self._lines[top - 1 : top + length])

    def rest(self) -> list[str]:
        return [line for line in self._left if line.strip()]
