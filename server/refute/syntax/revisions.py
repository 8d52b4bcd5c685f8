"""Which parts of a file an edit has changed, as far as other files can tell."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from types import UnionType

from refute.syntax.bodies import unit_of
from refute.syntax.lowering import Functions, summarise
from refute.syntax.reads import ASSIGNED
from refute.syntax.summary import Summary, Target, has_variable
from refute.syntax.terms import ClassDef, FunctionDef, last_name
from refute.syntax.text import Source, Unreadable
from refute.syntax.word_roles import words_of


@dataclass
class Revision:
    scopes: set[str] = field(default_factory=set)
    """The changed functions and classes, as `Class.method.`."""
    added: set[str] = field(default_factory=set)
    """The new names of the module."""
    words: set[str] = field(default_factory=set)
    """Those in the changed and new code."""
    changes_notes: bool = False


def revision(
    old: Source, new: Source, target: Target, summary: Callable[[Source, Functions], Summary]
) -> Revision | None:
    """None if the module's own code has changed, apart from binding new names plainly."""
    functions: Functions = {}
    versions = _Version(old), _Version(new)
    try:
        before = summary(old, functions)
        after = rest = summary(new, functions)
        added = after.unit.bound.keys() - _words(old.text)
        additions = _taken_out(new.tree, added) if added else []
        if additions:
            rest = summarise(new, target, False, False, functions)
    except Unreadable:
        return None
    module = rest.unit
    if not before.unit.means_the_same(module, module) or module.is_dynamic != after.unit.is_dynamic:
        return None
    if has_variable([module], module.mutated ^ after.unit.mutated):
        return None
    found = Revision(added=added, changes_notes=before.notes != after.notes)
    words, assigned = set[str](), set[str]()
    for node in additions:
        top = (getattr(node, "decorator_list", None) or [node])[0].lineno
        words |= _words(versions[1].take(top, (node.end_lineno or top) - top))
    for body in after.unit.bodies:
        assigned |= body.stored if last_name(after.unit.terms, body.definition) in added else set()
    pending = [("", before.unit, 0, module, 0)]
    for outer, was, old_top, now, new_top in pending:
        for number, (first, second) in enumerate(zip(was.bodies, now.bodies, strict=True)):
            term = was.terms[first.definition]
            assert isinstance(term, FunctionDef | ClassDef)
            name = f"{outer}{term.name}."
            tops = old_top + was.lines[number], new_top + now.lines[number]
            if type(term) is ClassDef and unit_of(first).means_the_same(unit_of(second), module):
                pending.append((name, unit_of(first), tops[0], unit_of(second), tops[1]))
                continue
            texts = {
                versions[0].take(tops[0], first.length),
                versions[1].take(tops[1], second.length),
            }
            if len(texts) > 1 or type(term) is ClassDef:
                found.scopes.add(name)
                words = words.union(*map(_words, texts))
                assigned |= first.stored | second.stored
    elsewhere = set(versions[0].rest()) ^ set(versions[1].rest())
    found.words = words.union(assigned, [ASSIGNED + each for each in assigned])
    found.words.update(*map(_words, elsewhere))
    return found


def _taken_out(tree: ast.Module, names: set[str]) -> list[ast.stmt]:
    """Removes from the tree what does no more than bind one of the names, and gives that."""
    found, kept = list[ast.stmt](), list[ast.stmt]()
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            others = [a for a in node.names if (a.asname or a.name).split(".")[0] not in names]
            found += [node] * (len(others) < len(node.names))
            kept += [node] * bool(others)
            node.names = others
        else:
            name = _plainly_bound(node)
            (found if name in names and not name.startswith("__") else kept).append(node)
    tree.body = kept
    return found


def _plainly_bound(node: ast.stmt) -> str:
    """The name that it binds, if the module calls nothing for it and hands on no variable."""

    def has(parts: Iterable[ast.AST | None], kinds: type | UnionType) -> bool:
        return any(isinstance(each, kinds) for part in parts if part for each in ast.walk(part))

    match node:
        case ast.FunctionDef(name, given, _, []) | ast.AsyncFunctionDef(name, given, _, []):
            return name * (not has([*given.defaults, *given.kw_defaults], ast.Name))
        case ast.ClassDef(name, bases, [], _, decorators):
            return name * (not has([*bases, *decorators], ast.Call))
        case ast.Assign([ast.Name(name)], value):
            return name * (not has([value], ast.Name | ast.Call))
    return ""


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
