"""Files and their scopes, as inference knows them from one edit to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from refute.syntax.bodies import may_have, unit_of
from refute.syntax.reads import ASSIGNED, NOTES, SCOPE, WHOLE, WORD, Node, invalidate
from refute.syntax.summary import CLASS, Body, CallSite, Edit, Notes, Store, Summary, Unit
from refute.syntax.terms import ClassDef, FunctionDef

if TYPE_CHECKING:
    from refute.semantic.inference.classes import SourceClass
    from refute.semantic.inference.frames import Frame
    from refute.semantic.inference.world import World


TEST_FILE = re.compile(r"[/\\](test_[^/\\]*|[^/\\]*_test|conftest|tests)\.py$")
SEARCHES_BEFORE_OPENING_ALL = 3


class Scope:
    """A module, class or function body."""

    __slots__ = ("body", "children", "cls", "definition", "file", "frames", "parent", "qualified")

    def __init__(self, file: File, parent: Scope | None, body: Body) -> None:
        self.file = file
        self.parent = parent
        self.body = body
        definition = parent.unit.terms[body.definition] if parent else None
        self.definition = definition if isinstance(definition, FunctionDef | ClassDef) else None
        self.qualified: str = file.module
        if parent and self.definition:
            self.qualified = f"{parent.qualified}.{self.definition.name}"
        self.children: dict[int, Scope] = {}
        self.frames: dict[int, Frame] = {}
        self.cls: SourceClass | None = None

    @property
    def unit(self) -> Unit:
        content = self.body.content
        return content if type(content) is Unit else unit_of(self.body)

    @property
    def function(self) -> FunctionDef:
        assert type(self.definition) is FunctionDef
        return self.definition

    @property
    def is_class(self) -> bool:
        return type(self.definition) is ClassDef

    @property
    def is_function(self) -> bool:
        return type(self.definition) is FunctionDef

    @property
    def part(self) -> str:
        """Its name in what is kept on disk, where a function includes all that lies in it."""
        if not (self.parent and self.definition):
            return self.file.path + SCOPE
        outer = self.parent
        while outer.parent and not outer.is_function:
            outer = outer.parent
        return outer.part if outer.is_function else f"{self.parent.part}{self.definition.name}."

    def child(self, number: int) -> Scope:
        if (found := self.children.get(number)) is None:
            found = self.children[number] = Scope(self.file, self, self.unit.bodies[number])
        return found

    def walk(self, word: str = "") -> Iterator[Scope]:
        """Itself and all in it. Those that lack `word` may be left out."""
        yield self
        for number, body in enumerate(self.unit.bodies):
            if may_have(body, word):
                yield from self.child(number).walk(word)

    def storing(self, name: str) -> Iterator[Scope]:
        """This scope, and those in it that lead to an assignment to the attribute `name`."""
        yield self
        for number, body in enumerate(self.unit.bodies):
            if name in body.stored:
                yield from self.child(number).storing(name)

    def stores(self, name: str) -> Iterator[tuple[Scope, Store]]:
        """The assignments to an attribute of this name, here or further in."""
        for scope in self.storing(name):
            yield from ((scope, store) for store in scope.unit.stores if store.name == name)

    def update(self, body: Body) -> None:
        """Takes on a new version, and keeps what was worked out of the parts that mean the same."""
        old, new, self.body = self.unit, unit_of(body), body
        if old is not new:
            if not old.means_the_same(new, self.file.scope.unit):
                self.discard()
            for number, child in self.children.items():
                child.update(new.bodies[number])

    def discard(self) -> None:
        invalidate(frame for frame in self.frames.values() if frame.node is frame)
        for child in self.children.values():
            child.discard()
        self.frames, self.children = {}, {}


class File:
    def __init__(self, world: World, path: str, module: str, summary: Summary) -> None:
        self.world = world
        self.path = path
        self.module = module
        self.is_stub = summary.is_stub
        self.is_library = world.index is None
        self.is_made = False
        """Written by refute, to stand for a class that a call makes."""
        self.is_package = path.endswith(("__init__.py", "__init__.pyi"))
        self.is_test = not self.is_library and bool(TEST_FILE.search(path))
        """As test runners tell, by its path."""
        self.notes = summary.notes
        self.scope = Scope(self, None, _body(summary))
        self.whole = Node(path + WHOLE)
        """Read by whatever any change to the file may concern."""
        self.noted = Node(path + NOTES)
        self.judge = None if world.follows_edits else Node(path)
        """Answers for what all of its verdicts read, where none has to be undone by itself."""
        self._words: dict[str, Node] = {}
        self.around: File | None = None
        """For a docstring's examples, the file whose names they can use."""
        self.examples: list[File] = []
        self._classes: list[Scope] | None = None
        self._stores: dict[str, list[tuple[Scope, Store]]] = {}
        self._calls: dict[str, list[tuple[Scope, CallSite]]] | None = None
        self._searches = 0

    def update(self, summary: Summary) -> Edit | None:
        """Gives the summary's edit, if that is all that differs from the version held here."""
        invalidate([self.whole] if summary.notes == self.notes else [self.whole, self.noted])
        edit = summary.edit if summary.edit and summary.edit.before is self.scope.unit else None
        words = [w for w in self._words if not edit or w.removeprefix(ASSIGNED) in edit.function]
        invalidate(map(self._words.__getitem__, words))
        self.notes, self._calls, self._classes, self._stores = summary.notes, None, None, {}
        self.scope.update(_body(summary))
        return edit

    def uses_of(self, word: str) -> Node:
        """Read by whatever no change to a function can concern, unless that has the word."""
        if (node := self._words.get(word)) is None:
            node = self._words[word] = Node(self.path + WORD + word)
        return node

    def drop_examples(self) -> None:
        while self.examples:
            self.examples.pop().scope.discard()

    def classes(self) -> list[Scope]:
        if self._classes is None:
            self._classes = [scope for scope in self.scope.storing(CLASS) if scope.is_class]
        return self._classes

    def stores(self, name: str) -> list[tuple[Scope, Store]]:
        """The assignments to an attribute of this name."""
        if (found := self._stores.get(name)) is None:
            found = self._stores[name] = list(self.scope.stores(name))
        return found

    def calls(self, name: str) -> list[tuple[Scope, CallSite]]:
        """The calls whose callee ends in `name`."""
        if self._calls is None:
            self._searches += 1
            if self._searches <= SEARCHES_BEFORE_OPENING_ALL:
                return _calls_in(self.scope.walk(name)).get(name, [])
            self._calls = _calls_in(self.scope.walk())
        return self._calls.get(name, [])


def _calls_in(scopes: Iterator[Scope]) -> dict[str, list[tuple[Scope, CallSite]]]:
    found: dict[str, list[tuple[Scope, CallSite]]] = {}
    for scope in scopes:
        for site in scope.unit.sites:
            if type(site) is CallSite:
                found.setdefault(site.name, []).append((scope, site))
    return found


def unreadable() -> Summary:
    """Stands for a file of which nothing is known, so that it may hold anything."""
    return Summary(Unit(is_dynamic=True), Notes(alters_imports=True))


def _body(summary: Summary) -> Body:
    return Body(summary.unit, 0, 0, frozenset(), 0)
